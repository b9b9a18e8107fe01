import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * A test that needs outside programs, each given as its possible names. Without one it is skipped
 * by name, or fails when `CI=true`. The test receives their paths.
 */
export function testNeeding(
  programs: string[][],
  name: string,
  test: (paths: string[], context: Deno.TestContext) => void | Promise<void>,
): void {
  const paths = programs.map((names) => findProgram(...names));
  const missing = programs.filter((_, i) => !paths[i]).map(([first]) => first).join(", ");
  Deno.test({
    name: missing ? `${name} (needs ${missing})` : name,
    ignore: missing !== "" && Deno.env.get("CI") !== "true",
    fn(context) {
      if (missing) throw new Error(`not on PATH: ${missing}`);
      return test(paths as string[], context);
    },
  });
}

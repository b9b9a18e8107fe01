/** `deno task bench NAME [ARGUMENTS]` runs `NAME.ts` or `NAME/main.ts` from this folder. */

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

const FOLDER = import.meta.dirname!;

function entryOf(name: string): string | undefined {
  return [join(FOLDER, `${name}.ts`), join(FOLDER, name, "main.ts")].find(existsSync);
}

const names = readdirSync(FOLDER).map((entry) => basename(entry, ".ts"))
  .filter((name) => name !== "main" && !name.endsWith("_test") && entryOf(name)).sort();
const [name = "--help", ...args] = Deno.args;

if (!names.includes(name)) {
  const asked = name === "--help" || name === "-h";
  if (!asked) console.error(`There is no benchmark named ${JSON.stringify(name)}.`);
  console.log(`Usage: deno task bench NAME [ARGUMENTS]\nNames: ${names.join(", ")}`);
  Deno.exit(asked ? 0 : 2);
}

// A process of its own, so that the benchmark finds only its own arguments in `Deno.args`.
const child = new Deno.Command(Deno.execPath(), { args: ["run", "-A", entryOf(name)!, ...args] })
  .spawn();
for (const signal of Deno.build.os === "windows" ? [] : ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => child.kill(signal));
}
Deno.exit((await child.status).code);

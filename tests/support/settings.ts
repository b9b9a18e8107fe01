import { readSettings } from "../../runtime/settings/read.ts";
import type { Settings } from "../../runtime/settings/table.ts";

/** The defaults, whatever the environment says, with a cluster secret and `overrides`. */
export function settingsWith(overrides: Partial<Settings> = {}): Settings {
  const defaults = readSettings("launcher", [], () => undefined);
  return { ...defaults, clusterSecret: "a secret for tests alone", ...overrides };
}

/** `deno task map FILE`: prints a map as the server would read it, or says what is wrong. */

import { resolve } from "node:path";
import { readMap } from "./files.ts";
import { MapError } from "./parse.ts";
import { cutOffSpawns } from "./regions.ts";

const USAGE = `Usage: deno task map FILE

Prints the board as it was read, or the line, column and cause of its first fault.
Tiles: # wall, x block, . floor, 1 to 8 spawns, o box, * bush, ^ spikes.`;

async function main(args: readonly string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  if (args.length !== 1) {
    console.error(USAGE);
    return 2;
  }
  try {
    // A task runs in the project's root, wherever it was typed.
    const { rows } = await readMap(resolve(Deno.env.get("INIT_CWD") ?? ".", args[0]));
    console.log(rows.join("\n"));
    const cutOff = cutOffSpawns(rows).join(", ");
    if (cutOff) console.error(`warning: walls keep spawn 1 from ever reaching spawn ${cutOff}`);
    return 0;
  } catch (error) {
    if (!(error instanceof MapError)) throw error;
    console.error(error.message);
    return 1;
  }
}

Deno.exitCode = await main(Deno.args);

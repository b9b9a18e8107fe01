/** `deno task replay FILE`: runs a stored match again, and checks that it ends the same. */

import { resolve } from "node:path";
import { causeOf, TICKS_PER_SECOND } from "../../protocol/mod.ts";
import type { Match } from "../game/mod.ts";
import { standingsOf } from "../game_view.ts";
import { readReplay, type Replay, REPLAY_BYTES, ReplayError, rerun } from "./mod.ts";

const USAGE = `Usage: deno task replay FILE

Runs a match again from its inputs, checks the hash of the final state and prints the result.
FILE comes from the admin API: GET /matches/ID/replay.
Exits with 1 if the replay is corrupt, is from another version or ends differently.`;

async function readText(path: string): Promise<string> {
  try {
    const { isDirectory, size } = await Deno.stat(path);
    if (isDirectory) throw new Error("not a file");
    if (size > REPLAY_BYTES) throw new Error(`not a replay: over ${REPLAY_BYTES} bytes`);
    return await Deno.readTextFile(path);
  } catch (error) {
    throw new ReplayError(error instanceof Deno.errors.NotFound ? "not found" : causeOf(error));
  }
}

function report({ matchId, names, stateHash }: Replay, match: Match): string {
  const standings = standingsOf(match, names);
  const winners = standings.filter(({ team }) => team === match.outcome?.winner);
  const outcome = winners.length
    ? `won by ${winners.map(({ name }) => name).join(", ")}`
    : "a draw";
  const seconds = ((match.tick - match.startTick) / TICKS_PER_SECOND).toFixed(1);
  const row = (name: string, ...figures: (string | number)[]): string =>
    figures.map((figure) => String(figure).padStart(7)).join(" ") + `  ${name}`;
  return [
    `match ${matchId}: ${outcome} after ${seconds} s`,
    row("name", "rank", "traps", "pops", "rescues"),
    ...standings.map(({ name, rank, traps, pops, rescues }) =>
      row(name, rank, traps, pops, rescues)
    ),
    `final state matches: ${stateHash}`,
  ].join("\n");
}

async function main(args: readonly string[]): Promise<number> {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  if (args.length !== 1) {
    console.error(USAGE);
    return 2;
  }
  // A task runs in the project's root, wherever it was typed.
  const path = resolve(Deno.env.get("INIT_CWD") ?? ".", args[0]);
  try {
    const replay = readReplay(await readText(path));
    console.log("%s", report(replay, rerun(replay)));
    return 0;
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    console.error("%s: %s", path, error.message);
    return 1;
  }
}

Deno.exitCode = await main(Deno.args);

import { createLog, type Log } from "./log.ts";
import { helpFor, readSettings, StartError } from "./settings/read.ts";
import type { Program, Settings } from "./settings/table.ts";

/** Reads the command line and runs `main`. A StartError is printed plainly, and exits with 2. */
export async function runProgram(
  program: Program,
  summary: string,
  main: (settings: Settings, log: Log) => Promise<void>,
): Promise<void> {
  if (Deno.args.includes("--help") || Deno.args.includes("-h")) {
    return console.log(helpFor(program, summary));
  }
  try {
    const settings = readSettings(program, Deno.args, (name) => Deno.env.get(name));
    await main(settings, createLog(program, settings));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    console.error("%s", error.message);
    Deno.exit(2);
  }
}

export function onStopSignal(stop: () => void): void {
  const windows = Deno.build.os === "windows";
  for (const signal of windows ? ["SIGINT"] as const : ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, stop);
  }
}

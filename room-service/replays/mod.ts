/** A match as its setup and input changes: recorded, stored as text, and run again. */

export { readReplay, type Replay, REPLAY_BYTES, ReplayError, writeReplay } from "./format.ts";
export { InputLog } from "./input_log.ts";
export { renderReplay, rerun } from "./rerun.ts";

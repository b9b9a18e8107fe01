import { Emitter } from "./events.ts";
import type { MatchEvents, Results } from "./types.ts";
import type { View } from "./view.ts";

/** Plays the bytes of `GET /replays/:matchId`. Events fire as `view` plays past them, not on a seek. */
export class Replay extends Emitter<MatchEvents> {
  /** It pauses by itself at the end. */
  paused = false;
  speed = 1;
  readonly durationSeconds: number = 0;
  readonly results?: Results;

  /** Throws a `Refusal` if the bytes are not a replay. */
  constructor(_bytes: Uint8Array) {
    super();
  }

  get positionSeconds(): number {
    return 0;
  }
  seek(_seconds: number): void {}
  /** Plays on by the time since the last call, and returns what to draw. */
  view(_nowMs: number = performance.now()): View {
    throw new Error("empty replay");
  }
}

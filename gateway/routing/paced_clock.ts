import type { LoopClock } from "../../protocol/rpc/mod.ts";

/** Half a tick: the most that an input is held back. */
const MAX_PACE_MS = 8;
const CONNECTIONS_PER_MS = 64;

/**
 * A clock for links that makes them write less often as the gateway fills. Inputs arrive one to a
 * turn of the event loop, and a write for each would wake the room service for each.
 */
export function pacedClock(clock: LoopClock, connections: () => number): LoopClock {
  return {
    now: () => clock.now(),
    after: (delayMs, run) => clock.after(delayMs, run),
    soon(run) {
      const paceMs = Math.min(MAX_PACE_MS, Math.floor(connections() / CONNECTIONS_PER_MS));
      if (paceMs === 0) clock.soon(run);
      else clock.after(paceMs, run);
    },
  };
}

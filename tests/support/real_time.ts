import { sleep, systemClock } from "../../protocol/mod.ts";
import type { Rig, Truthy } from "./player.ts";

/** Long, because it is only ever used up by a test that fails. */
const PATIENCE_MS = 60_000;
const POLL_MS = 10;

export const realTime: Rig = {
  clock: systemClock,
  async until<T>(what: string, probe: () => T | Promise<T>, limitMs = PATIENCE_MS) {
    for (const endMs = systemClock.now() + limitMs;; await sleep(systemClock, POLL_MS)) {
      const found = await probe();
      if (found) return found as Truthy<T>;
      if (systemClock.now() >= endMs) throw new Error(`waited ${limitMs} ms for ${what}`);
    }
  },
};

import { setTimeout as sleep } from "node:timers/promises";
import type { Member, RoomWrite } from "../../../room-service/store/store.ts";

/** A lease that no test outlasts. */
export const LONG_MS = 600_000;

export function member(id: string, changes: Partial<Member> = {}): Member {
  return { id, address: `${id}:1`, rooms: 0, draining: false, ...changes };
}

export function room(id: string, changes: Partial<RoomWrite> = {}): RoomWrite {
  const log = new Uint8Array();
  return { id, epoch: 1, summary: "summary", checkpoint: "first", logOffset: 0, log, ...changes };
}

export function finished(id: string, endedAt: number) {
  return { id, endedAt, result: `result ${id}`, replay: `replay ${id}` };
}

/** The first result of `attempt` that is not a rejection. */
export async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 400;; tries--) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 0) throw error;
      await sleep(50);
    }
  }
}

export function tempDir() {
  const path = Deno.makeTempDirSync({ prefix: "poptide-store-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

import { deepEqual, match, rejects } from "node:assert/strict";
import { type ErrorName, Refusal } from "../../../protocol/mod.ts";
import type { Player } from "../../support/player.ts";

export function frame(...payload: number[]): Uint8Array {
  return Uint8Array.of(payload.length >> 8, payload.length & 0xff, ...payload);
}

export function errorsOf(player: Player): ErrorName[] {
  return player.all("Error").map(({ code }) => Refusal.fromCode(code, "").reason);
}

export function refused(
  attempt: Promise<unknown>,
  reason: ErrorName,
  message = /./,
): Promise<void> {
  return rejects(attempt, { reason, message });
}

/** The connection closes, and its last Error says why. */
export async function closedWith(
  player: Player,
  reason: ErrorName,
  message = /./,
  limitMs?: number,
) {
  await player.untilClosed(limitMs);
  deepEqual(errorsOf(player).at(-1), reason);
  match(player.last("Error")!.message, message);
}

let nonce = 1_000_000;

export async function answersPing(player: Player): Promise<void> {
  const asked = ++nonce;
  player.send({ type: "Ping", nonce: asked });
  await player.next("Pong", (pong) => pong.nonce === asked);
}

/** The shortest whole match: Ann leaves a balloon beside Bob and walks off. Bob stays, and loses. */

import assert from "node:assert/strict";
import { INPUT, type ServerMessageOf } from "../../protocol/mod.ts";
import type { RoomRequest } from "../../room-service/operator.ts";
import type { Player } from "./player.ts";

export function duelRoom(rules: Record<string, number> = {}): RoomRequest {
  return {
    map: ["12...", ".....", ".....", ".....", "....."],
    rules: { countdownSeconds: 0, bubbleTicks: 6, ...rules },
  };
}

export interface Duel {
  roomId: string;
  ann: Player;
  bob: Player;
  placed: ServerMessageOf<"BalloonPlaced">;
}

export async function beginMatch(roomId: string, players: Player[]): Promise<void> {
  for (const player of players) await player.join(roomId);
  for (const player of players) await player.request({ type: "SetReady", ready: true });
  for (const player of players) await player.next("PhaseChanged", (m) => m.phase === "playing");
}

/** Resolves once the fuse burns and Ann has walked clear. */
export async function lightFuse(roomId: string, ann: Player, bob: Player): Promise<Duel> {
  await beginMatch(roomId, [ann, bob]);
  ann.press(INPUT.place | INPUT.down);
  const placed = await ann.next("BalloonPlaced");
  await ann.next("Motion", ({ poses }) => poses[0].y >= 1_350);
  return { roomId, ann, bob, placed };
}

/** Each player sees one burst, on its exact tick, and then Ann's win. Returns the match's id. */
export async function seeAnnWin({ ann, bob, placed }: Duel): Promise<string> {
  const ids = new Set<string>();
  for (const player of [ann, bob]) {
    const { matchId, standings } = await player.next("Results");
    const burstTick = placed.tick + player.last("Keyframe")!.fuseTicks;
    const bursts = player.all("BalloonBurst").map((m) => [m.tick, m.balloons, m.trapped]);
    assert.deepEqual(bursts, [[burstTick, [placed.id], [1]]]);
    assert.deepEqual(standings.map(({ name, rank }) => [name, rank]), [["Ann", 1], ["Bob", 2]]);
    assert.deepEqual(player.all("Error"), []);
    ids.add(matchId);
  }
  assert.equal(ids.size, 1);
  return [...ids][0];
}

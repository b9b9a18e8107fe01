import assert from "node:assert/strict";
import { readReplay, rerun } from "../../../room-service/replays/mod.ts";
import { type Duel, duelRoom, lightFuse, seeAnnWin } from "../../support/duel.ts";
import type { Player } from "../../support/player.ts";
import type { World } from "../../support/world.ts";

/** A second into the fuse, with the players on the first gateway and the last. */
export async function burningDuel(world: World, rules = {}): Promise<Duel> {
  const roomId = await world.operator.createRoom(duelRoom(rules));
  const bob = await world.player("Bob", { gateway: world.gateways.length - 1 });
  return await lightFuse(roomId, await world.player("Ann"), bob);
}

/** The duel ends as it should, and is stored once, with a replay that runs. */
export async function finish(world: World, duel: Duel): Promise<void> {
  const matchId = await seeAnnWin(duel);
  const { matches } = await world.operator.matches(0, 100);
  assert.deepEqual(matches.filter((m) => m.roomId === duel.roomId).map(({ id }) => id), [matchId]);
  assert.deepEqual(rerun(readReplay(await world.operator.replay(matchId))).outcome, { winner: 0 });
}

/** Resolves once the player's room runs at a later epoch, with the Keyframe that began it. */
export async function seeResumed(player: Player, fromEpoch = 1) {
  const keyframe = await player.next("Keyframe", ({ epoch }) => epoch > fromEpoch);
  await player.rig.until("play to go on", () => {
    const latest = player.messages.findLast(({ type }) => type === "Paused" || type === "Keyframe");
    return latest.pause === "none";
  });
  return keyframe;
}

export async function createRooms(world: World, count: number): Promise<string[]> {
  const ids = [];
  while (ids.length < count) ids.push(await world.operator.createRoom({}));
  return ids;
}

/** How many rooms each room service runs. */
export function loads(world: World): Promise<number[]> {
  return Promise.all(
    world.roomServices.map((each) => each.alive ? each.metric("poptide_rooms") : 0),
  );
}

import assert from "node:assert/strict";
import { INPUT, LIMITS } from "../../../protocol/mod.ts";
import { FORFEIT } from "../../../room-service/game/mod.ts";
import { beginMatch } from "../../support/duel.ts";
import { World } from "../../support/world.ts";
import { FIELD, liveRoom, ready, untilPlaying } from "./lobby.ts";

const { down, right, place } = INPUT;

/** Ann is at (150, 150), with three balloons, in a match that has just begun. */
async function playing(world: World) {
  const ann = await world.player("Ann"), bob = await world.player("Bob");
  const roomId = await world.operator.createRoom({ map: FIELD, rules: { startBalloons: 3 } });
  await beginMatch(roomId, [ann, bob]);
  const { state } = liveRoom(world, roomId);
  return { ann, now: state.tick, body: state.game!.match.players[0] };
}

Deno.test("an input applies on the tick it names, and its direction holds until the next", async () => {
  await using world = await World.start();
  const { ann, now, body } = await playing(world);
  ann.press(right, now + 5);
  ann.press(place, now + 20);
  await world.run(1_000);
  const [{ tick, x }] = ann.all("BalloonPlaced");
  assert.deepEqual([tick, x, body.x], [now + 20, 1, 150 + 15 * 20]);
});

Deno.test("an action happens once for its packet, however long the direction holds", async () => {
  await using world = await World.start();
  const { ann } = await playing(world);
  ann.press(right | place);
  await world.run(1_500);
  assert.equal(ann.all("BalloonPlaced").length, 1);
});

Deno.test("an input that is not above the last is dropped", async () => {
  await using world = await World.start();
  const { ann, now, body } = await playing(world);
  ann.press(0, now + 5);
  ann.press(right | place, now + 5);
  ann.press(down | place, now + 4);
  await world.run(500);
  assert.deepEqual([body.x, body.y, ann.all("BalloonPlaced")], [150, 150, []]);
});

Deno.test("late inputs apply on the next tick: the newest direction, and every action", async () => {
  await using world = await World.start();
  const { ann, now, body } = await playing(world);
  ann.press(right | place, 1);
  ann.press(down, 2);
  await world.run(500);
  assert.deepEqual(ann.all("BalloonPlaced").map(({ tick }) => tick), [now + 1]);
  assert.ok(body.x === 150 && body.y > 450);
});

Deno.test("an input far ahead is brought into the window", async () => {
  await using world = await World.start();
  const { ann, now } = await playing(world);
  ann.press(place, 0xffff_ffff);
  assert.equal((await ann.next("BalloonPlaced")).tick, now + LIMITS.inputLeadTicks);
});

Deno.test("a claimed position moves nobody, and only counts as prediction error", async () => {
  await using world = await World.start();
  const { ann, body } = await playing(world);
  ann.send({ type: "PlayerSync", sequenceId: 1, posX: 750, posY: 150, inputBits: 0 });
  await world.run(100);
  assert.deepEqual([body.x, body.y], [150, 150]);
  const metrics = await world.roomServices[0].registry.metrics();
  assert.match(metrics, /^poptide_prediction_error_tiles_sum 2$/m);
});

Deno.test("input bits that mean nothing to a client are ignored", async () => {
  await using world = await World.start();
  const { ann, body } = await playing(world);
  ann.press(FORFEIT | 128 | right);
  await world.run(200);
  assert.deepEqual([body.status, body.x > 150], ["alive", true]);
});

Deno.test("a direction held in the countdown counts from the first tick, and an action does not", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann"), bob = await world.player("Bob");
  const roomId = await world.operator.createRoom({ map: FIELD });
  await ann.join(roomId);
  await bob.join(roomId);
  await ready(ann, bob);
  ann.press(right | place);
  await untilPlaying(ann);
  const { playTick, poses } = await ann.next("Motion", ({ playTick }) => playTick > 0);
  assert.equal(poses[0].x, 150 + playTick * 20);
  assert.deepEqual(ann.all("BalloonPlaced"), []);
});

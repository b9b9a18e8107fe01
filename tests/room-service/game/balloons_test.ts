import assert from "node:assert/strict";
import { left, place, right, scene } from "./scene.ts";

// At the starting speed, a tile takes 15 ticks.

Deno.test("a balloon goes on the player's tile and bursts 168 ticks later", () => {
  const game = scene("1....").run(1, place).run(45, right).shows("@..1.");
  game.run(122).shows("@..1.");
  game.run(1).shows("~~.1.");
  assert.equal(game.events("BalloonBurst")[0].tick - game.events("BalloonPlaced")[0].tick, 168);
});

Deno.test("the player's tile is the one under their centre", () => {
  scene("1...").run(7, right).run(1, place).run(38, right).shows("@..1");
  scene("1...").run(8, right).run(1, place).run(37, right).shows(".@.1");
});

Deno.test("range is taken when the balloon is placed", () => {
  const game = scene("1R...").run(1, place).run(60, right).run(108).shows("~~..1");
  assert.equal(game.player(1).range, 2);
});

Deno.test("a player has only so many balloons out, and gets each back when it bursts", () => {
  const game = scene("1.....").run(60, place | right).shows("@...1.");
  game.run(109).run(1, place).run(15, right).shows("~~..@1");
});

Deno.test("a tile holds one balloon, and a refused one costs nothing", () => {
  const game = scene("1..", { rules: { startBalloons: 2 } }).run(30, place);
  assert.equal(game.match.balloons.length, 1);
  game.run(15, right).run(1, place).run(15, right).shows("@@1");
});

Deno.test("two players on one tile place one balloon between them", () => {
  const game = scene("12.").run(15, right).run(1, place, place);
  assert.equal(game.match.balloons.length, 1);
});

Deno.test("one player's balloons are at least 12 ticks apart, however fast they press", () => {
  const game = scene("1......", { rules: { startBalloons: 3, startSpeed: 47 } });
  game.run(38, place | right).shows("@.@.@.1");
  assert.deepEqual(game.events("BalloonPlaced").map(({ tick }) => tick), [1, 13, 25]);
});

Deno.test("a balloon is solid, but whoever stands on it can walk off", () => {
  scene("1.@.").run(60, right).shows(".1@.");
  scene(".1..").run(1, place).run(15, right).shows(".@1.").run(60, left).shows(".@1.");
});

Deno.test("spikes burst a balloon at once, with no fuse left behind", () => {
  const game = scene("1^..").run(15, right).run(1, place).shows("~①~.");
  assert.deepEqual(game.match.agenda.map(({ kind }) => kind), ["bubble", "roundClock"]);
});

Deno.test("balloon numbers wrap round at 16 bits", () => {
  const game = scene("1....", { rules: { startBalloons: 2 } });
  game.match.nextBalloonId = 0xffff;
  game.run(12, place | right).run(48, place | right).run(109).shows("~~~.1");
  assert.deepEqual(game.events("BalloonBurst")[0].balloons, [0xffff, 0]);
});

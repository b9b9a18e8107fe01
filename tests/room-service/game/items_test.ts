import assert from "node:assert/strict";
import { down, left, right, scene, up, use } from "./scene.ts";

Deno.test("balloon items raise the count from 1 to 6", () => {
  const game = scene("1BBBBBB").run(15, right).shows(".1BBBBB");
  assert.equal(game.player(1).balloons, 2);
  assert.equal(game.run(75, right).shows("......1").player(1).balloons, 6);
});

Deno.test("range items raise the range from 1 to 7", () => {
  const game = scene("1RRRRRRR").run(15, right);
  assert.equal(game.player(1).range, 2);
  assert.equal(game.run(90, right).shows(".......1").player(1).range, 7);
});

Deno.test("speed is 4 tiles a second, plus 0.6 an item, up to 9.4", () => {
  const game = scene("1SSSSSSSSSS");
  const tilesPerSecond = () => game.player(1).speed * 60 / 300;
  assert.equal(tilesPerSecond(), 4);
  game.run(8, right);
  assert.equal(tilesPerSecond(), 4.6);
  game.run(150, right).shows("..........1");
  assert.equal(tilesPerSecond(), 9.4);
});

Deno.test("full range gives the greatest range at once", () => {
  assert.equal(scene("1F").run(15, right).player(1).range, 7);
});

Deno.test("an item goes to one player only", () => {
  const game = scene("1B2").run(15, right, left);
  assert.equal(game.player(1).balloons + game.player(2).balloons, 3);
  assert.equal(game.events("ItemTaken").length, 1);
});

Deno.test("a kicked balloon slides a tile in five ticks, and bursts on time where it stops", () => {
  const game = scene("1K@....x").run(16, right).shows(".1.@...x");
  game.run(4).shows(".1.@...x").run(1).shows(".1..@..x");
  game.run(146).shows(".1....@x").run(1).shows(".1...~~.");
});

Deno.test("a kicked balloon passes items and bushes, and stops at a balloon, a player or the edge", () => {
  scene("1K@B*.@.").run(16, right).run(60).shows(".1.B*@@.");
  scene("1K@...2.").run(16, right).run(60).shows(".1...@2.");
  scene("1K@.....").run(16, right).run(60).shows(".1.....@");
  scene("1K@@....").run(76, right).shows(".1@@....");
});

Deno.test("a balloon kicked onto spikes bursts there, once", () => {
  const game = scene("1K@..^..").run(16, right).run(10).shows(".1..~~~.").run(200);
  assert.equal(game.events("BalloonBurst").length, 1);
});

Deno.test("a bubble cannot kick", () => {
  const game = scene("①@..");
  game.player(1).kick = true;
  game.run(30, right).shows("①@..");
});

Deno.test("a needle frees its holder from a bubble, once, and is kept until then", () => {
  const game = scene("1N@").run(15, right).run(1, use);
  assert.equal(game.player(1).held, "needle");
  game.run(152).shows(".①~").run(1, use).shows(".1~").run(400).shows(".1.");
  assert.equal(game.player(1).held, "none");
});

Deno.test("a shield keeps water off for three seconds from its use", () => {
  const shieldedAt = (tick: number) =>
    scene("1H@", { rules: { fuseTicks: 300, waterTicks: 1 } })
      .run(tick - 1, right).run(1, use).run(300 - tick);
  shieldedAt(121).shows(".1~");
  shieldedAt(120).shows(".①~");
});

Deno.test("a shield is no help in a bubble, and is not spent there", () => {
  const game = scene("1H@").run(168, right).run(1, use).shows(".①~");
  assert.equal(game.player(1).held, "shield");
});

Deno.test("a dart bursts the first balloon that the thrower faces", () => {
  const game = scene("1D*2.@..@").run(15, right).run(1, use).shows(".1*2~~~.@");
  assert.deepEqual(game.events("DartThrown").map(({ x, y }) => [x, y]), [[5, 0]]);
  assert.equal(game.run(160).events("BalloonBurst").length, 2);
});

Deno.test("whom a dart's balloon traps counts for the thrower", () => {
  const game = scene("1D..@2", { owner: 2 }).run(15, right).run(1, use).shows(".1.~~②");
  assert.equal(game.player(1).traps, 1);
});

Deno.test("a dart stops at a block, and is spent", () => {
  const game = scene("1D.x@").run(15, right).run(1, use).shows(".1.x@");
  assert.equal(game.player(1).held, "none");
});

Deno.test("a dart that lands as the fuse ends makes one burst", () => {
  const game = scene("1D..@").run(15, right).run(152).run(1, use).shows(".1.~~");
  assert.deepEqual(game.events("BalloonBurst").map(({ balloons }) => balloons), [[0]]);
});

Deno.test("a player holds one item, the newest", () => {
  assert.equal(scene("1NDB").run(45, right).player(1).held, "dart");
});

Deno.test("a box moves one tile after 15 ticks of pushing", () => {
  scene("1o..").run(14, right).shows("1o..").run(1, right).shows("1.o.");
  scene("1o..").run(200, right).shows("..1o");
  scene(". o 1").run(15, up).shows("o . 1");
});

Deno.test("letting go of a box, or turning, starts the push again", () => {
  scene("1o.").run(14, right).run(1).run(14, right).shows("1o.");
  scene("1o. o.. ...").run(14, right).run(14, down).shows("1o. o.. ...");
});

Deno.test("a box moves only onto free floor, and not for a bubble", () => {
  for (const beyond of "#xo*^@B2") scene(`1o${beyond}.`).run(60, right).shows(`1o${beyond}.`);
  scene("1o.2").run(1, 0, left).run(60, right).shows("1o.2");
  scene("①o.").run(60, right).shows("①o.");
});

Deno.test("bushes and spikes stop nobody, and a bush is no shelter", () => {
  scene("1*^.").run(45, right).shows(".*^1");
  scene("1*@").run(168, right).shows(".①~");
});

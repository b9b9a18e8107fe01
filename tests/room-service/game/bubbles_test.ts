import assert from "node:assert/strict";
import { down, left, place, right, scene } from "./scene.ts";

Deno.test("water traps for 30 ticks", () => {
  // The walker is two thirds in the water on the tenth step.
  scene("!.1").run(20).run(10, left).shows("~①.");
  scene("!.1").run(21).run(10, left).shows(".1.");
});

Deno.test("it takes two thirds of a body to be trapped, so straddling two tiles dodges", () => {
  const standingOut = (units: number) => {
    const game = scene("!1.");
    game.player(1).x += units;
    return game.run(30).player(1).status;
  };
  assert.equal(standingOut(100), "trapped");
  assert.equal(standingOut(101), "alive");
  assert.equal(standingOut(150), "alive");
});

Deno.test("straddling two wet tiles dodges nothing", () => {
  const game = scene(
    `@1.
     @..`,
  );
  game.run(7, down).run(161).shows(
    `~①.
     ~~.`,
  );
});

Deno.test("water that lies on a tile neither sets off a new balloon nor washes an item", () => {
  const game = scene("!.1..");
  game.player(1).untilTick = 100;
  game.run(15, left).run(1, place).run(10, right).shows("~@1..");
  game.match.items.push({ x: 0, y: 0, item: "kick" });
  game.run(30).shows("K@1..");
});

Deno.test("a bubble drifts at 0.4 tiles a second, places nothing and picks nothing up", () => {
  const game = scene("①B..").run(150, right | place).shows(".①..");
  assert.equal(game.player(1).x, 450);
  game.run(150, right).shows(".B①.");
});

Deno.test("after six seconds in a bubble the player is out", () => {
  scene("!1.2.3").run(1).run(359).shows(".①.2.3").run(1).shows("...2.3");
});

Deno.test("more water does not lengthen a bubble", () => {
  scene("!1#2 #@#3").run(168).shows(".①#2 #~#3").run(193).shows("..#2 #.#3");
});

Deno.test("a teammate's touch frees", () => {
  const game = scene("1.②.3", { teams: [0, 0, 1] }).run(19, right).shows(".1②.3");
  game.run(1, right).shows(".12.3").run(400).shows(".12.3");
  assert.equal(game.player(1).rescues, 1);
  assert.equal(game.events("PlayerChanged")[0].bySeat, 0);
});

Deno.test("an opponent's touch pops", () => {
  const game = scene("1.②.3").run(19, right).shows(".1②.3").run(1, right).shows(".1..3");
  assert.equal(game.player(1).pops, 1);
});

Deno.test("a teammate and an opponent who touch together free the player", () => {
  scene("1.②.3", { teams: [0, 1, 1] }).run(20, right, 0, left).shows(".123.");
});

Deno.test("of two opponents who touch together, the nearer has the pop", () => {
  const game = scene("1.②.3");
  game.player(3).x -= 10;
  game.run(20, right, 0, left).shows(".1.3.");
  assert.deepEqual([game.player(1).pops, game.player(3).pops], [0, 1]);
});

Deno.test("a bubble neither frees nor pops another, and nobody touches through a wall", () => {
  scene("①②.3", { teams: [0, 0, 1] }).run(70, right).shows("①②.3");
  scene("①②.3").run(70, right).shows("①②.3");
  scene("1#②").run(60, right, left).shows("1#②");
});

Deno.test("water spares a player who was just freed for 30 ticks", () => {
  const game = scene("!2.1.3", { teams: [0, 0, 1], rules: { waterTicks: 100 } });
  game.run(20, left).shows("~21..3").run(15, right).run(14).shows("~2.1.3");
  game.run(1).shows("~②.1.3");
});

Deno.test("only the trapping of an opponent counts as a trap", () => {
  const game = scene("12!34", { teams: [0, 0, 1, 1], owner: 1, ranges: [2] }).run(1).shows("①②~③④");
  assert.equal(game.player(1).traps, 2);
});

Deno.test("players walk through each other", () => {
  scene("1..2").run(45, right, left).shows("2..1");
});

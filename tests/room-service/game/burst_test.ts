import assert from "node:assert/strict";
import { ITEM_WEIGHTS, ITEMS } from "../../../protocol/mod.ts";
import { right, scene } from "./scene.ts";

Deno.test("a burst sends four rays as far as its range", () => {
  scene(
    `.......
     .......
     .......
     ...!...
     .......
     .......
     .......`,
    { ranges: [2] },
  ).run(1).shows(
    `.......
     ...~...
     ...~...
     .~~~~~.
     ...~...
     ...~...
     .......`,
  );
});

Deno.test("a wall or the edge stops a ray", () => {
  scene(
    `..#.!
     .....`,
    { ranges: [7] },
  ).run(1).shows(
    `..#~~
     ....~`,
  );
});

Deno.test("the first block or box breaks, stays dry and stops the ray", () => {
  scene("xx.!.oo", { ranges: [7] }).run(1).shows("x.~~~.o");
});

Deno.test("a ray passes over bushes and spikes, and leaves them", () => {
  scene("!*^..", { ranges: [3] }).run(1).shows("~~~~.").run(30).shows(".*^..");
});

Deno.test("a ray passes through balloons, which burst in the same tick", () => {
  const game = scene(
    `!@...@
     ......
     .@...1`,
    { ranges: [3, 2, 1, 1] },
  ).run(1).shows(
    `~~~~.@
     ~~....
     ~~~..1`,
  );
  assert.deepEqual(game.events("BalloonBurst").map(({ balloons }) => balloons), [[0, 1, 3]]);
  assert.equal(game.match.agenda.filter(({ kind }) => kind === "fuse").length, 1);
});

Deno.test("a ray passes through items and washes them away", () => {
  scene("!BR.S", { ranges: [3] }).run(31).shows("....S");
});

Deno.test("a block shields against the whole chain", () => {
  scene("!@xx.", { ranges: [4] }).run(1).shows("~~.x.");
});

Deno.test("a block shields against every chain of one tick, and breaks once", () => {
  const game = scene("B!x!B.", { ranges: [1, 4] }).run(1).shows("~~.~~~");
  assert.deepEqual(game.events("BalloonBurst").map(({ blocks }) => blocks!.length), [1, 0]);
  scene("!x@", { ranges: [4] }).run(1).shows("~.@");
});

Deno.test("fuses that end together are one burst if their chains share a balloon", () => {
  const game = scene("!.@.!..!", { ranges: [2, 1, 2, 1] }).run(1).shows("~~~~~~~~");
  const chains = game.events("BalloonBurst").map(({ balloons }) => balloons!.toSorted());
  assert.deepEqual(chains, [[0, 1, 2], [3]]);
});

const ONLY_NEEDLES = {
  dropPercent: 100,
  ...Object.fromEntries(ITEMS.map((item) => [`${item}Weight`, Number(item === "needle")])),
};

Deno.test("an item that a burst uncovers survives it, but not the next", () => {
  scene("!@x.", { ranges: [3], rules: ONLY_NEEDLES }).run(1).shows("~~N.");
  scene("!x@#1", { rules: ONLY_NEEDLES }).run(1).shows("~N@#1").run(167).shows(".~~#1");
});

Deno.test("one BalloonBurst tells of tiles, balloons, blocks, players and items", () => {
  const game = scene("x!@B1.2", { ranges: [1, 2], rules: ONLY_NEEDLES }).run(1).shows("N~~~①.2");
  assert.deepEqual(game.out.events.map(({ type }) => type), ["BalloonBurst", "PlayerChanged"]);
  assert.deepEqual(game.out.events[0], {
    type: "BalloonBurst",
    tick: 1,
    tiles: [1, 2, 3, 4].map((x) => ({ x, y: 0 })),
    balloons: [0, 1],
    blocks: [{ x: 0, y: 0, item: "needle" }],
    trapped: [0],
    washed: [{ x: 3, y: 0 }],
  });
});

function dropsOf(drawing: string, dropPercent: number, seeds: number, push = 0) {
  return Array.from({ length: seeds }, (_, seed) => {
    const game = scene(drawing, { seed, rules: { dropPercent, fuseTicks: 20 } });
    return game.run(push, right).run(20 - push).match.items[0]?.item;
  });
}

Deno.test("two blocks in five drop an item, each by its weight", () => {
  const drops = dropsOf("!x", 40, 4000).filter(Boolean);
  assert.ok(Math.abs(drops.length - 1600) < 100, `${drops.length} drops`);
  const total = ITEMS.reduce((sum, item) => sum + ITEM_WEIGHTS[item], 0);
  for (const item of ITEMS) {
    const expected = drops.length * ITEM_WEIGHTS[item] / total;
    const count = drops.filter((drop) => drop === item).length;
    assert.ok(Math.abs(count - expected) < 4 * Math.sqrt(expected), `${count} of ${item}`);
  }
});

Deno.test("the seed alone decides a block's drop, whenever it breaks", () => {
  assert.deepEqual(dropsOf("!x1", 100, 20), dropsOf("@x1", 100, 20));
});

Deno.test("a box pushed to where a block stood does not repeat that block's drop", () => {
  const fromBoxes = dropsOf("1o.@", 100, 20, 15);
  assert.ok(fromBoxes.every(Boolean));
  assert.notDeepEqual(fromBoxes, dropsOf("1.x@", 100, 20));
});

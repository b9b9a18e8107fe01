import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  type Direction,
  directionOf,
  DIRECTIONS,
  INPUT,
  move,
  type Point,
} from "../../protocol/mod.ts";

const SLIDE_UNITS = 180;

function obstacles(drawing: string) {
  const rows = drawing.trim().split(/\s+/);
  return (x: number, y: number) => rows[y]?.[x] !== ".";
}

function walk(drawing: string, [x, y]: number[], direction: Direction, ticks: number, speed = 20) {
  const body = { x, y }, blocked = obstacles(drawing);
  for (let n = 0; n < ticks; n++) move(body, direction, speed, SLIDE_UNITS, blocked);
  return [body.x, body.y];
}

Deno.test("opposite keys cancel, vertical wins, and action bits do not steer", () => {
  const { up, down, left, right, place, use } = INPUT;
  assert.deepEqual([up, down, left, right].map(directionOf), DIRECTIONS);
  assert.deepEqual(
    [0, up | down, left | right, up | down | left, down | right, left | place | use].map(
      directionOf,
    ),
    [undefined, undefined, undefined, "left", "down", "left"],
  );
});

Deno.test("a body moves by its speed in each of four directions", () => {
  const ends = DIRECTIONS.map((direction) => walk("... ... ...", [450, 450], direction, 3, 23));
  assert.deepEqual(ends, [[450, 381], [450, 519], [381, 450], [519, 450]]);
});

Deno.test("a body stops flush against a wall or the edge, and says that it did not move", () => {
  assert.deepEqual(walk("..#.", [150, 150], "right", 30, 47), [450, 150]);
  assert.deepEqual(walk("..#.", [450, 150], "left", 30, 47), [150, 150]);
  assert.equal(move({ x: 449, y: 150 }, "right", 20, SLIDE_UNITS, obstacles("..#")), true);
  assert.equal(move({ x: 450, y: 150 }, "right", 20, SLIDE_UNITS, obstacles("..#")), false);
});

const CORNER = `..
                .#`;

Deno.test("a body that is nearly aligned slides round a corner, losing no speed", () => {
  assert.deepEqual(walk(CORNER, [150, 200], "right", 2), [150, 160]);
  assert.deepEqual(walk(CORNER, [150, 200], "right", 3), [160, 150]);
  assert.deepEqual(walk(CORNER, [150, 150 + SLIDE_UNITS], "right", 30), [450, 150]);
});

Deno.test("a body that is farther off stays caught", () => {
  assert.deepEqual(walk(CORNER, [150, 151 + SLIDE_UNITS], "right", 30), [150, 331]);
});

Deno.test("a body keeps its place between two open lanes, and between two shut ones", () => {
  assert.deepEqual(walk(".. ..", [150, 290], "right", 30), [450, 290]);
  assert.deepEqual(walk(".# .#", [150, 290], "right", 30), [150, 290]);
});

Deno.test("a body walks off an obstacle under it, but not back on", () => {
  assert.deepEqual(walk(".@.", [450, 150], "right", 30), [750, 150]);
  assert.deepEqual(walk(".@.", [590, 150], "left", 30), [150, 150]);
  assert.deepEqual(walk(".@.", [610, 150], "left", 30), [610, 150]);
});

Deno.test("a body does not slide onto an obstacle that it has just left", () => {
  assert.deepEqual(walk("@. .#", [150, 310], "right", 30), [150, 310]);
});

Deno.test("no walk enters a wall, outruns its speed or differs from its transpose", async () => {
  const legs = fc.array(
    fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 150 }), fc.integer({ min: 1, max: 20 })),
    { maxLength: 40, size: "max" },
  );
  const walls = fc.array(fc.nat(3).map((n) => n === 0), { minLength: 25, maxLength: 25 });
  const walks = fc.property(walls, legs, fc.nat(299), (walls, legs, slideUnits) => {
    const blocked = (x: number, y: number) =>
      x < 0 || y < 0 || x > 4 || y > 4 || walls[y * 5 + x] && !(x === 2 && y === 2);
    const body: Point = { x: 750, y: 750 }, twin = { ...body };
    for (const [way, speed, ticks] of legs) {
      for (let n = 0; n < ticks; n++) {
        const from = { ...body };
        const moved = move(body, DIRECTIONS[way], speed, slideUnits, blocked);
        move(twin, DIRECTIONS[way ^ 2], speed, slideUnits, (x, y) => blocked(y, x));
        const units = Math.abs(body.x - from.x) + Math.abs(body.y - from.y);
        assert.ok(units <= speed && moved === units > 0);
        assert.ok(twin.x === body.y && twin.y === body.x);
        for (const x of [body.x - 150, body.x + 149]) {
          for (const y of [body.y - 150, body.y + 149]) {
            assert.ok(!blocked(Math.floor(x / 300), Math.floor(y / 300)));
          }
        }
      }
    }
  });
  await fc.assert(walks, { seed: 1, numRuns: 300 });
});

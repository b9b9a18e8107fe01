/** Where a map's spawns are, and what they can reach once every block is gone. */

import { type Point, STEPS, TILES } from "../../protocol/mod.ts";

export interface Spawn extends Point {
  /** As the map writes it: the seat plus one. */
  number: number;
}

/** By number, and then in reading order. */
export function findSpawns(rows: readonly string[]): Spawn[] {
  return rows.flatMap((row, y) =>
    [...row.matchAll(/\d/g)].map((found) => ({ x: found.index, y, number: Number(found[0]) }))
  ).sort((a, b) => a.number - b.number);
}

/** The marks of all the tiles that no wall parts from `start`. */
export function regionOf(rows: readonly string[], start: Point): string[] {
  const width = rows[0].length;
  const region = new Map([[start.y * width + start.x, start]]);
  for (const from of region.values()) {
    for (const step of Object.values(STEPS)) {
      const x = from.x + step.x, y = from.y + step.y;
      if ((rows[y]?.[x] ?? TILES.wall) !== TILES.wall) region.set(y * width + x, { x, y });
    }
  }
  return [...region.values()].map(({ x, y }) => rows[y][x]);
}

/** The numbers of the spawns that walls part from spawn 1. */
export function cutOffSpawns(rows: readonly string[]): number[] {
  const spawns = findSpawns(rows);
  const region = regionOf(rows, spawns[0]);
  return spawns.map(({ number }) => number).filter((number) => !region.includes(String(number)));
}

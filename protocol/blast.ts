/** Where a burst's water goes. The server bursts balloons with this, and clients foresee chains. */

import { type Board, isBreakable, type Point, tileAt, TILES } from "./board.ts";
import { DIRECTIONS, STEPS } from "./movement.ts";

/** A balloon, as far as its burst goes: its tile and its range. */
export type Charge = Point & { readonly range: number };

export interface Blast<B extends Charge> {
  /** The balloons that go off, starting with the origins. */
  balloons: B[];
  /** Each tile that water reaches, with the first balloon in the chain to reach it. */
  wet: (Point & { by: B })[];
  /** Blocks and boxes that break. */
  broken: Point[];
}

/**
 * Works out a whole chain and changes nothing. Blocks stand until the chain is over, so each
 * shields against all of it, and the order of the balloons does not matter.
 */
export function traceBlast<B extends Charge>(
  board: Board,
  balloons: readonly B[],
  origins: readonly B[],
): Blast<B> {
  const blast: Blast<B> = { balloons: [...origins], wet: [], broken: [] };
  const seen = new Set<number>();

  /** Returns whether the ray goes on. */
  function reach(x: number, y: number, by: B): boolean {
    const tile = tileAt(board, x, y);
    if (tile === TILES.wall) return false;
    const stops = isBreakable(tile);
    if (seen.has(y * board.width + x)) return !stops;
    seen.add(y * board.width + x);
    if (stops) blast.broken.push({ x, y });
    else blast.wet.push({ x, y, by });
    const chained = balloons.find((balloon) => balloon.x === x && balloon.y === y);
    if (chained && !blast.balloons.includes(chained)) blast.balloons.push(chained);
    return !stops;
  }

  // The list grows as rays find more balloons.
  for (const balloon of blast.balloons) {
    reach(balloon.x, balloon.y, balloon);
    for (const direction of DIRECTIONS) {
      const { x, y } = STEPS[direction];
      for (let n = 1; n <= balloon.range; n++) {
        if (!reach(balloon.x + x * n, balloon.y + y * n, balloon)) break;
      }
    }
  }
  return blast;
}

/** The separate chains that `origins` set off together. Those that share a balloon are one. */
export function traceChains<B extends Charge>(
  board: Board,
  balloons: readonly B[],
  origins: readonly B[],
): Blast<B>[] {
  let chains: Blast<B>[] = [];
  for (const origin of origins) {
    if (chains.some((chain) => chain.balloons.includes(origin))) continue;
    const own = traceBlast(board, balloons, [origin]);
    const joined = chains.filter((chain) => chain.balloons.some((b) => own.balloons.includes(b)));
    chains = chains.filter((chain) => !joined.includes(chain));
    const all = [...joined.flatMap((chain) => chain.balloons), origin];
    chains.push(joined.length === 0 ? own : traceBlast(board, balloons, all));
  }
  return chains;
}

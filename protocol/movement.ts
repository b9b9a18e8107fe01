/** The one movement function: the server moves players with it, and clients predict with it. */

import { centreOf, type Point, TILE_UNITS, tileOf } from "./board.ts";

export const DIRECTIONS = ["up", "down", "left", "right"] as const;
export type Direction = typeof DIRECTIONS[number];

export const STEPS: Readonly<Record<Direction, Readonly<Point>>> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};

/** The bits of `PlayerSync.inputBits`. */
export const INPUT = {
  up: 1,
  down: 2,
  left: 4,
  right: 8,
  place: 16,
  use: 32,
} as const;
export const DIRECTION_BITS = 15;

/** The direction that `inputBits` holds. Opposites cancel, and then vertical wins. */
export function directionOf(inputBits: number): Direction | undefined {
  const vertical = inputBits & (INPUT.up | INPUT.down);
  if (vertical === INPUT.up) return "up";
  if (vertical === INPUT.down) return "down";
  const horizontal = inputBits & (INPUT.left | INPUT.right);
  if (horizontal === INPUT.left) return "left";
  return horizontal === INPUT.right ? "right" : undefined;
}

/** Whether a tile stops players: solid terrain, the edge or a balloon. */
export type Obstacles = (tileX: number, tileY: number) => boolean;

/**
 * Moves `body` for one tick, by up to `speed` units (at most half a tile). Returns whether it moved.
 *
 * Only tiles ahead of the one under the body's centre stop it, so a player can walk off a balloon
 * but not back on. A body caught on a corner slides toward an open lane up to `slideUnits` away.
 */
export function move(
  body: Point,
  direction: Direction,
  speed: number,
  slideUnits: number,
  blocked: Obstacles,
): boolean {
  const { x: dx, y: dy } = STEPS[direction];
  let left = speed;
  while (left > 0) {
    const x = tileOf(body.x), y = tileOf(body.y);
    const offX = body.x - centreOf(x), offY = body.y - centreOf(y);
    const pastCentre = offX * dx + offY * dy;
    // The body leans this far into the lane beside its own, which lies at (sideX, sideY).
    const lean = Math.abs(dx === 0 ? offX : offY);
    const sideX = dx === 0 ? Math.sign(offX) : 0,
      sideY = dx === 0 ? 0 : Math.sign(offY);
    const ownOpen = !blocked(x + dx, y + dy);
    const sideOpen = lean === 0 ? ownOpen : !blocked(x + dx + sideX, y + dy + sideY);

    let stepX = dx, stepY = dy, reach: number;
    if (pastCentre < 0) {
      reach = -pastCentre;
    } else if (ownOpen && sideOpen) {
      reach = left;
    } else if (ownOpen && lean <= slideUnits) {
      stepX = -sideX;
      stepY = -sideY;
      reach = lean;
    } else if (
      sideOpen && TILE_UNITS - lean <= slideUnits &&
      !blocked(x + sideX, y + sideY)
    ) {
      stepX = sideX;
      stepY = sideY;
      reach = TILE_UNITS - lean;
    } else break;

    const units = Math.min(left, reach);
    body.x += stepX * units;
    body.y += stepY * units;
    left -= units;
  }
  return left < speed;
}

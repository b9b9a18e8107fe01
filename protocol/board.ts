/** The units of space and time, and the tiles, that server and clients agree on. */

export const TICKS_PER_SECOND = 60;
export const TICK_MS: number = 1000 / TICKS_PER_SECOND;
/** Motion goes out on every third tick: 20 times a second. */
export const TICKS_PER_FRAME = 3;

/** A tile's side, and a player's. At 300, every speed is a whole number of units per tick. */
export const TILE_UNITS = 300;

/** Terrain, as a map writes it. A keyframe carries the same characters. */
export const TILES = {
  floor: ".",
  wall: "#",
  block: "x",
  box: "o",
  bush: "*",
  spikes: "^",
} as const;
export type Tile = typeof TILES[keyof typeof TILES];

export interface Board {
  readonly width: number;
  readonly height: number;
  /** Row after row. */
  readonly tiles: Tile[];
}

export interface Point {
  x: number;
  y: number;
}

/** Everything beyond the edge is wall. */
export function tileAt(board: Board, x: number, y: number): Tile {
  const inside = x >= 0 && y >= 0 && x < board.width && y < board.height;
  return inside ? board.tiles[y * board.width + x] : TILES.wall;
}

export function isBreakable(tile: Tile): boolean {
  return tile === TILES.block || tile === TILES.box;
}

export function isSolid(tile: Tile): boolean {
  return tile === TILES.wall || isBreakable(tile);
}

/** The tile that a coordinate in units lies in. */
export function tileOf(units: number): number {
  return (units / TILE_UNITS) | 0;
}

export function centreOf(tile: number): number {
  return tile * TILE_UNITS + TILE_UNITS / 2;
}

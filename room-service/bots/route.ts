/** Walking a planned route with ordinary direction inputs. */

import { centreOf, INPUT, type Point, TILE_UNITS, tileOf } from "../../protocol/mod.ts";
import type { Player } from "../game/mod.ts";
import type { Forecast } from "./forecast.ts";

export interface Waypoint extends Point {
  /** The tile is wet until this tick, so the walker waits on the one before. */
  notBeforeTick: number;
}

/** Neighbouring tiles, from the goal back to the one that the walker is on. */
export type Route = Waypoint[];

/** A way is 0 to 3 for up, down, left and right, and `1 << way` is its input bit. */
function wayBetween(from: Point, to: Point): number {
  return to.y < from.y ? 0 : to.y > from.y ? 1 : to.x < from.x ? 2 : 3;
}

function offCentre(units: number): number {
  return units - centreOf(tileOf(units));
}

/** The units that a player must walk one way to be on the next tile. */
export function unitsToEdge(player: Point, way: number): number {
  const off = offCentre(way < 2 ? player.y : player.x);
  return TILE_UNITS / 2 + (way & 1 ? -off : off + 1);
}

/** The ticks that it takes to line up with the lane and walk onto the next tile. */
export function ticksToLeave(player: Player, way: number): number {
  const lean = Math.abs(offCentre(way < 2 ? player.x : player.y));
  return Math.ceil((unitsToEdge(player, way) + lean) / player.speed);
}

/** The direction bit that brings a player to the middle of their tile, or 0 once there. */
export function settle({ x, y, speed }: Player): number {
  const offX = offCentre(x), offY = offCentre(y);
  if (Math.abs(offX) * 2 > speed) return offX > 0 ? INPUT.left : INPUT.right;
  if (Math.abs(offY) * 2 > speed) return offY > 0 ? INPUT.up : INPUT.down;
  return 0;
}

/** The direction bit for the next tick; 0 while waiting and on arrival. */
export function steer(route: Route, player: Player, tick: number): number {
  if (route.length < 2) return settle(player);
  const next = route[route.length - 2];
  const way = wayBetween(route[route.length - 1], next);
  const lean = offCentre(way < 2 ? player.x : player.y);
  if (Math.abs(lean) * 2 > player.speed) {
    return way < 2 ? lean > 0 ? INPUT.left : INPUT.right : lean > 0 ? INPUT.up : INPUT.down;
  }
  if (next.notBeforeTick <= tick) return 1 << way;
  const arrives = tick + Math.ceil(unitsToEdge(player, way) / player.speed);
  return arrives >= next.notBeforeTick ? 1 << way : settle(player);
}

/** Whether a route still leads, dry all the way, to a tile where the player can stay. */
export function holds(route: Route, forecast: Forecast, marginTicks: number): boolean {
  const { sight, wetFrom, wetUntil } = forecast;
  const { me, match: { tick } } = sight;
  const tileTicks = Math.ceil(TILE_UNITS / me.speed);
  let enter = 0;
  for (let i = route.length - 1; i >= 0; i--) {
    const cell = sight.cellOf(route[i]), first = i === route.length - 1;
    if (!first && (!forecast.isOpen(cell) || enter < sight.dryAt[cell])) return false;
    if (i === 0) return enter >= wetUntil[cell];
    const walk = first ? ticksToLeave(me, wayBetween(route[i], route[i - 1])) : tileTicks;
    const leave = Math.max(enter + walk, route[i - 1].notBeforeTick - tick);
    if (enter < wetUntil[cell] && leave + marginTicks > wetFrom[cell]) return false;
    enter = leave;
  }
  return false;
}

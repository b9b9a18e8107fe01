/** Being trapped, freed and put out. */

import { centreOf, NO_SEAT, type Point, TILE_UNITS } from "../../protocol/mod.ts";
import { cancel, schedule } from "./agenda.ts";
import { announce, type Effects, type Match, type Player, playerIn, type Water } from "./match.ts";

/** The area, in square units, of a player's one-tile body that lies on a tile. */
export function bodyIn(player: Point, tile: Point): number {
  const across = TILE_UNITS - Math.abs(player.x - centreOf(tile.x));
  const down = TILE_UNITS - Math.abs(player.y - centreOf(tile.y));
  return across > 0 && down > 0 ? across * down : 0;
}

/** Traps whoever is deep enough in water, and returns them. */
export function trapWetPlayers(match: Match, out: Effects): Player[] {
  if (match.water.length === 0) return [];
  match.water = match.water.filter(({ untilTick }) => untilTick > match.tick);
  return match.players.filter((player) => {
    if (player.status !== "alive" || player.untilTick > match.tick) return false;
    const water = soaking(match, player);
    if (water) trap(match, player, water.seat, out);
    return water !== undefined;
  });
}

/** The wet tile that holds most of a player, if all of them together hold enough. */
function soaking(match: Match, player: Player): Water | undefined {
  let total = 0, most = 0, deepest: Water | undefined;
  for (const water of match.water) {
    const area = bodyIn(player, water);
    total += area;
    if (area > most) [most, deepest] = [area, water];
  }
  return total >= match.rules.soakUnits * TILE_UNITS ? deepest : undefined;
}

function trap(match: Match, player: Player, bySeat: number, out: Effects): void {
  player.status = "trapped";
  player.untilTick = match.tick + match.rules.bubbleTicks;
  schedule(match.agenda, { kind: "bubble", dueTick: player.untilTick, seat: player.seat }, out);
  const trapper = playerIn(match, bySeat);
  if (trapper && trapper.team !== player.team) trapper.traps++;
  announce(match, player, out, bySeat);
}

/** A teammate's touch frees a trapped player, and an opponent's pops them. The teammate wins a tie. */
export function touchBubbles(match: Match, out: Effects): void {
  const { touchUnits } = match.rules;
  for (const player of match.players) {
    if (player.status !== "trapped") continue;
    const near = match.players.filter(({ status, x, y }) =>
      status === "alive" && Math.max(Math.abs(x - player.x), Math.abs(y - player.y)) <= touchUnits
    );
    const teammate = near.find(({ team }) => team === player.team);
    if (teammate) {
      teammate.rescues++;
      free(match, player, out, teammate.seat);
    } else if (near.length > 0) {
      near[0].pops++;
      putOut(match, player, out, near[0].seat);
    }
  }
}

export function free(match: Match, player: Player, out: Effects, bySeat: number): void {
  player.status = "alive";
  player.untilTick = match.tick + match.rules.freedTicks;
  endBubble(match, player, out, bySeat);
}

export function putOut(match: Match, player: Player, out: Effects, bySeat = NO_SEAT): void {
  player.status = "out";
  player.untilTick = match.tick;
  player.moving = false;
  endBubble(match, player, out, bySeat);
}

function endBubble(match: Match, player: Player, out: Effects, bySeat: number): void {
  cancel(match.agenda, (due) => due.kind === "bubble" && due.seat === player.seat, out);
  announce(match, player, out, bySeat);
}

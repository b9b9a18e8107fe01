import {
  type Blast,
  type Point,
  type ServerMessageOf,
  TILES,
  traceChains,
} from "../../protocol/mod.ts";
import { cancel } from "./agenda.ts";
import { bodyIn } from "./bubbles.ts";
import { dropAt } from "./drops.ts";
import { at, type Balloon, type Effects, type Match, type Player, setTile } from "./match.ts";

export type Burst = ServerMessageOf<"BalloonBurst">;

/** Bursts `origins` and all they chain to. Returns one event per chain, `trapped` still empty. */
export function burstBalloons(match: Match, origins: readonly Balloon[], out: Effects): Burst[] {
  if (origins.length === 0) return [];
  // Every chain is traced before any is applied, so that none sees a block that another broke.
  const chains = traceChains(match, match.balloons, origins);
  return chains.map((chain) => applyChain(match, chain, out));
}

function applyChain(match: Match, chain: Blast<Balloon>, out: Effects): Burst {
  const balloons = chain.balloons.map(({ id }) => id);
  match.balloons = match.balloons.filter(({ id }) => !balloons.includes(id));
  cancel(match.agenda, (due) => due.kind === "fuse" && balloons.includes(due.balloon), out);

  const untilTick = match.tick + match.rules.waterTicks;
  for (const { x, y, by: { seat } } of chain.wet) {
    const water = at(match.water, x, y);
    if (water) Object.assign(water, { untilTick, seat });
    else match.water.push({ x, y, untilTick, seat });
  }

  const washed = match.items.filter(({ x, y }) => at(chain.wet, x, y));
  match.items = match.items.filter((item) => !washed.includes(item));

  const blocks: Burst["blocks"] = [];
  for (const { x, y } of chain.broken) {
    if (match.tiles[y * match.width + x] === TILES.floor) continue; // Another chain broke it.
    setTile(match, x, y, TILES.floor);
    const item = dropAt(match, x, y);
    if (item) match.items.push({ x, y, item });
    blocks.push({ x, y, item: item ?? "none" });
  }

  return {
    type: "BalloonBurst",
    tick: match.tick,
    tiles: chain.wet.map(pointOf),
    balloons,
    blocks,
    trapped: [],
    washed: washed.map(pointOf),
  };
}

/** Sends this tick's bursts, each with the players whom its water caught. */
export function announceBursts(
  bursts: readonly Burst[],
  caught: readonly Player[],
  out: Effects,
): void {
  for (const player of caught) {
    const cause = bursts.find(({ tiles }) => tiles.some((tile) => bodyIn(player, tile) > 0));
    cause?.trapped.push(player.seat);
  }
  for (const burst of bursts) out.emit(burst);
}

function pointOf({ x, y }: Point): Point {
  return { x, y };
}

import { createHash } from "node:crypto";
import type { Match } from "../game/mod.ts";

/** SHA-256 of a value as JSON, in hex. */
export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** The fields are spelled out, so that reshaping `Match` does not spoil the replays already stored. */
export function stateHash(match: Match): string {
  return hashOf([
    match.tick,
    match.outcome?.winner,
    match.tiles.join(""),
    match.players.map((player) => [
      [player.seat, player.team, player.x, player.y, player.status, player.untilTick],
      [player.balloons, player.range, player.speed, player.kick, player.held],
      [player.traps, player.pops, player.rescues],
    ]),
    match.balloons.map((
      { id, seat, x, y, range, burstTick },
    ) => [id, seat, x, y, range, burstTick]),
    match.items.map(({ x, y, item }) => [x, y, item]),
    match.water.map(({ x, y, untilTick }) => [x, y, untilTick]),
  ]);
}

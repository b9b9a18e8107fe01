import { cancel } from "./agenda.ts";
import type { Effects, Match, Player } from "./match.ts";

/** Ends the match when one side is left, or none, or the clock ran out. A bubble still stands. */
export function decideOutcome(match: Match, timeUp: boolean, out: Effects): void {
  const { players } = match;
  let side: number | null = null, contested = false;
  for (const player of players) {
    if (!isIn(player)) continue;
    contested ||= side !== null && player.team !== side;
    side = player.team;
  }
  if (contested && !timeUp) return;
  // A side that plays alone is practising, and has nobody to beat.
  const won = side !== null && !contested && hasRival(players, side);
  if (side !== null && !won && !timeUp) return;
  match.outcome = { winner: won ? side : null };
  for (const player of players) player.moving = false;
  cancel(match.agenda, () => true, out);
}

/** 1, plus the number of sides that outlasted this player's. */
export function rankOf(match: Match, player: Player): number {
  const lasted = (team: number): number =>
    Math.max(
      ...match.players.filter((member) => member.team === team)
        .map((member) => isIn(member) ? match.tick + 1 : member.untilTick),
    );
  const teams = [...new Set(match.players.map(({ team }) => team))];
  return 1 + teams.filter((team) => lasted(team) > lasted(player.team)).length;
}

function isIn(player: Player): boolean {
  return player.status !== "out";
}

function hasRival(players: readonly Player[], side: number): boolean {
  return players.some(({ team }) => team !== side);
}

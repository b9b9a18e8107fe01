import { INPUT } from "../../protocol/mod.ts";
import { takeDue } from "./agenda.ts";
import { placeBalloon, slideBalloons } from "./balloons.ts";
import { dryTiles, putOut, touchBubbles, trapWetPlayers } from "./bubbles.ts";
import { burstBalloons } from "./burst.ts";
import { collectItems, useHeldItem } from "./items.ts";
import { type Balloon, type Effects, type Match, playerIn } from "./match.ts";
import { decideOutcome } from "./outcome.ts";
import { movePlayers } from "./walking.ts";

/** An input bit that only the server sets: the player has left the match. */
export const FORFEIT = 64;

/** This tick's input bits, by seat. */
export type Inputs = ArrayLike<number>;

/** Advances a match that is not over by one tick. */
export function step(match: Match, inputs: Inputs, out: Effects): void {
  match.tick++;
  const setOff: Balloon[] = [];
  movePlayers(match, inputs, out);
  slideBalloons(match, setOff, out);
  act(match, inputs, setOff, out);
  const timeUp = carryOutDue(match, setOff, out);
  dryTiles(match);
  if (setOff.length > 0) burstBalloons(match, setOff, out);
  trapWetPlayers(match, out);
  touchBubbles(match, out);
  collectItems(match, out);
  decideOutcome(match, timeUp, out);
}

function act(match: Match, inputs: Inputs, setOff: Balloon[], out: Effects): void {
  for (const player of match.players) {
    const bits = player.status === "out" ? 0 : inputs[player.seat];
    if (bits & INPUT.use) useHeldItem({ match, player, setOff, out });
    if (bits & INPUT.place) placeBalloon(match, player, setOff, out);
    if (bits & FORFEIT) putOut(match, player, out);
  }
}

/** Returns whether the round clock ran out. */
function carryOutDue(match: Match, setOff: Balloon[], out: Effects): boolean {
  let timeUp = false;
  for (let due; (due = takeDue(match.agenda, match.tick));) {
    if (due.kind === "roundClock") timeUp = true;
    else if (due.kind === "bubble") putOut(match, playerIn(match, due.seat)!, out);
    else {
      const { balloon } = due;
      setOff.push(match.balloons.find(({ id }) => id === balloon)!);
    }
  }
  return timeUp;
}

import type { BotLevel } from "../../protocol/mod.ts";

/** What sets the levels apart. All run the same planner, at a player's speed. */
export interface Temperament {
  /** From an opponent's balloon appearing to the bot looking up. */
  readonly reactionTicks: number;
  /** The longest it follows a plan, or stands, without thinking again. */
  readonly thinkTicks: number;
  /** How long it stands on reaching a place, if that place is safe. */
  readonly dawdleTicks: number;
  /** The time it wants to spare when it crosses a tile ahead of water. */
  readonly marginTicks: number;
  /** Opponents' balloons whose danger it misses, in percent: when fresh, and when tired. */
  readonly overlookPercent: readonly [number, number];
  /** The most balloons that it has out at once. */
  readonly balloons: number;
  /** How often it takes a chance to attack. */
  readonly attackPercent: number;
  /** Whether it attacks on the run, guards its escapes, shuns dead ends, kicks and throws darts. */
  readonly cunning: boolean;
}

export const TEMPERAMENTS: Readonly<Record<BotLevel, Temperament>> = {
  easy: {
    reactionTicks: 40,
    thinkTicks: 60,
    dawdleTicks: 30,
    marginTicks: 12,
    overlookPercent: [25, 100],
    balloons: 2,
    attackPercent: 50,
    cunning: false,
  },
  normal: {
    reactionTicks: 20,
    thinkTicks: 40,
    dawdleTicks: 6,
    marginTicks: 8,
    overlookPercent: [5, 100],
    balloons: 3,
    attackPercent: 80,
    cunning: false,
  },
  hard: {
    reactionTicks: 8,
    thinkTicks: 30,
    dawdleTicks: 0,
    marginTicks: 4,
    overlookPercent: [0, 100],
    balloons: Infinity,
    attackPercent: 100,
    cunning: true,
  },
};

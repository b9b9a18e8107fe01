import type { BotLevel } from "../../protocol/mod.ts";
import { type Match, mix } from "../game/mod.ts";

/** A computer player. So far it only wanders. */
export class Bot {
  constructor(readonly seat: number, readonly level: BotLevel, readonly seed: number) {}

  /** Input bits for the next tick; called once per tick before step. */
  decide(match: Match): number {
    return 1 << mix(this.seed + this.seat, match.tick >> 5) % 4;
  }
}

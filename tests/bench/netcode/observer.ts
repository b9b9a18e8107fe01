import {
  type Client,
  type Clock,
  type Direction,
  type Point,
  TILE_UNITS,
} from "../../../client/mod.ts";
import { TICK_MS } from "../../../protocol/mod.ts";
import type { Truth } from "./truth.ts";
import type { Walker } from "./walker.ts";

/** A press this near the player's end may rightly have come too late. */
const LAST_WORD_TICKS = 90;

/** Everything measured in one case, over all its players and matches. */
export class Tally {
  readonly remoteErrorTiles: number[] = [];
  readonly behindMs: number[] = [];
  readonly correctionTiles: number[] = [];
  readonly gapMs: number[] = [];
  readonly leadMs: number[] = [];
  presses = 0;
  lostPresses = 0;
  doubledPresses = 0;
  turns = 0;
  slowTurns = 0;
}

export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** Plays one seat of one match at 60 frames a second, noting what the SDK gave it to draw. */
export class Observer {
  readonly #drawn: (Point & { seat: number; tick: number })[] = [];
  /** For each Motion and each frame: its time, less the time that its tick stands for. */
  readonly #arrivalsMs: number[] = [];
  readonly #shownMs: number[] = [];
  #turned?: Direction;
  #playing = false;

  constructor(
    readonly client: Client,
    readonly walker: Walker,
    readonly clock: Clock,
    readonly tally: Tally,
  ) {
    let startTick = 0, lastMs: number | undefined, unjudged = 0;
    client.on("Keyframe", (keyframe) => startTick = keyframe.startTick);
    client.on("Motion", ({ playTick }) => {
      const now = clock.now();
      this.#arrivalsMs.push(now - (startTick + playTick) * TICK_MS);
      if (this.#playing && lastMs !== undefined) tally.gapMs.push(now - lastMs);
      lastMs = now;
      // Each Motion is a reconciliation, which corrects by nothing unless an event says otherwise.
      if (this.#playing) unjudged = tally.correctionTiles.push(0);
    });
    client.on("correction", (units) => {
      if (!this.#playing || client.room?.phase !== "playing") return;
      if (unjudged > 0) tally.correctionTiles[unjudged - 1] = units / TILE_UNITS;
      else tally.correctionTiles.push(units / TILE_UNITS);
      unjudged = 0;
    });
  }

  frame(): void {
    const view = this.client.view(), me = view?.me, { tally } = this;
    this.#playing = view?.phase === "playing" && me?.status !== "out";
    if (!view || !me || !this.#playing) return;
    tally.leadMs.push((view.tick - view.othersTick) * TICK_MS);
    this.#shownMs.push(this.clock.now() - view.othersTick * TICK_MS);
    for (const { seat, x, y, status } of view.players) {
      if (seat !== me.seat && status !== "out") {
        this.#drawn.push({ seat, x, y, tick: view.othersTick });
      }
    }
    if (this.#turned) tally.turns++;
    if (this.#turned && this.#turned !== me.facing) tally.slowTurns++;
    this.#turned = this.walker.act(view, me);
  }

  judge(truths: Truth[]): void {
    const { tally } = this;
    for (const { seat, x, y, tick } of this.#drawn) {
      const real = truths[seat].at(tick);
      if (real) tally.remoteErrorTiles.push(Math.hypot(x - real.x, y - real.y) / TILE_UNITS);
    }
    const usualMs = percentile(this.#arrivalsMs, 0.5);
    for (const shownMs of this.#shownMs) tally.behindMs.push(shownMs - usualMs);

    const truth = truths[this.client.room!.seat!];
    const waiting = new Set(this.walker.pressTicks);
    for (const tick of truth.pressTicks) {
      const press = [...waiting].findLast((pressTick) => pressTick <= tick);
      if (press === undefined) tally.doubledPresses++;
      else waiting.delete(press);
    }
    tally.presses += this.walker.pressTicks.length;
    tally.lostPresses += [...waiting].filter((t) => t < truth.endTick - LAST_WORD_TICKS).length;
  }
}

import { TICK_MS, TICKS_PER_FRAME } from "../../protocol/mod.ts";
import { Samples } from "../connection/samples.ts";
import { REPEAT_SPAN_MS } from "../datagrams/schedule.ts";

/** What the clocks need to know about the connection. */
export interface Network {
  readonly roundTripMs: number;
  readonly isLossy: boolean;
}

const FRAME_MS = TICK_MS * TICKS_PER_FRAME;
const MAX_DELAY_MS = 100;
const MAX_JITTER_MS = 100;
/** Fewer arrivals than this say nothing about jitter. */
const JITTER_SAMPLES = 8;
/** Two clocks drift apart, so arrivals before a silence this long are forgotten. */
const STALE_MS = 30_000;
/** Each frame that misses an input adds this to the lead, which then wears off by 1 ms a second. */
const LATE_STEP_MS = 6;
const MAX_LATE_MS = 100;

/** A value that moves to its target slowly enough to go unseen, unless it is far off. */
class Slew {
  static readonly RATE = 0.1;
  static readonly SNAP_MS = 200;
  #from = Infinity;
  #target = Infinity;
  #sinceMs = 0;

  at(nowMs: number): number {
    const reach = Math.max(nowMs - this.#sinceMs, 0) * Slew.RATE;
    return Math.max(this.#from - reach, Math.min(this.#target, this.#from + reach));
  }

  aim(target: number, nowMs: number, snap: boolean): void {
    const value = this.at(nowMs);
    this.#from = snap || Math.abs(target - value) > Slew.SNAP_MS ? target : value;
    this.#target = target;
    this.#sinceMs = nowMs;
  }
}

/**
 * The room's tick on this machine's clock, three ways: as frames usually arrive; later, where an
 * input sent now meets the server; and earlier, where the others have a frame on both sides.
 */
export class Timeline {
  /** Each is the local time at which tick 0 would have arrived. */
  readonly #arrivals = new Samples(60);
  readonly #arrival = new Slew();
  readonly #own = new Slew();
  readonly #others = new Slew();
  #sampledAtMs = -Infinity;
  #jitterMs = 0;
  #lateMs = 0;
  /** While the room stands still, no clock runs past these. */
  #stop?: { own: number; others: number };

  ownTick(nowMs: number): number {
    return Math.min((nowMs - this.#own.at(nowMs)) / TICK_MS, this.#stop?.own ?? Infinity);
  }

  arrivalTick(nowMs: number): number {
    return Math.min((nowMs - this.#arrival.at(nowMs)) / TICK_MS, this.#stop?.others ?? Infinity);
  }

  othersTick(nowMs: number): number {
    return Math.min((nowMs - this.#others.at(nowMs)) / TICK_MS, this.#stop?.others ?? Infinity);
  }

  get stopped(): boolean {
    return this.#stop !== undefined;
  }

  /** Takes the arrival of a frame that left the server on `tick`. */
  sample(tick: number, nowMs: number, network: Network): void {
    const arrivals = this.#arrivals;
    if (nowMs - this.#sampledAtMs > STALE_MS) arrivals.clear();
    this.#sampledAtMs = nowMs;
    arrivals.add(nowMs - tick * TICK_MS);
    if (arrivals.count >= JITTER_SAMPLES) {
      this.#jitterMs = Math.min(arrivals.jitterMs, MAX_JITTER_MS);
    }
    this.#lateMs = Math.max(this.#lateMs - FRAME_MS / 1000, 0);
    this.tune(nowMs, network, arrivals.count === 1);
  }

  /** Aims the clocks anew, as when the round trip has been measured again. */
  tune(nowMs: number, { roundTripMs, isLossy }: Network, snap = false): void {
    const { usualMs } = this.#arrivals;
    const marginMs = TICK_MS + this.#jitterMs + this.#lateMs + (isLossy ? REPEAT_SPAN_MS : 0);
    const delayMs = FRAME_MS + TICK_MS / 2 + this.#jitterMs + (isLossy ? FRAME_MS : 0);
    this.#arrival.aim(usualMs, nowMs, snap);
    this.#own.aim(usualMs - roundTripMs - marginMs, nowMs, snap);
    this.#others.aim(usualMs + Math.min(delayMs, MAX_DELAY_MS), nowMs, snap);
  }

  inputWasLate(): void {
    this.#lateMs = Math.min(this.#lateMs + LATE_STEP_MS, MAX_LATE_MS);
  }

  /** The room stands at `tick`, or with 0 at wherever it has got to. */
  stop(tick: number, nowMs: number): void {
    this.#stop ??= { own: this.ownTick(nowMs), others: tick || this.arrivalTick(nowMs) };
  }

  /** Forgets the past, after a pause or in another room. A sample must follow. */
  restart(): void {
    this.#stop = undefined;
    this.#arrivals.clear();
  }
}

/**
 * A match's inputs, logged only when they change. An entry is a `u16`: ticks since the entry before
 * (6 bits), seat (3), input bits (7). Entries are only appended, so a checkpoint stores the new ones.
 */

import { LIMITS, Reader, Writer } from "../../protocol/mod.ts";
import type { Inputs } from "../game/mod.ts";

export const ENTRY_BYTES = 2;
const MAX_GAP_TICKS = 63;
const INPUT_MASK = 127;

/** Plays a log back. */
export class InputCursor {
  /** By seat, as of the last entry read. */
  readonly held: Uint8Array = new Uint8Array(LIMITS.seats);
  readonly #entries: Reader;

  /** `entryTick` begins as the match's start, and follows the entries read. */
  constructor(public entryTick: number, bytes: Uint8Array) {
    this.#entries = new Reader(bytes);
  }

  get finished(): boolean {
    return this.#entries.remaining === 0;
  }

  /** The inputs for `tick`, which must not be before the one last asked for. */
  advanceTo(tick: number): Inputs {
    const entries = this.#entries;
    while (!this.finished && this.entryTick + (entries.bytes[entries.at] >> 2) <= tick) {
      const entry = entries.u16();
      this.entryTick += entry >> 10;
      this.held[entry >> 7 & 7] = entry & INPUT_MASK;
    }
    return this.held;
  }
}

export class InputLog {
  readonly #entries = new Writer();
  readonly #held: Uint8Array;
  #entryTick: number;

  /** Give `bytes` to carry on a log that was stored. */
  constructor(startTick: number, bytes: Uint8Array = new Uint8Array(0)) {
    const cursor = new InputCursor(startTick, bytes);
    cursor.advanceTo(Infinity);
    this.#held = cursor.held;
    this.#entryTick = cursor.entryTick;
    this.#entries.raw(bytes);
  }

  /** In bytes. */
  get length(): number {
    return this.#entries.length;
  }

  /** Call before each step, with the tick that it will make and the inputs it is given. */
  record(tick: number, inputs: Inputs): void {
    for (let seat = 0; seat < inputs.length; seat++) {
      const bits = inputs[seat] & INPUT_MASK;
      if (bits === this.#held[seat]) continue;
      // Entries that change nothing bridge a long quiet, so the reader has no special case.
      while (tick - this.#entryTick > MAX_GAP_TICKS) {
        this.#append(MAX_GAP_TICKS, seat, this.#held[seat]);
      }
      this.#append(tick - this.#entryTick, seat, bits);
    }
  }

  /** A copy of the log from a byte offset on. */
  bytesFrom(offset: number): Uint8Array {
    return this.#entries.view().slice(offset);
  }

  #append(gapTicks: number, seat: number, bits: number): void {
    this.#entries.u16(gapTicks << 10 | seat << 7 | bits);
    this.#entryTick += gapTicks;
    this.#held[seat] = bits;
  }
}

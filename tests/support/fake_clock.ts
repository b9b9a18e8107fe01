import { setImmediate } from "node:timers/promises";
import type { Cancel, Clock } from "../../protocol/mod.ts";

/** A clock that moves only when told to. */
export class FakeClock implements Clock {
  #now = 0;
  /** Latest first, so that the next to fire is popped. */
  #timers: { at: number; run: () => void }[] = [];

  now(): number {
    return this.#now;
  }

  after(delayMs: number, run: () => void): Cancel {
    const timer = { at: this.#now + Math.max(0, delayMs), run };
    const before = this.#timers.findLastIndex(({ at }) => at > timer.at);
    this.#timers.splice(before + 1, 0, timer);
    return () => {
      const index = this.#timers.indexOf(timer);
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  soon(run: () => void): void {
    this.after(0, run);
  }

  get pending(): number {
    return this.#timers.length;
  }

  /** Fires every timer due in the next `ms`. Promises do not get to settle in between. */
  advance(ms: number): void {
    const end = this.#now + ms;
    while (this.#fireNext(end));
    this.#now = end;
  }

  /** Like `advance`, but lets promises settle after each timer. */
  async run(ms: number): Promise<void> {
    const end = this.#now + ms;
    await setImmediate();
    while (this.#fireNext(end)) {
      // Far quicker than a turn of the event loop; a longer chain finishes after the next timer.
      for (let i = 0; i < 16; i++) await undefined;
    }
    this.#now = end;
    await setImmediate();
  }

  /** Lets time pass with no timer firing, as in a stalled process. */
  stall(ms: number): void {
    this.#now += ms;
  }

  #fireNext(end: number): boolean {
    if (!(this.#timers.length > 0 && this.#timers.at(-1)!.at <= end)) return false;
    const timer = this.#timers.pop()!;
    this.#now = Math.max(this.#now, timer.at);
    timer.run();
    return true;
  }
}

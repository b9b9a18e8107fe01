const FIRST_CAPACITY = 1_024;
/** Four children a node halve the depth, and their fire times share a cache line. */
const CHILDREN = 4;

/**
 * Pending timers, earliest first and then in order of arrival. They live in typed arrays, 24 bytes
 * each, where the garbage collector never has to trace them.
 */
export class TimerHeap {
  #size = 0;
  #arrivals = 0;

  // By place in the heap. The free handles wait in `#handles`, past the last timer.
  #fireAtMs = new Float64Array(0);
  #handles = new Uint32Array(0);

  // By handle.
  #places = new Uint32Array(0);
  #arrival = new Float64Array(0);

  get size(): number {
    return this.#size;
  }

  /** Infinity when nothing is pending. */
  get nextFireAtMs(): number {
    return this.#size > 0 ? this.#fireAtMs[0] : Infinity;
  }

  /** Returns a small whole number, which goes to another timer once this one fires or is removed. */
  push(fireAtMs: number): number {
    if (Number.isNaN(fireAtMs)) throw new RangeError("a timer's fire time must be a number");
    if (this.#size === this.#handles.length) this.#grow();
    const place = this.#size++;
    const handle = this.#handles[place];
    this.#arrival[handle] = this.#arrivals++;
    this.#put(this.#rise(place, fireAtMs, handle), fireAtMs, handle);
    return handle;
  }

  /** Does nothing if no pending timer has this handle. */
  remove(handle: number): void {
    const hole = this.#places[handle];
    if (!(hole < this.#size)) return;
    const last = --this.#size;
    const fireAtMs = this.#fireAtMs[last], moved = this.#handles[last];
    this.#put(last, 0, handle);
    if (hole === last) return;
    const risen = this.#rise(hole, fireAtMs, moved);
    this.#put(risen < hole ? risen : this.#sink(hole, fireAtMs, moved), fireAtMs, moved);
  }

  /** Removes and reports, in order, every timer due by `nowMs`. `each` may push and remove. */
  popDue(nowMs: number, each: (handle: number, fireAtMs: number) => void): void {
    while (this.#size > 0 && this.#fireAtMs[0] <= nowMs) {
      const fireAtMs = this.#fireAtMs[0], handle = this.#handles[0];
      this.remove(handle);
      each(handle, fireAtMs);
    }
  }

  /** Moves a hole up to where this timer belongs, and returns that place. */
  #rise(hole: number, fireAtMs: number, handle: number): number {
    while (hole > 0) {
      const parent = (hole - 1) / CHILDREN | 0;
      if (this.#precedes(parent, fireAtMs, handle)) break;
      this.#put(hole, this.#fireAtMs[parent], this.#handles[parent]);
      hole = parent;
    }
    return hole;
  }

  /** Moves a hole down to where this timer belongs, and returns that place. */
  #sink(hole: number, fireAtMs: number, handle: number): number {
    for (let first; (first = hole * CHILDREN + 1) < this.#size;) {
      const end = Math.min(first + CHILDREN, this.#size);
      let least = first;
      for (let child = first + 1; child < end; child++) {
        if (this.#precedes(child, this.#fireAtMs[least], this.#handles[least])) least = child;
      }
      if (!this.#precedes(least, fireAtMs, handle)) break;
      this.#put(hole, this.#fireAtMs[least], this.#handles[least]);
      hole = least;
    }
    return hole;
  }

  #precedes(place: number, fireAtMs: number, handle: number): boolean {
    const own = this.#fireAtMs[place];
    if (own !== fireAtMs) return own < fireAtMs;
    return this.#arrival[this.#handles[place]] < this.#arrival[handle];
  }

  #put(place: number, fireAtMs: number, handle: number): void {
    this.#fireAtMs[place] = fireAtMs;
    this.#handles[place] = handle;
    this.#places[handle] = place;
  }

  #grow(): void {
    const capacity = Math.max(FIRST_CAPACITY, this.#size * 2);
    this.#fireAtMs = copied(this.#fireAtMs, new Float64Array(capacity));
    this.#handles = copied(this.#handles, new Uint32Array(capacity));
    this.#places = copied(this.#places, new Uint32Array(capacity));
    this.#arrival = copied(this.#arrival, new Float64Array(capacity));
    for (let free = this.#size; free < capacity; free++) this.#put(free, 0, free);
  }
}

function copied<Column extends Float64Array | Uint32Array>(from: Column, to: Column): Column {
  to.set(from);
  return to;
}

import { Refusal } from "./errors.ts";

/** Reads big-endian values from a window of bytes. It can be pointed at another, to spare garbage. */
export class Reader {
  constructor(
    public bytes: Uint8Array = new Uint8Array(0),
    public at: number = 0,
    public end: number = bytes.length,
  ) {}

  reset(bytes: Uint8Array, at: number, end: number): this {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
    return this;
  }

  get remaining(): number {
    return this.end - this.at;
  }

  u8(): number {
    return this.bytes[this.#advance(1)];
  }

  u16(): number {
    const at = this.#advance(2);
    return this.bytes[at] << 8 | this.bytes[at + 1];
  }

  u32(): number {
    return (this.u16() << 16 | this.u16()) >>> 0;
  }

  /** The next `count` bytes, uncopied: they last only as long as the bytes being read. */
  view(count: number): Uint8Array {
    const at = this.#advance(count);
    return this.bytes.subarray(at, at + count);
  }

  copy(count: number): Uint8Array {
    const at = this.#advance(count);
    // A Node Buffer's own `slice` does not copy.
    return Uint8Array.prototype.slice.call(this.bytes, at, at + count);
  }

  #advance(count: number): number {
    if (count > this.end - this.at) {
      throw new Refusal("malformed", "is cut short");
    }
    return (this.at += count) - count;
  }
}

/** Appends big-endian values to a buffer that grows, and is kept for the next use. */
export class Writer {
  bytes: Uint8Array;
  length = 0;

  constructor(capacity = 256) {
    this.bytes = new Uint8Array(capacity);
  }

  u8(value: number): void {
    const at = this.#advance(1);
    this.bytes[at] = value;
  }

  u16(value: number): void {
    this.setU16(this.#advance(2), value);
  }

  u32(value: number): void {
    this.u16(value >>> 16);
    this.u16(value);
  }

  raw(bytes: Uint8Array): void {
    const at = this.#advance(bytes.length);
    this.bytes.set(bytes, at);
  }

  setU16(at: number, value: number): void {
    this.bytes[at] = value >>> 8;
    this.bytes[at + 1] = value;
  }

  /** What was written, uncopied: valid until the next write. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** A copy of what was written. The writer is empty afterwards. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  #advance(count: number): number {
    if (this.length + count > this.bytes.length) {
      const grown = new Uint8Array(
        Math.max(this.length + count, this.bytes.length * 2),
      );
      grown.set(this.bytes);
      this.bytes = grown;
    }
    return (this.length += count) - count;
  }
}

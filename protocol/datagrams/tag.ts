/** SipHash-2-4, in 32-bit halves and with no allocation, because a gateway tags every datagram. */

export const SECRET_BYTES = 16;
export const TAG_BYTES = 8;

const digest = new Uint8Array(TAG_BYTES);

/** Writes the tag of `bytes[0..length)` after them. Returns the length with the tag. */
export function appendTag(secret: Uint8Array, bytes: Uint8Array, length: number): number {
  sipHash(secret, bytes, 0, length, bytes, length);
  return length + TAG_BYTES;
}

/** Whether `bytes[at..end)` ends with the tag of the rest. Its time does not depend on the tag. */
export function hasValidTag(
  secret: Uint8Array,
  bytes: Uint8Array,
  at: number,
  end: number,
): boolean {
  const tagAt = end - TAG_BYTES;
  if (tagAt < at) return false;
  sipHash(secret, bytes, at, tagAt, digest, 0);
  let difference = 0;
  for (let i = 0; i < TAG_BYTES; i++) difference |= digest[i] ^ bytes[tagAt + i];
  return difference === 0;
}

function littleEndian(bytes: Uint8Array, at: number): number {
  return bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
}

/** The carry out of `sum = a + b`, without a branch. */
function carry(a: number, b: number, sum: number): number {
  return (a & b | (a | b) & ~sum) >>> 31;
}

function sipHash(
  key: Uint8Array,
  bytes: Uint8Array,
  start: number,
  end: number,
  out: Uint8Array,
  outAt: number,
): void {
  const k0l = littleEndian(key, 0), k0h = littleEndian(key, 4);
  const k1l = littleEndian(key, 8), k1h = littleEndian(key, 12);
  let v0h = k0h ^ 0x736f6d65, v0l = k0l ^ 0x70736575;
  let v1h = k1h ^ 0x646f7261, v1l = k1l ^ 0x6e646f6d;
  let v2h = k0h ^ 0x6c796765, v2l = k0l ^ 0x6e657261;
  let v3h = k1h ^ 0x74656462, v3l = k1l ^ 0x79746573;

  // Whole words, then the padded last one, then one more pass that finalises.
  for (let at = start; at <= end + 8; at += 8) {
    let high = 0, low = 0, rounds = 2;
    if (at + 8 <= end) {
      low = littleEndian(bytes, at);
      high = littleEndian(bytes, at + 4);
    } else if (at <= end) {
      high = end - start << 24;
      for (let i = 0; at + i < end; i++) {
        if (i < 4) low |= bytes[at + i] << 8 * i;
        else high |= bytes[at + i] << 8 * (i - 4);
      }
    } else {
      v2l ^= 0xff;
      rounds = 4;
    }
    v3h ^= high;
    v3l ^= low;
    for (; rounds > 0; rounds--) {
      let sum = v0l + v1l | 0, was = v1h;
      v0l = v0h + v1h + carry(v0l, v1l, sum) | 0; // v0 += v1, stored rotated by 32.
      v0h = sum;
      v1h = (v1h << 13 | v1l >>> 19) ^ v0l;
      v1l = (v1l << 13 | was >>> 19) ^ v0h;

      sum = v2l + v3l | 0, was = v3h;
      v2h = v2h + v3h + carry(v2l, v3l, sum) | 0;
      v2l = sum;
      v3h = (v3h << 16 | v3l >>> 16) ^ v2h;
      v3l = (v3l << 16 | was >>> 16) ^ v2l;

      sum = v0l + v3l | 0, was = v3h;
      v0h = v0h + v3h + carry(v0l, v3l, sum) | 0;
      v0l = sum;
      v3h = (v3h << 21 | v3l >>> 11) ^ v0h;
      v3l = (v3l << 21 | was >>> 11) ^ v0l;

      sum = v2l + v1l | 0, was = v1h;
      v2l = v2h + v1h + carry(v2l, v1l, sum) | 0; // v2 += v1, stored rotated by 32.
      v2h = sum;
      v1h = (v1h << 17 | v1l >>> 15) ^ v2l;
      v1l = (v1l << 17 | was >>> 15) ^ v2h;
    }
    v0h ^= high;
    v0l ^= low;
  }

  const low = v0l ^ v1l ^ v2l ^ v3l, high = v0h ^ v1h ^ v2h ^ v3h;
  for (let i = 0; i < 4; i++) {
    out[outAt + i] = low >>> 8 * i;
    out[outAt + 4 + i] = high >>> 8 * i;
  }
}

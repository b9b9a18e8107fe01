import assert from "node:assert/strict";
import { appendTag, hasValidTag, TAG_BYTES } from "../../../protocol/datagrams/mod.ts";

const counting = (length) => Uint8Array.from({ length }, (_, i) => i);
const KEY = counting(16);

Deno.test("the tag is SipHash-2-4, by its reference vectors", () => {
  const vectors = {
    0: "310e0edd47db6f72",
    1: "fd67dc93c539f874",
    7: "37d1018bf50002ab",
    8: "6224939a79f5f593",
    15: "e545be4961ca29a1",
    63: "724506eb4c328a95",
  };
  for (const [length, tag] of Object.entries(vectors)) {
    const bytes = counting(Number(length) + TAG_BYTES);
    appendTag(KEY, bytes, Number(length));
    assert.equal(bytes.subarray(Number(length)).toHex(), tag);
  }
});

Deno.test("a tag holds anywhere in a buffer, and fails for any flipped bit", () => {
  const sealed = counting(21 + TAG_BYTES);
  appendTag(KEY, sealed, 21);
  const buffer = new Uint8Array([9, 9, 9, ...sealed, 9]);
  const isValid = () => hasValidTag(KEY, buffer, 3, buffer.length - 1);
  assert.ok(isValid());
  for (let bit = 0; bit < sealed.length * 8; bit++) {
    buffer[3 + (bit >> 3)] ^= 1 << (bit & 7);
    assert.ok(!isValid(), `bit ${bit}`);
    buffer[3 + (bit >> 3)] ^= 1 << (bit & 7);
  }
  assert.ok(!hasValidTag(KEY, buffer, 0, TAG_BYTES - 1));
});

import assert from "node:assert/strict";
import { LIMITS, serverMessages } from "../../../protocol/mod.ts";
import { eventAt, inputsFor, motionAt, Rig } from "./rig.ts";

const encode = (message) => serverMessages.encode(message);
const batch = (index, message) => ({ type: "Batch", index, frames: encode(message) });

Deno.test("until an address has proved itself, the feed stays on the stream", () => {
  const rig = new Rig();
  rig.receive(rig.report());
  rig.feed([eventAt(1)], motionAt(3));
  assert.deepEqual(rig.streamed, [batch(0, eventAt(1)), motionAt(3)]);
  assert.deepEqual(rig.sent.map(({ message }) => message.type), ["Challenge"]);
});

Deno.test("events are repeated until acknowledged, with only the newest motion", () => {
  const rig = Rig.live();
  rig.feed([eventAt(1)], motionAt(3));
  rig.feed([eventAt(4)], motionAt(6));
  assert.deepEqual(rig.last.batches, [encode(eventAt(1)), encode(eventAt(4))]);
  assert.deepEqual(rig.last.motion, encode(motionAt(6)));
  rig.receive(rig.report({ batchesSeen: 1 }));
  rig.feed([], motionAt(9));
  assert.deepEqual([rig.last.firstBatch, rig.last.batches], [1, [encode(eventAt(4))]]);
  assert.deepEqual(rig.streamed, []);
});

Deno.test("the last frame before a lull is repeated until acknowledged, and then no more", () => {
  const rig = Rig.live();
  rig.feed([], motionAt(3));
  rig.clock.advance(100);
  assert.deepEqual(rig.sent.map((s) => s.message.motion), Array(2).fill(encode(motionAt(3))));
  rig.receive(rig.report({ feedSeen: rig.last.sequence }));
  rig.clock.advance(1_000);
  assert.equal(rig.sent.length, 3);
  assert.equal(rig.last.motion.length, 0);
});

Deno.test("frames at the usual rate cost one datagram each", () => {
  const rig = Rig.live();
  for (let n = 1; n <= 100; n++) {
    rig.feed([], motionAt(n));
    if (n % 5 === 0) rig.receive(rig.report());
    rig.clock.advance(50);
  }
  assert.equal(rig.sent.length, 100);
});

Deno.test("what goes by the stream follows all that is unacknowledged", () => {
  const rig = Rig.live();
  rig.feed([eventAt(1)], motionAt(3));
  rig.feed([eventAt(4)], undefined, true);
  assert.deepEqual(rig.streamed, [batch(0, eventAt(1)), motionAt(3), batch(1, eventAt(4))]);
  rig.feed([eventAt(5)]);
  assert.deepEqual([rig.last.firstBatch, rig.last.motion.length], [2, 0]);
});

Deno.test("an input counts once and in order, whichever path brings it first", () => {
  const rig = Rig.live();
  rig.receive(rig.report({ inputs: inputsFor(10, 11) }));
  rig.receive(rig.report({ firstIndex: 3, inputs: inputsFor(13) }));
  rig.path.takeInputs(1, inputsFor(11, 12));
  rig.receive(rig.report({ firstIndex: 2, inputs: inputsFor(12, 13) }));
  assert.deepEqual(rig.inputs, [10, 11, 12, 13]);
  rig.clock.advance(100);
  assert.equal(rig.last.inputsSeen, 4);
  assert.throws(() => rig.path.takeInputs(9, inputsFor(20)), { reason: "outOfPlace" });
});

for (
  const [cause, act] of Object.entries({
    "the client goes quiet": (rig) => rig.clock.advance(1_600),
    "the client says so on the stream": (rig) => rig.path.takeInputs(0, []),
    "the client starts probing again": (rig) => rig.receive(rig.report({ proof: 0 })),
  })
) {
  Deno.test(`the feed moves to the stream, with nothing missed, when ${cause}`, () => {
    const rig = Rig.live();
    rig.feed([eventAt(1)], motionAt(3));
    act(rig);
    assert.equal(rig.path.live, false);
    assert.deepEqual(rig.streamed, [batch(0, eventAt(1)), motionAt(3)]);
    rig.prove("home");
    assert.equal(rig.path.live, true);
  });
}

Deno.test("no datagram is over the limit, whatever a burst on the largest map wets", () => {
  const rig = Rig.live();
  const side = LIMITS.maxMapSide;
  let batches = 0;
  for (let length = 0; length <= side * side; length++) {
    const tiles = Array.from({ length }, (_, i) => ({ x: i % side, y: i / side | 0 }));
    rig.feed([{ type: "BalloonBurst", tick: 1, tiles }], motionAt(length));
    const streamed = rig.streamed.findLast(({ type }) => type === "Batch")?.index ?? -1;
    batches = Math.max(streamed + 1, rig.last.firstBatch + rig.last.batches.length);
    assert.equal(batches, length + 1);
  }
  assert.equal(
    Math.max(...rig.sent.map(({ bytes }) => bytes.length)) <= LIMITS.datagramBytes,
    true,
  );
  assert.ok(rig.sent.some(({ bytes }) => bytes.length > LIMITS.datagramBytes - 4));
});

Deno.test("many small events that are never acknowledged overflow to the stream", () => {
  const rig = Rig.live();
  for (let tick = 0; tick < 200; tick++) rig.feed([eventAt(tick)]);
  assert.ok(rig.sent.every(({ message }) => message));
  assert.equal(rig.streamed.length + rig.last.batches.length, 200);
});

Deno.test("a closed path is unknown, and leaves no timer", () => {
  const rig = Rig.live();
  rig.path.close();
  rig.receive(rig.report());
  assert.deepEqual([rig.junk, rig.clock.pending, rig.paths.size], [["unknownPath"], 0, 0]);
});

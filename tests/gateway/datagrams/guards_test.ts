import assert from "node:assert/strict";
import { appendTag, TAG_BYTES } from "../../../protocol/datagrams/mod.ts";
import { LIMITS } from "../../../protocol/mod.ts";
import { seeded } from "../../support/network.ts";
import { eventAt, inputsFor, motionAt, Rig } from "./rig.ts";

Deno.test("junk is counted by reason, and never answered", () => {
  const rig = Rig.live();
  const inputs = inputsFor(1);
  rig.receive(new Uint8Array(0));
  rig.receive(new Uint8Array(LIMITS.datagramBytes + 1));
  rig.receive(rig.report({ inputs, pathId: 0 }));
  rig.receive(rig.report({ inputs }, new Uint8Array(16)));
  rig.clock.advance(500);
  assert.deepEqual(rig.junk, ["malformed", "oversized", "unknownPath", "badTag"]);
  assert.deepEqual([rig.sent, rig.inputs], [[], []]);
});

Deno.test("a datagram counts once: a copy or an older one is dropped, from any address", () => {
  const rig = Rig.live();
  const older = rig.report(), report = rig.report({ inputs: inputsFor(1) });
  assert.deepEqual(
    [
      rig.receive(report),
      rig.receive(report),
      rig.receive(report, "elsewhere"),
      rig.receive(older),
    ],
    [true, false, false, false],
  );
  assert.deepEqual([rig.junk, rig.inputs, rig.sent], [["stale", "stale", "stale"], [1], []]);
});

Deno.test("the gateway's own datagram, sent back to it, is junk", () => {
  const rig = Rig.live();
  rig.feed([eventAt(1)], motionAt(3));
  assert.equal(rig.receive(rig.sent[0].bytes), false);
});

Deno.test("an address that has not proved itself gets less than it sent", () => {
  const rig = Rig.live();
  // Even the path's own client, knowing the proof for its real address, cannot aim the feed.
  for (let n = 0; n < 10; n++) {
    const report = rig.report({ proof: n < 5 ? rig.proof : n });
    rig.receive(report, "elsewhere");
    rig.feed([eventAt(n)], motionAt(n));
    rig.clock.advance(100);
    const elsewhere = rig.sent.splice(0).filter(({ to }) => to === "elsewhere");
    assert.deepEqual(elsewhere.map(({ bytes }) => bytes.length < report.length), [true]);
  }
});

Deno.test("after a rebinding, input counts at once and the feed follows the proof", () => {
  const rig = Rig.live();
  rig.receive(rig.report({ inputs: inputsFor(7) }), "new");
  assert.deepEqual(rig.inputs, [7]);
  const { proof } = rig.last;
  rig.feed([eventAt(1)]);
  assert.equal(rig.sent.at(-1).to, "home");
  rig.receive(rig.report({ proof }), "new");
  assert.deepEqual([rig.sent.at(-1).to, rig.last.batches.length, rig.streamed], ["new", 1, []]);
});

Deno.test("a flood of authentic datagrams is cut off until it stops", () => {
  const rig = Rig.live();
  for (let n = 0; n < 1_000; n++) rig.receive(rig.report(), `address ${n}`);
  assert.ok(rig.sent.length <= 16);
  assert.deepEqual(new Set(rig.junk), new Set(["rateLimited"]));
  rig.clock.advance(50);
  assert.ok(rig.receive(rig.report()));
});

Deno.test("mutated datagrams never throw, even with a valid tag", () => {
  const random = seeded(5), below = (n) => Math.floor(random() * n);
  let accepted = 0;
  for (let round = 0; round < 300; round++) {
    const rig = Rig.live();
    for (let n = 0; n < 20; n++) {
      rig.feed([eventAt(n)], motionAt(n));
      const whole = rig.report({ inputs: inputsFor(...Array(below(4)).keys()) });
      const bytes = new Uint8Array(below(3) ? whole.length : below(whole.length + 30));
      bytes.set(whole.subarray(0, bytes.length));
      bytes[below(bytes.length)] ^= 1 + below(255);
      const signed = bytes.length >= TAG_BYTES && below(2);
      if (signed) appendTag(rig.path.secret, bytes, bytes.length - TAG_BYTES);
      const junk = rig.junk.length, taken = rig.receive(bytes);
      assert.equal(rig.junk.length, taken ? junk : junk + 1);
      assert.ok(signed || !taken);
      accepted += Number(taken);
      rig.clock.advance(30);
    }
    assert.ok(rig.sent.every(({ message }) => message));
  }
  assert.ok(accepted > 300);
});

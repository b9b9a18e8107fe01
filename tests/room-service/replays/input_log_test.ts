import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputCursor, InputLog } from "../../../room-service/replays/input_log.ts";

const changes = fc.array(fc.record({
  gapTicks: fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 60, max: 200 })),
  inputs: fc.uint8Array({ minLength: 8, maxLength: 8, max: 127 }),
  restored: fc.boolean(),
}));

Deno.test("every tick's inputs come back, however often the log was stored and carried on", async () => {
  await fc.assert(
    fc.property(fc.nat(2 ** 31), changes, (startTick, changes) => {
      let log = new InputLog(startTick), stored = [], held = new Uint8Array(8);
      const byTick = [];
      for (const { gapTicks, inputs, restored } of changes) {
        for (let i = 1; i <= gapTicks; i++) {
          if (i === gapTicks) held = inputs;
          log.record(startTick + byTick.push(held.join()), held);
        }
        stored = [...stored, ...log.bytesFrom(stored.length)];
        if (restored) log = new InputLog(startTick, Uint8Array.from(stored));
      }
      assert.equal(stored.length, log.length);
      const cursor = new InputCursor(startTick, Uint8Array.from(stored));
      assert.deepEqual(byTick.map((_, i) => cursor.advanceTo(startTick + i + 1).join()), byTick);
    }),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("a key that is held is logged once", () => {
  const log = new InputLog(0);
  for (let tick = 1; tick <= 600; tick++) log.record(tick, [0, 8]);
  assert.deepEqual([...log.bytesFrom(0)], [0b000001_00, 0b1_0001000]);
});

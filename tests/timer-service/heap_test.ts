import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TimerHeap } from "../../timer-service/heap.ts";

function popped(heap: TimerHeap, nowMs: number) {
  const fired = [];
  heap.popDue(nowMs, (handle, at) => fired.push({ at, handle }));
  return fired;
}

Deno.test("the heap agrees with a sorted list", async () => {
  const action = fc.oneof(
    { weight: 12, arbitrary: fc.record({ push: fc.nat(40) }) },
    { weight: 4, arbitrary: fc.record({ remove: fc.nat() }) },
    { weight: 1, arbitrary: fc.record({ pop: fc.nat(20) }) },
  );
  await fc.assert(
    fc.property(fc.array(action, { maxLength: 400, size: "max" }), (actions) => {
      const heap = new TimerHeap();
      const list = [];
      for (const { push, remove, pop } of [...actions, { pop: Infinity }]) {
        if (push !== undefined) {
          list.push({ at: push / 4, handle: heap.push(push / 4) });
          list.sort((a, b) => a.at - b.at);
        } else if (pop !== undefined) {
          const due = list.splice(0, list.filter(({ at }) => at <= pop / 4).length);
          assert.deepEqual(popped(heap, pop / 4), due);
        } else if (list.length > 0) {
          heap.remove(list.splice(remove % list.length, 1)[0].handle);
        }
        assert.equal(heap.size, list.length);
        assert.equal(heap.nextFireAtMs, list[0]?.at ?? Infinity);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("handles and the order of arrival survive the heap's growth", () => {
  const heap = new TimerHeap();
  const all = Array.from({ length: 10_000 }, (_, i) => ({ at: i % 7, handle: heap.push(i % 7) }));
  all.forEach(({ handle }, i) => i % 3 === 0 && heap.remove(handle));
  const kept = all.filter((_, i) => i % 3 !== 0).sort((a, b) => a.at - b.at);
  assert.deepEqual(popped(heap, 7), kept);
});

Deno.test("removing a handle that is not pending changes nothing", () => {
  const heap = new TimerHeap();
  heap.remove(0);
  const removed = heap.push(1), handle = heap.push(2);
  for (const stale of [removed, removed, 500, 5_000, -1]) heap.remove(stale);
  assert.deepEqual(popped(heap, 2), [{ at: 2, handle }]);
});

Deno.test("a callback may schedule and cancel", () => {
  const heap = new TimerHeap();
  heap.push(1);
  const doomed = heap.push(2);
  const fired = [];
  heap.popDue(5, (_, at) => {
    fired.push(at);
    if (at !== 1) return;
    heap.remove(doomed);
    heap.push(3);
    heap.push(9);
  });
  assert.deepEqual(fired, [1, 3]);
  assert.equal(heap.nextFireAtMs, 9);
});

Deno.test("a fire time that is not a number is refused", () => {
  assert.throws(() => new TimerHeap().push(NaN), /fire time/);
});

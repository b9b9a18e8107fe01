import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TimerHeap } from "../../timer-service/heap.ts";

function popped(heap: TimerHeap, nowMs: number) {
  const fired: number[][] = [];
  heap.popDue(nowMs, (owner, id, fireAtMs) => fired.push([owner, id, fireAtMs]));
  return fired;
}

Deno.test("the heap agrees with a sorted list", () => {
  const push = fc.record({ push: fc.nat(40), owner: fc.integer({ min: 0, max: 0xffff_ffff }) });
  const action = fc.oneof(
    { weight: 12, arbitrary: push },
    { weight: 4, arbitrary: fc.record({ remove: fc.nat() }) },
    { weight: 1, arbitrary: fc.record({ pop: fc.nat(20) }) },
  );
  fc.assert(
    fc.property(fc.array(action, { maxLength: 400, size: "max" }), (actions) => {
      const heap = new TimerHeap();
      let list = [];
      for (const [id, { push, owner, remove, pop }] of [...actions, { pop: Infinity }].entries()) {
        if (push !== undefined) {
          list.push({ at: push / 4, owner, id, handle: heap.push(push / 4, owner, id) });
          list.sort((a, b) => a.at - b.at || a.id - b.id);
        } else if (pop !== undefined) {
          const due = list.filter(({ at }) => at <= pop / 4);
          list = list.slice(due.length);
          assert.deepEqual(popped(heap, pop / 4), due.map(({ owner, id, at }) => [owner, id, at]));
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
  const ids = Array.from({ length: 10_000 }, (_, id) => id);
  const handles = ids.map((id) => heap.push(id % 7, 0, id));
  for (const id of ids) if (id % 3 === 0) heap.remove(handles[id]);
  const kept = ids.filter((id) => id % 3 !== 0).sort((a, b) => a % 7 - b % 7);
  assert.deepEqual(popped(heap, 7).map(([, id]) => id), kept);
});

Deno.test("removing a handle that is not pending changes nothing", () => {
  const heap = new TimerHeap();
  heap.remove(0);
  const handle = heap.push(1, 0, 1);
  heap.push(2, 0, 2);
  for (const stale of [handle, handle, 500, 5_000, -1]) heap.remove(stale);
  assert.deepEqual(popped(heap, 2), [[0, 2, 2]]);
});

Deno.test("a callback may schedule and cancel", () => {
  const heap = new TimerHeap();
  heap.push(1, 0, 1);
  const doomed = heap.push(2, 0, 2);
  const fired = [];
  heap.popDue(5, (_, id) => {
    fired.push(id);
    if (id !== 1) return;
    heap.remove(doomed);
    heap.push(3, 0, 3);
    heap.push(9, 0, 4);
  });
  assert.deepEqual(fired, [1, 3]);
  assert.equal(heap.nextFireAtMs, 9);
});

Deno.test("a fire time that is not a number is refused", () => {
  assert.throws(() => new TimerHeap().push(NaN, 0, 0), /fire time/);
});

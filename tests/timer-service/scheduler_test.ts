import assert from "node:assert/strict";
import { mix } from "../../room-service/game/mod.ts";
import { Scheduler } from "../../timer-service/scheduler.ts";
import { FakeClock } from "../support/fake_clock.ts";

function setUp() {
  const clock = new FakeClock(), lateness = [];
  const scheduler = new Scheduler(clock, (lateMs) => lateness.push(lateMs));
  function owner() {
    const batches = [];
    return { batches, id: scheduler.addOwner((ids) => batches.push([clock.now(), ids])) };
  }
  return { clock, scheduler, lateness, owner };
}

Deno.test("timers fire on time, from one native timer, in one batch for each owner", () => {
  const { clock, scheduler, owner } = setUp();
  const ann = owner(), bob = owner();
  scheduler.schedule(ann.id, 9, 100);
  scheduler.schedule(bob.id, 9, 100);
  scheduler.schedule(ann.id, 0xffff_ffff, 100);
  scheduler.schedule(ann.id, 0, 40);
  assert.equal(clock.pending, 1);
  clock.advance(1_000);
  assert.deepEqual(ann.batches, [[40, [0]], [100, [9, 0xffff_ffff]]]);
  assert.deepEqual(bob.batches, [[100, [9]]]);
  assert.equal(clock.pending, 0);
});

Deno.test("after a stall all that is due fires at once, in order, and counts as late", () => {
  const { clock, scheduler, lateness, owner } = setUp();
  const { id, batches } = owner();
  for (const delayMs of [30, 10, 20, 900]) scheduler.schedule(id, delayMs, delayMs);
  clock.stall(500);
  clock.advance(0);
  assert.deepEqual(batches, [[500, [10, 20, 30]]]);
  assert.deepEqual(lateness, [490, 480, 470]);
});

Deno.test("a delay longer than a native timer can wait is kept", () => {
  const { clock, scheduler, owner } = setUp();
  const { id, batches } = owner();
  scheduler.schedule(id, 1, 0xffff_ffff);
  clock.advance(2 ** 32);
  assert.deepEqual(batches, [[0xffff_ffff, [1]]]);
});

Deno.test("the last owner leaves no timer behind", () => {
  const { clock, scheduler, owner } = setUp();
  const { id } = owner();
  scheduler.schedule(id, 1, 50);
  scheduler.removeOwner(id);
  assert.deepEqual([scheduler.size, clock.pending], [0, 0]);
});

Deno.test("thousands of timers that are moved, cancelled and abandoned agree with a Map", () => {
  const { clock, scheduler, owner } = setUp();
  const newOwner = () => ({ ...owner(), pending: new Map() });
  const owners = Array.from({ length: 3 }, newOwner);
  let draws = 0, most = 0;
  const draw = (below) => mix(7, draws++) % below;

  function pass(ms) {
    clock.advance(ms);
    for (const { batches, pending } of owners) {
      const due = [...pending].filter(([, at]) => at <= clock.now()).sort((a, b) => a[1] - b[1]);
      const fired = batches.splice(0).flatMap(([at, ids]) => ids.map((id) => [id, at]));
      assert.deepEqual(fired, due);
      for (const [id] of due) pending.delete(id);
    }
    assert.equal(scheduler.size, owners.reduce((sum, { pending }) => sum + pending.size, 0));
    most = Math.max(most, scheduler.size);
  }

  for (let round = 1; round <= 60; round++) {
    for (let i = 0; i < 500; i++) {
      const { id: owner, pending } = owners[draw(3)];
      const id = draw(4_000) * 1_000_003, delayMs = draw(3_000);
      pending.delete(id);
      if (draw(5) === 0) scheduler.cancel(owner, id);
      else {
        scheduler.schedule(owner, id, delayMs);
        pending.set(id, clock.now() + delayMs);
      }
    }
    if (round % 25 === 0) scheduler.removeOwner(owners.splice(1, 1, newOwner())[0].id);
    pass(50);
  }
  pass(3_000);
  assert.equal(scheduler.size, 0);
  assert.ok(most > 4_096, "the tables grew several times");
});

/** Seeded storms of overlapping faults on a fake clock. One seed reproduces a storm's faults. */

import assert from "node:assert/strict";
import { sleep } from "../../../protocol/mod.ts";
import { mix } from "../../../room-service/game/mod.ts";
import { readReplay, rerun } from "../../../room-service/replays/mod.ts";
import { Contest, CONTEST_ROOM } from "../../support/contest.ts";
import { World } from "../../support/world.ts";
import { loads } from "./scenes.ts";

// For a longer hunt, or to run one storm again.
const SEEDS = Number(Deno.env.get("STORM_SEEDS") ?? 6);
const FIRST_SEED = Number(Deno.env.get("STORM_FIRST_SEED") ?? 1);
const MATCHES = 4;
const FAULTS = 14;

type Draw = (below: number) => number;

async function strike(world: World, draw: Draw, busy: Set<unknown>): Promise<void> {
  const pool = [...world.processes, ...world.roomServices, world.store];
  const victim = pool[draw(pool.length)], kind = draw(4), lastsMs = draw(4_000);
  if (busy.has(victim)) return;
  busy.add(victim);
  if (victim === world.store) {
    world.store.down = true;
    await world.run(lastsMs);
    world.store.down = false;
  } else if (kind === 0) {
    victim.stall();
    await world.run(lastsMs);
    victim.resume();
  } else if (kind === 1) victim.cutLinks();
  else {
    if (kind === 2) victim.kill();
    else await victim.drain();
    await world.run(lastsMs);
    await victim.start();
  }
  busy.delete(victim);
}

/** Each call takes a while, and now and then one is carried out and reported as failed. */
function unsteadyStore(world: World, draw: Draw): void {
  world.storeTap = async (_call, proceed) => {
    await sleep(world.clock, draw(10));
    const answer = await proceed();
    await sleep(world.clock, draw(10));
    if (draw(40) === 0) throw new Error("no answer");
    return answer;
  };
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
  Deno.test(`storm ${seed}: every match ends once, with its players, and nothing is left`, async () => {
    await using world = await World.start({ gateways: 2, roomServices: 3, timerServices: 2 });
    const drawing = (stream: number, count = 0): Draw => (below) =>
      mix(seed * 2 + stream, count++) % below;
    const draw = drawing(0);
    const contests: Contest[] = [];
    while (contests.length < MATCHES) {
      const roomId = await world.operator.createRoom(CONTEST_ROOM);
      contests.push(await new Contest(world, roomId, seed * MATCHES + contests.length).begin());
    }
    await world.run(2_000);

    const steady = world.storeTap;
    unsteadyStore(world, drawing(1));
    const busy = new Set(), strikes = [];
    while (strikes.length < FAULTS) {
      strikes.push(strike(world, draw, busy));
      await world.run(draw(1_500));
    }
    await Promise.all(strikes);
    world.storeTap = steady;
    await world.run(3_000);

    assert.equal((await loads(world)).reduce((sum, rooms) => sum + rooms), MATCHES);
    for (const contest of contests) contest.stopRematches();
    await world.until("the matches to end", () => contests.every(({ isOver }) => isOver), 60_000);
    const { matches } = await world.operator.matches(0, 99);
    assert.deepEqual(contests.flatMap((contest) => contest.losses(matches)), []);
    assert.ok(matches.length >= MATCHES);
    for (const { id } of matches) rerun(readReplay(await world.operator.replay(id)));

    for (const contest of contests) contest.leave();
    await world.run(2_000);
    assert.deepEqual([await loads(world), await world.store.listings()], [[0, 0, 0], []]);
    for (const timers of world.timerServices) {
      assert.equal(await timers.metric("poptide_timers"), 0);
    }
  });
}

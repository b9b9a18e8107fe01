import assert from "node:assert/strict";
import { readReplay, rerun } from "../../room-service/replays/mod.ts";
import { duelRoom, lightFuse, seeAnnWin } from "../support/duel.ts";
import { Stack } from "../support/stack.ts";

Deno.test("three processes play over TCP", async ({ step }) => {
  await using stack = await Stack.start();
  const duelIn = async (request) => {
    const { id } = await stack.admin("POST", "/rooms", request);
    return lightFuse(id, await stack.player("Ann"), await stack.player("Bob"));
  };

  await step("the placer moves while the fuse burns, and it bursts 168 ticks on", async () => {
    const duel = await duelIn(duelRoom());
    const matchId = await seeAnnWin(duel);
    const { bob, placed } = duel;
    const [burst] = bob.all("BalloonBurst"), { startTick } = bob.last("Keyframe");
    assert.equal(burst.tick - placed.tick, 168);
    const walk = bob.all("Motion").filter(({ poses }) => poses[0].moving && poses[0].y < 1_350);
    assert.ok(walk.length > 10);
    for (const { playTick, poses } of walk) {
      assert.equal(poses[0].y, 150 + 20 * (startTick + playTick - placed.tick + 1));
    }

    const { standings } = await stack.admin("GET", `/matches/${matchId}`);
    assert.equal(standings[0].name, "Ann");
    const file = await fetch(`${stack.adminUrl}/matches/${matchId}/replay`);
    assert.deepEqual(rerun(readReplay(await file.text())).outcome, { winner: 0 });
  });

  await step("with the timer service killed, the burst waits for its return", async () => {
    const duel = await duelIn(duelRoom({ fuseTicks: 240 }));
    const [timers] = stack.timerServices;
    await timers.kill();
    const paused = await duel.ann.next("Paused", ({ tick }) => tick > duel.placed.tick);
    assert.deepEqual([paused.pause, paused.tick], ["timers", duel.placed.tick + 239]);
    const { tick, balloons } = await stack.admin("GET", `/rooms/${duel.roomId}`);
    assert.deepEqual([tick, balloons.length], [paused.tick, 1]);
    assert.equal(await stack.roomServices[0].isReady(), false);
    assert.deepEqual(duel.ann.all("BalloonBurst"), []);
    await timers.start();
    await seeAnnWin(duel);
  });
});

import assert from "node:assert/strict";
import { sleep } from "../../../protocol/mod.ts";
import { World } from "../../support/world.ts";
import { createRooms, loads } from "./scenes.ts";

const CREATE = {
  type: "CreateRoom",
  name: "",
  password: "",
  map: "",
  mode: "ffa",
  bots: 0,
  botLevel: "normal",
  rules: [],
} as const;

const total = async (world) => (await loads(world)).reduce((sum, rooms) => sum + rooms);

Deno.test("new rooms go to the least loaded room service", async () => {
  await using world = await World.start({ roomServices: 3 });
  await world.roomServices[2].drain();
  await createRooms(world, 6);
  assert.deepEqual(await loads(world), [3, 3, 0]);
  await world.roomServices[2].start();
  await world.untilReady();
  await createRooms(world, 3);
  assert.deepEqual(await loads(world), [3, 3, 3]);
});

Deno.test("a rush of creations stops at the cap, and the rest hear that the server is full", async () => {
  await using world = await World.start({ roomServices: 2, settings: { maxRooms: 3 } });
  const outcomes = await Promise.allSettled(
    Array.from(
      { length: 10 },
      (_, i) => world.operatorOf(world.roomServices[i % 2]).createRoom({}),
    ),
  );
  const refusals = outcomes.filter(({ reason }) => reason).map(({ reason }) => reason.reason);
  assert.deepEqual(refusals, Array(4).fill("serverFull"));
  assert.deepEqual(await loads(world), [3, 3]);

  const ann = await world.player("Ann");
  await assert.rejects(ann.request(CREATE), { reason: "serverFull", message: /full/ });
  await world.operator.closeRoom(outcomes.find(({ value }) => value).value);
  await world.run(600);
  await ann.request(CREATE);
});

Deno.test("the cap does not stand in the way of a takeover", async () => {
  await using world = await World.start({ roomServices: 2, settings: { maxRooms: 2 } });
  await createRooms(world, 4);
  world.roomServices[0].kill();
  await world.run(3_000);
  assert.deepEqual(await loads(world), [0, 4]);
});

Deno.test("a room can be made right after a peer has died", async () => {
  await using world = await World.start({ roomServices: 2 });
  world.roomServices[1].kill();
  await createRooms(world, 3);
  assert.deepEqual(await loads(world), [3, 0]);
});

Deno.test("any room service lists, inspects and closes every room", async () => {
  await using world = await World.start({ roomServices: 2 });
  const ids = await createRooms(world, 4);
  const [first, second] = world.roomServices.map((service) => world.operatorOf(service));
  for (const operator of [first, second]) {
    assert.deepEqual((await operator.rooms()).map(({ id }) => id), ids.toSorted());
    for (const id of ids) assert.equal((await operator.inspectRoom(id)).id, id);
  }
  for (const id of ids) await second.closeRoom(id);
  assert.deepEqual([await first.rooms(), await second.rooms()], [[], []]);
  await assert.rejects(first.inspectRoom(ids[0]), { reason: "notFound" });
});

Deno.test("retried creation: one key makes one room, whichever services are asked", async () => {
  await using world = await World.start({ roomServices: 2 });
  const ask = (i) => world.operatorOf(world.roomServices[i % 2]).createRoom({}, "key");
  const ids = [...await Promise.all([0, 1, 2, 3].map(ask)), await ask(0), await ask(1)];
  assert.equal(new Set(ids).size, 1);
  assert.equal(await total(world), 1);
});

const MISHAPS = {
  "stalls before the write": async (world, proceed) => {
    await sleep(world.clock, 3_000);
    return proceed();
  },
  "stalls after the write": (world, proceed) => proceed().finally(() => sleep(world.clock, 3_000)),
  "is written but reported as failed": async (_world, proceed) => {
    await proceed();
    throw new Error("no answer");
  },
  "is written by a service that then dies": async (world, proceed, from) => {
    await proceed();
    world.listenerAt(from).kill();
  },
};

for (const [mishap, intercept] of Object.entries(MISHAPS)) {
  Deno.test(`retried creation: a player's room that ${mishap} is made once`, async () => {
    await using world = await World.start({ roomServices: 2 });
    let creations = 0;
    world.storeTap = ({ method, from }, proceed) =>
      method === "create" && creations++ === 0 ? intercept(world, proceed, from) : proceed();
    const ann = await world.player("Ann");
    await ann.request(CREATE);
    await world.run(5_000);
    assert.ok(creations > 0);
    assert.deepEqual((await world.store.listings()).map(({ id }) => id), [
      ann.last("Joined").roomId,
    ]);
    assert.equal(await total(world), 1);
    assert.deepEqual(ann.all("Left"), []);
  });
}

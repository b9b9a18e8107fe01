import assert from "node:assert/strict";
import { LIMITS } from "../../../protocol/mod.ts";
import { BUILT_IN_MAPS } from "../../../room-service/maps/mod.ts";
import type { Player } from "../../support/player.ts";
import { World } from "../../support/world.ts";
import { arrive, crowd, host, ready, refused, seatsSeenBy, untilPlaying, watch } from "./lobby.ts";

/** Lists and counts may be this old. */
const STALE_MS = 2_000;

async function listRooms(player: Player, page = 0) {
  await player.request({ type: "ListRooms", page });
  return player.last("Rooms")!;
}

const heardBy = (player: Player) =>
  player.all("Chat").map((m) => `${m.scope} ${m.name}: ${m.text}`);

Deno.test("a channel holds its own rooms, and the list of channels counts rooms and players", async () => {
  await using world = await World.start({ settings: { channels: ["North", "South"] } });
  const [ann, bob, cy] = await arrive(world, "Ann", "Bob", "Cy");
  await bob.request({ type: "EnterChannel", channel: "south" });
  await refused(cy.request({ type: "EnterChannel", channel: "West" }), "notFound");
  const roomId = await host(bob, { name: "Bob's" });
  await world.run(STALE_MS);

  await ann.request({ type: "ListChannels" });
  assert.deepEqual(ann.last("Channels")!.channels, [
    { name: "North", rooms: 0, players: 2 },
    { name: "South", rooms: 1, players: 1 },
  ]);
  assert.deepEqual((await listRooms(ann)).rooms, []);
  await ann.request({ type: "EnterChannel", channel: "South" });
  assert.deepEqual((await listRooms(ann)).rooms.map(({ name }) => name), ["Bob's"]);
  assert.equal(await cy.join(roomId), 1, "a code works from any channel");
});

Deno.test("rooms are listed in pages, each once, with those that can be joined first", async () => {
  await using world = await World.start();
  const running = await world.operator.createRoom({ bots: 2 });
  await world.operator.startRoom(running);
  const locked = await world.operator.createRoom({ password: "kelp" });
  const open = [];
  while (open.length < LIMITS.roomsPerPage + 3) open.push(await world.operator.createRoom({}));
  await world.run(STALE_MS);

  const ann = await world.player("Ann");
  const pages = [await listRooms(ann, 0), await listRooms(ann, 1), await listRooms(ann, 2)];
  assert.deepEqual(pages.map(({ pages, rooms }) => [pages, rooms.length]), [[2, 20], [2, 5], [
    2,
    0,
  ]]);
  const ids = pages.flatMap(({ rooms }) => rooms.map(({ id }) => id));
  assert.deepEqual(ids.slice(0, -2).sort(), open.sort());
  assert.deepEqual(ids.slice(-2), [locked, running]);
});

Deno.test("the lobby lists every map with its text", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  await ann.request({ type: "ListMaps" });
  assert.deepEqual(
    ann.all("MapInfo").map(({ name, tiles }) => [name, tiles]),
    BUILT_IN_MAPS.map(({ name, rows }) => [name, rows.join("")]),
  );
});

Deno.test("a room has a name and a short code, which is read in any case", async () => {
  await using world = await World.start();
  const [ann, bob] = await arrive(world, "Ann", "Bob");
  const roomId = await host(ann, { name: " 물풍선 <b>🎈 ", map: "Reef", mode: "teams" });
  assert.match(roomId, /^[2-9A-HJKMNP-Z]{6}$/);
  await refused(bob.join("000000"), "notFound");
  await bob.join(` ${roomId.toLowerCase()} `);
  const { id, name, map, mode, hostSeat } = bob.last("RoomInfo")!;
  assert.deepEqual([id, name, map, mode, hostSeat], [roomId, "물풍선 <b>🎈", "reef", "teams", 0]);
});

Deno.test("a room that cannot be made is refused with the cause, and none is left", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  await refused(host(ann, { map: "moon" }), "badSetting", /no map named "moon".*courtyard/);
  await refused(host(ann, { rules: { fuseTicks: 0 } }), "badSetting", /fuseTicks must be/);
  await refused(host(ann, { bots: 3, rules: { maxPlayers: 2 } }), "badSetting", /3 bots/);
  await refused(host(ann, { name: "two\nlines" }), "badText");
  await refused(host(ann, { name: "n".repeat(LIMITS.roomNameChars + 1) }), "badText");
  assert.deepEqual(await world.operator.rooms(), []);
});

Deno.test("a password keeps out players and spectators, but not a player who resumes", async () => {
  await using world = await World.start();
  const [ann, bob, cy] = await arrive(world, "Ann", "Bob", "Cy");
  const roomId = await host(ann, { password: "비밀 word" });
  await refused(bob.join(roomId), "wrongPassword", /needs a password/);
  await refused(bob.join(roomId, "비밀 Word"), "wrongPassword", /is wrong/);
  await refused(watch(cy, roomId), "wrongPassword");
  await bob.join(roomId, "비밀 word".normalize("NFD"));
  await watch(cy, roomId, "비밀 word");
  assert.equal(cy.last("RoomInfo")!.locked, true);

  bob.close();
  const again = await world.player("", { token: bob.token });
  assert.equal((await again.next("Joined")).seat, 1);
});

Deno.test("quick play seats strangers together, and bots fill the room after the wait", async () => {
  await using world = await World.start({ settings: { quickPlayMs: 2_000 } });
  const [ann, bob, cy] = await arrive(world, "Ann", "Bob", "Cy");
  await ann.request({ type: "QuickPlay" });
  await world.run(1_000);
  await bob.request({ type: "QuickPlay" });
  await world.run(800);
  assert.deepEqual(seatsSeenBy(ann), ["0 Ann", "1 Bob"]);

  await world.run(400);
  const { phase, players } = ann.last("Keyframe")!;
  assert.deepEqual([phase, players.length], ["countdown", 8]);
  await cy.request({ type: "QuickPlay" });
  assert.deepEqual(seatsSeenBy(cy), ["0 Cy"]);
  await untilPlaying(ann);
  await ann.next("BalloonPlaced", ({ seat }) => seat >= 2);
});

Deno.test("a rush of quick players fills rooms, and a full one starts at once", async () => {
  await using world = await World.start({ gateways: 2, roomServices: 2 });
  const players = await Promise.all(
    Array.from({ length: 20 }, (_, n) => world.player(`Guest ${n}`, { gateway: n % 2 })),
  );
  await Promise.all(players.map((player) => player.request({ type: "QuickPlay" })));
  await world.run(100);
  const rooms = Map.groupBy(players, (player) => player.last("Joined")!.roomId);
  assert.deepEqual(
    [...rooms.values()].map((all) => `${all.length} ${all[0].last("Keyframe")!.phase}`).sort(),
    ["4 waiting", "8 countdown", "8 countdown"],
  );
});

Deno.test("quick play finds a new room when the last one's player has left it", async () => {
  await using world = await World.start();
  const [ann, bob] = await arrive(world, "Ann", "Bob");
  await ann.request({ type: "QuickPlay" });
  await ann.request({ type: "LeaveRoom" });
  await bob.request({ type: "QuickPlay" });
  await untilPlaying(bob);
  assert.equal((await world.operator.rooms()).length, 1);
});

Deno.test("a quick player can ask for a rematch against the same bots", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  await ann.request({ type: "QuickPlay" });
  await ann.next("Results", undefined, 200_000);
  await ready(ann);
  ann.skip();
  await untilPlaying(ann);
  assert.equal(ann.last("Keyframe")!.players.length, 8);
});

Deno.test("chat reaches the sender's channel or room, spectators too, and nobody else", async () => {
  await using world = await World.start({ gateways: 2 });
  const [ann, bob, cy] = await arrive(world, "Ann", "Bob", "Cy");
  const dee = await world.player("Dee", { gateway: 1 });
  await cy.request({ type: "EnterChannel", channel: "Harbour" });
  await dee.request({ type: "Say", scope: "channel", text: "안녕 <i>👋" });
  await refused(dee.request({ type: "Say", scope: "room", text: "hm" }), "outOfPlace");
  await watch(bob, await host(ann));
  await ann.request({ type: "Say", scope: "room", text: " こんにちは " });
  await bob.request({ type: "Say", scope: "room", text: "watching" });
  await world.run(100);

  const inRoom = ["channel Dee: 안녕 <i>👋", "room Ann: こんにちは", "room Bob: watching"];
  assert.deepEqual([ann, bob, cy, dee].map(heardBy), [inRoom, inRoom, [], inRoom.slice(0, 1)]);
});

Deno.test("a chat line that is empty, too long or not one line is refused", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  await host(ann);
  for (const scope of ["channel", "room"] as const) {
    for (const text of ["  ", "a".repeat(LIMITS.chatChars + 1), "a\nb", "\x1b[2J"]) {
      await refused(ann.request({ type: "Say", scope, text }), "badText");
    }
    await world.run(5_000);
  }
  assert.deepEqual(heardBy(ann), []);
});

Deno.test("chat is limited to a burst and then a line a second, for each player", async () => {
  await using world = await World.start();
  const [ann, bob] = await crowd(world, 2);
  await host(ann, {}, bob);
  const say = (player: Player, scope: "room" | "channel" = "room") =>
    player.request({ type: "Say", scope, text: "hi" });
  for (let n = 0; n < LIMITS.chatBurst; n++) await say(ann);
  await refused(say(ann), "rateLimited");
  await refused(say(ann, "channel"), "rateLimited");
  await say(bob);
  await world.run(1_000);
  await say(ann);
  await refused(say(ann), "rateLimited");
  assert.equal(heardBy(bob).length, LIMITS.chatBurst + 2);
});

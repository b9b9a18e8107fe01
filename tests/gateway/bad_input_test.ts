import { deepEqual, equal, match, ok } from "node:assert/strict";
import { clientMessages, INPUT, LIMITS } from "../../protocol/mod.ts";
import { World } from "../support/world.ts";
import { answersPing, closedWith, errorsOf, frame, refused } from "./support/expect.ts";
import { seatsOf, startMatch } from "./support/rooms.ts";

const hello = { type: "Hello", version: 1, name: "Ann", token: "" } as const;

Deno.test("before the Welcome, bad input is named and closes that connection alone", async () => {
  await using world = await World.start();
  const bystander = await world.player("Bo");
  const cases = [
    [frame(2, 0, 2, 0xff), "wrongVersion", /version 2.*version 1/],
    [frame(2, 0, 1, 0, 9, 65), "malformed", /Hello\.name is cut short/],
    [frame(2, 0, 1, 0, 1, 0xff, 0, 0), "malformed", /not UTF-8/],
    [frame(), "malformed", /empty/],
    [frame(200), "unknownMessage", /200/],
    [clientMessages.encode({ type: "QuickPlay" }), "outOfPlace", /QuickPlay came before Hello/],
    [new TextEncoder().encode("GET / HTTP/1.1\r\n\r\n"), "oversized", /4096/],
    [clientMessages.encode({ ...hello, name: " " }), "badText", /empty/],
    [clientMessages.encode({ ...hello, name: "a\nb" }), "badText", /control/],
    [clientMessages.encode({ ...hello, name: "n".repeat(LIMITS.nameChars + 1) }), "badText", /32/],
  ] as const;
  for (const [bytes, reason, message] of cases) {
    const client = world.connect();
    client.stream.write(bytes);
    await closedWith(client, reason, message);
    equal(client.messages.length, 1);
  }
  await answersPing(bystander);
  equal(await world.gateways[0].metric("poptide_rejections_total", { reason: "badText" }), 3);
  equal(await world.gateways[0].metric("poptide_connections"), 1);
});

Deno.test("after the Welcome, a bad message in a sound frame is named and play goes on", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  const cases = [
    [frame(1, 0, 0), "malformed", /PlayerSync\.sequenceId/],
    [frame(200, 1, 2, 3), "unknownMessage", /200/],
    [frame(3, 0, 0), "unknownMessage", /3/],
    [clientMessages.encode(hello), "outOfPlace", /second time/],
    [frame(1, 0, 0, 0, 1, 0, 0, 0, 0, 1), "outOfPlace", /no seat/],
    [
      clientMessages.encode({ type: "Inputs", firstIndex: 0, inputs: [] }),
      "outOfPlace",
      /OpenDatagrams/,
    ],
  ] as const;
  for (const [bytes, reason, message] of cases) {
    ann.stream.write(bytes);
    match((await ann.next("Error")).message, message);
    equal(errorsOf(ann).at(-1), reason);
  }
  deepEqual(ann.all("Answered"), []);
  await answersPing(ann);
});

Deno.test("a request that does not decode is answered in its turn", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  const list = clientMessages.encode({ type: "ListChannels" });
  ann.stream.write(Uint8Array.of(...list, ...frame(19, 9, 0), ...list));
  await world.until("three answers", () => ann.all("Answered").length === 3);
  deepEqual(ann.all("Answered").map(({ request, ok }) => [request, ok]), [[10, true], [19, false], [
    10,
    true,
  ]]);
  match(ann.last("Error")!.message, /SetTeam\.seat is 9/);
});

Deno.test("requests that need a room, or need none, are out of place otherwise", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann"), sue = await world.player("Sue");
  await refused(ann.request({ type: "LeaveRoom" }), "outOfPlace");
  await refused(ann.request({ type: "Say", scope: "room", text: "hi" }), "outOfPlace");
  await refused(ann.join("NOROOM"), "notFound");
  await refused(ann.join(""), "notFound");
  const roomId = await world.operator.createRoom({});
  await ann.join(` ${roomId.toLowerCase()} `);
  await refused(ann.join(await world.operator.createRoom({})), "outOfPlace");
  await refused(ann.request({ type: "QuickPlay" }), "outOfPlace");
  await sue.request({ type: "JoinRoom", roomId, spectate: true });
  sue.press(INPUT.up);
  await sue.next("Error");
  deepEqual(errorsOf(sue), ["outOfPlace"]);
});

Deno.test("the largest frame is read, and one byte more is refused from its length alone", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  ann.stream.write(frame(5, 0, 0, 0, 7, ...new Uint8Array(LIMITS.clientFrameBytes - 5)));
  equal((await ann.next("Pong")).nonce, 7);
  ann.stream.write(Uint8Array.of(0x10, 0x01));
  await closedWith(ann, "oversized", /4097/);
});

Deno.test("messages sent a byte at a time do the same as whole ones", async () => {
  await using world = await World.start();
  const roomId = await world.operator.createRoom({}), ann = world.connect();
  const bytes = clientMessages.encode(hello, { type: "JoinRoom", roomId }, {
    type: "Say",
    scope: "room",
    text: "물풍선",
  });
  for (const byte of bytes) {
    ann.stream.write(Uint8Array.of(byte));
    await world.run(1);
  }
  equal((await ann.next("Chat")).text, "물풍선");
  deepEqual(errorsOf(ann), []);
});

Deno.test("thirty frames in one write are all handled, in order", async () => {
  await using world = await World.start();
  const ann = world.connect(), pages = Array.from({ length: 29 }, (_, page) => page);
  ann.send(hello, ...pages.map((page) => ({ type: "ListRooms", page } as const)));
  await world.until("every answer", () => ann.all("Answered").length === pages.length);
  deepEqual(ann.messages.map(({ type }) => type), [
    "Welcome",
    ...pages.flatMap(() => ["Rooms", "Answered"]),
  ]);
});

Deno.test("input sent right behind a resuming Hello reaches the seat", async () => {
  await using world = await World.start();
  const ann = await world.player("Ann"),
    roomId = await startMatch(world, ann, await world.player("Bo"));
  ann.close();
  const again = world.connect();
  again.send(
    { ...hello, token: ann.token },
    { type: "Ping", nonce: 1 },
    { type: "PlayerSync", sequenceId: 1, posX: 0, posY: 0, inputBits: INPUT.right },
  );
  await world.run(500);
  deepEqual([again.messages[0].type, errorsOf(again), again.all("Pong").length], [
    "Welcome",
    [],
    1,
  ]);
  ok((await seatsOf(world, roomId))[0].x > 150);
});

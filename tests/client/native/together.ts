import { deepEqual, equal } from "node:assert/strict";
import { join } from "node:path";
import { Client } from "../../../client/mod.ts";
import { seeded } from "../../support/network.ts";
import { Stack } from "../../support/stack.ts";
import { buildC, C_FOLDER, run } from "./compilers.ts";
import { Puppet } from "./puppet.ts";
import { Relay } from "./relay.ts";

const NAMES = ["씨샵 🎈", "타입 🦕", "씨 💧"];
/** The C example walks in circles, so blocks keep its balloons away from the others. */
const MAP = ["1....xxxx...", ".....xxxx.3.", ".....xxxx...", ".....xxxx...", "..2..xxxx..."];

/** A C#, a TypeScript and a C client play one match, while the first one's network misbehaves. */
export async function playTogether(harness: string[], cc: string, context: Deno.TestContext) {
  const example = await buildC(cc, join(C_FOLDER, "example.c"), "example");
  await using stack = await Stack.start();
  await using relay = await Relay.start(stack.tcpPorts[0]);
  await using sharp = new Puppet(harness, relay.url, NAMES[0]);
  const script = new Client(`${stack.httpUrls[0].replace("http", "ws")}/ws`, {
    name: NAMES[1],
    datagrams: false,
  });
  using _closing = { [Symbol.dispose]: () => script.close() };
  const { until } = stack;
  const { id } = await stack.admin("POST", "/rooms", {
    map: MAP,
    rules: { countdownSeconds: 0, bubbleTicks: 6, dropPercent: 0, startBalloons: 3 },
  });
  const placed: { seat: number; id: number }[] = [];
  script.on("BalloonPlaced", ({ seat, id }) => placed.push({ seat, id }));
  const placedBy = (seat: number) => placed.filter((balloon) => balloon.seat === seat).length;
  const seated = async () => (await stack.admin("GET", `/rooms/${id}`)).players;
  const onPath = (path: string) =>
    until(
      path,
      async () => await sharp.call("get_Path") === path && (await seated())[0].transport === path,
    );

  /** The server, the other client and the C# prediction must all end up at (x, y). */
  async function walk(direction: string, x: number, y: number) {
    await sharp.call("Steer", direction);
    await until(`a walk to ${x}, ${y}`, async () => {
      const seen = [(await seated())[0], script.view()!.players[0], (await sharp.call("View")).me];
      return seen.every((player) => player.x === x && player.y === y);
    });
  }

  await sharp.call("Connect");
  await sharp.call("JoinRoom", id);
  await script.connect();
  await script.joinRoom(id);
  const printed = run([example, "127.0.0.1", String(stack.tcpPorts[0]), NAMES[2], id]);
  await Promise.race([printed, until("three players", () => script.room!.seats.length === 3)]);
  await Promise.all([sharp.call("SetReady"), script.setReady()]);
  await until("play", async () => (await sharp.call("get_Room")).phase === "playing");

  await context.step("C# plays over UDP that loses and doubles datagrams", async () => {
    const random = seeded(1);
    relay.copies = () => random() < 0.1 ? 0 : random() < 0.2 ? 2 : 1;
    await onPath("udp");
    await until("an input to go by UDP", async () => {
      await sharp.call("UseItem");
      return relay.inputsByUdp > 0;
    });
    await walk("right", 1350, 150);
  });

  await context.step("when UDP stops, its walk and its balloon go by TCP", async () => {
    await onPath("udp");
    relay.copies = () => 0;
    await walk("down", 1350, 1350);
    await onPath("tcp");
    await until("a press to count", () => sharp.call("PlaceBalloon"));
    await walk("up", 1350, 150);
    await until(
      "its burst",
      () =>
        sharp.messages("BalloonBurst").some(({ tiles }) => tiles[0].x === 4 && tiles[0].y === 4),
    );
    const seen = sharp.messages("BalloonPlaced").map(({ seat, id }) => ({ seat, id }));
    await until("both to have heard", () => placed.length >= seen.length);
    deepEqual(seen, placed.slice(0, seen.length));
    equal(placedBy(0), 1);
  });

  await context.step("UDP is taken up again when it returns", async () => {
    relay.copies = () => 1;
    await onPath("udp");
  });

  await context.step("after a cut, it resumes its seat and gets a new path", async () => {
    relay.cutStreams();
    await until("a second Joined", () => sharp.messages("Joined").length === 2);
    deepEqual(sharp.messages("Joined").map(({ seat }) => seat), [0, 0]);
    deepEqual(sharp.told("state"), ["connecting", "online", "reconnecting", "online"]);
    await onPath("udp");
    await walk("left", 150, 150);
  });

  await context.step("all three see the same result, with their names intact", async () => {
    await until("the C client's balloon", () => placedBy(2) > 0);
    // Two stand on their own balloons, so the match ends whatever has become of the third.
    const expected = await until("the results", async () => {
      script.placeBalloon();
      await sharp.call("PlaceBalloon");
      return script.room!.results;
    });
    deepEqual(expected.standings.map(({ name }) => name).sort(), NAMES.toSorted());
    deepEqual(await until("results in C#", () => sharp.messages("Results")[0]), expected);
    deepEqual(
      (await printed).match(/^rank.*/gm),
      expected.standings.map(({ rank, name }) => `rank ${rank}: ${name}`),
    );
    deepEqual(sharp.told("refused"), []);
  });
}

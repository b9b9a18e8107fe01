import assert from "node:assert/strict";
import { Client } from "../../client/mod.ts";
import { datagramsFor } from "../../client/datagrams/sockets.ts";
import { seeded } from "../support/network.ts";
import { Stack } from "../support/stack.ts";

/** Carries one client's UDP to a port on loopback, losing a share of it. */
class Relay {
  loss = 0.1;
  lost = 0;
  #socket = Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: 0 });
  #running;

  constructor(gatewayPort) {
    this.#running = this.#run({ transport: "udp", hostname: "127.0.0.1", port: gatewayPort });
  }

  get port() {
    return this.#socket.addr.port;
  }

  async #run(gateway) {
    const random = seeded(7);
    let client;
    for await (const [datagram, from] of this.#socket) {
      if (from.port !== gateway.port) client = from;
      if (random() < this.loss) this.lost++;
      else this.#socket.send(datagram, from === client ? gateway : client).catch(() => {});
    }
  }

  async [Symbol.asyncDispose]() {
    this.#socket.close();
    await this.#running;
  }
}

for (const udp of ["auto", "portable"]) {
  Deno.test(`a match goes on through a lossy UDP relay that then falls silent (${udp})`, async (t) => {
    await using stack = await Stack.start({ settings: { udp } });
    await using relay = new Relay(stack.tcpPorts[0]);
    const url = new URL(`tcp://127.0.0.1:${stack.tcpPorts[0]}`), direct = datagramsFor(url);
    const dial = (target, receive) => direct.dial({ ...target, port: relay.port }, receive);
    const ann = new Client(url, { name: "Ann", datagrams: { transport: "udp", dial } });
    const bob = new Client(url, { name: "Bob" });
    using closing = new DisposableStack();
    const placed = [ann, bob].map((client) => {
      closing.defer(() => client.close());
      const balloons = [];
      client.on("BalloonPlaced", ({ id }) => balloons.push(id));
      return balloons;
    });
    const { id } = await stack.admin("POST", "/rooms", {
      map: ["1....", ".....", ".....", ".....", "....2"],
      rules: { countdownSeconds: 0, startBalloons: 6, fuseTicks: 3_600 },
    });
    for (const client of [ann, bob]) await client.connect().then(() => client.joinRoom(id));
    await Promise.all([ann.setReady(), bob.setReady()]);
    const seat = async () => (await stack.admin("GET", `/rooms/${id}`)).players[0];

    /** Places a balloon and walks to the next corner, as Bob must see. */
    async function lap(direction, x, y) {
      const count = placed[1].length + 1;
      await stack.until("a balloon", () => ann.placeBalloon());
      ann.steer(direction);
      await stack.until("both to see the walk", () =>
        [ann, bob].every((client, i) => {
          const player = client.view().players[0];
          return player.x === x && player.y === y && placed[i].length >= count;
        }));
    }

    await t.step("with loss", async () => {
      await stack.until("play", () => ann.room.phase === "playing" && bob.room.phase === "playing");
      await stack.until(
        "UDP",
        async () => ann.path === "udp" && (await seat()).transport === "udp",
      );
      await lap("right", 1350, 150);
      await stack.until("a loss", () => relay.lost > 0);
    });
    await t.step("in silence", async () => {
      relay.loss = 1;
      await lap("down", 1350, 1350);
      await stack.until(
        "TCP",
        async () => ann.path === "tcp" && (await seat()).transport === "tcp",
      );
      const results = ann.once("Results");
      await bob.leaveRoom();
      assert.equal((await results).standings[0].name, "Ann");
      assert.deepEqual(placed, [[0, 1], [0, 1]]);
    });
  });
}

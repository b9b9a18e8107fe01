import { deepEqual, equal, ok } from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { PolledSockets } from "../../../gateway/transports/epoll.ts";
import type { ByteStream } from "../../../protocol/mod.ts";
import { realTime } from "../../support/real_time.ts";

const onLinux = { ignore: Deno.build.os !== "linux" };

/** An echo server, on which the byte 13 makes the listener throw. */
async function echoServer() {
  const faults: unknown[] = [], streams = new Set<ByteStream>();
  const polled = PolledSockets.open((error) => faults.push(error))!;
  const server = createServer((socket) => {
    const stream = polled.adopt(socket, () => {});
    ok(stream, "this Deno does not give up its sockets, so every gateway is on the slow path");
    streams.add(stream);
    stream.listen({
      data(bytes) {
        if (bytes[0] === 13) throw new Error("unlucky");
        stream.write(bytes.slice());
      },
      closed: () => streams.delete(stream),
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const dial = () =>
    connect((server.address() as AddressInfo).port, "127.0.0.1").on("error", () => {});
  return { faults, streams, dial, [Symbol.dispose]: () => void server.close() };
}

Deno.test(
  "enough sockets to be read at a pace are each answered, and all let go",
  onLinux,
  async () => {
    using server = await echoServer();
    const clients = Array.from({ length: 130 }, server.dial);
    for (let round = 0; round < 3; round++) {
      await Promise.all(clients.map(async (client, i) => {
        client.write(Uint8Array.of(round, i));
        deepEqual([...(await once(client, "data"))[0]], [round, i]);
      }));
    }
    clients.forEach((client, i) => i % 2 ? client.resetAndDestroy() : client.end());
    await realTime.until("every socket to close", () => server.streams.size === 0);
  },
);

Deno.test("a fault over one socket closes that socket alone", onLinux, async () => {
  using server = await echoServer();
  const unlucky = server.dial(), other = server.dial();
  unlucky.resume().write(Uint8Array.of(13));
  await once(unlucky, "close");
  other.write(Uint8Array.of(7));
  deepEqual([...(await once(other, "data"))[0]], [7]);
  equal(server.faults.length, 1);
  other.destroy();
});

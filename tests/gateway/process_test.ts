/** The gateway as operators run it. */

import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { connect } from "node:tls";
import { readCredentials } from "../../gateway/transports/tls.ts";
import { SocketStream } from "../../runtime/mod.ts";
import { testNeeding } from "../support/needs.ts";
import { Player } from "../support/player.ts";
import { Stack } from "../support/stack.ts";
import { World } from "../support/world.ts";
import { closedWith, refused } from "./support/expect.ts";
import { loopbackCredentials } from "./support/ports.ts";

const credentials = await loopbackCredentials();

function folder() {
  const path = Deno.makeTempDirSync();
  return {
    write(name: string, text: string): string {
      Deno.writeTextFileSync(join(path, name), text);
      return join(path, name);
    },
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

Deno.test("a gateway serves both ports over TLS, and drains on SIGTERM", async () => {
  using files = folder();
  const settings = {
    tlsCert: files.write("cert", credentials.cert),
    tlsKey: files.write("key", credentials.key),
  };
  await using stack = new Stack({ settings, roomServices: 0, timerServices: 0 });
  const [gateway] = stack.gateways;
  gateway.spawn();
  await stack.until("the ports", () => gateway.logs.some(({ message }) => message === "listening"));
  using client = Deno.createHttpClient({ caCerts: [credentials.cert] });
  const ready = await fetch(`${stack.httpUrls[0]}/readyz`, { client });
  deepEqual([ready.status, (await ready.json()).checks.roomService], [503, false]);

  const plain = stack.connect();
  plain.send({ type: "Hello", version: 1, name: "Plain", token: "" });
  await plain.untilClosed();
  equal(plain.last("Welcome"), undefined);
  const socket = connect({ host: "127.0.0.1", port: stack.tcpPorts[0], ca: credentials.cert });
  const ann = new Player(new SocketStream(socket), stack);
  await ann.hello("Ann");
  for (const transport of ["udp", "webtransport"] as const) {
    await ann.request({ type: "OpenDatagrams", transport });
  }
  deepEqual(ann.all("DatagramOffer").map(({ port }) => port), [
    stack.tcpPorts[0],
    gateway.launch.settings.httpPort,
  ]);

  equal(await gateway.drain(), 0);
  await closedWith(ann, "unavailable", /resume/);
});

Deno.test("a gateway that nobody could enter does not start", async () => {
  await using stack = new Stack({ settings: { guests: false } });
  stack.gateways[0].spawn();
  equal(await stack.gateways[0].exited, 2);
  match(JSON.stringify(stack.logs), /POPTIDE_JWT_SECRET/);
});

Deno.test("a certificate is read from any editor's file, or refused with the setting's name", async () => {
  using files = folder();
  const tlsKey = files.write("key", credentials.key);
  const tlsCert = files.write("cert", `\ufeff${credentials.cert.replaceAll("\n", "\r\n")}`);
  deepEqual(readCredentials({ tlsCert, tlsKey }), credentials);
  throws(() => readCredentials({ tlsCert, tlsKey: "" }), /needs both/);
  throws(() => readCredentials({ tlsCert: `${tlsCert}.missing`, tlsKey }), /--tls-cert/);
  throws(() => readCredentials({ tlsCert, tlsKey: tlsCert }), /--tls-key/);
  const otherKey = files.write("other", (await loopbackCredentials()).key);
  throws(() => readCredentials({ tlsCert, tlsKey: otherKey }), /is not the key of/);
});

testNeeding([["promtool"]], "the gateway's metrics pass promtool", async ([promtool]) => {
  await using world = await World.start();
  const ann = await world.player("Ann");
  await refused(ann.request({ type: "OpenDatagrams", transport: "udp" }), "unavailable");
  const input = await world.gateways[0].registry.metrics();
  ok(input.includes('poptide_rejections_total{reason="unavailable"} 1'));
  const { status, stdout, stderr } = spawnSync(promtool, ["check", "metrics"], { input });
  equal(status, 0, `${stdout}${stderr}`);
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../support/child.ts";
import { testNeeding } from "../support/needs.ts";
import { Stack } from "../support/stack.ts";

async function run(command, ...args) {
  const signal = AbortSignal.timeout(120_000);
  const { code, stdout, stderr } = await new Deno.Command(command, { args, signal }).output();
  assert.equal(code, 0, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

testNeeding(
  [["node"]],
  "the bot in docs/clients.md plays a match under Deno and Node, over TCP and WebSocket",
  async ([node]) => {
    await using stack = await Stack.start();
    const page = await Deno.readTextFile(join(ROOT, "docs/clients.md"));
    const [, source] = /### A complete bot.*?```js\r?\n(.*?)```/s.exec(page);
    const bot = join(stack.dataDir, "bot.mjs");
    await Deno.writeTextFile(bot, source.replace('"poptide"', '"./sdk.mjs"'));
    const sdk = [join(ROOT, "client/mod.ts"), "--output", join(stack.dataDir, "sdk.mjs")];
    await run(Deno.execPath(), "bundle", "--platform=browser", ...sdk);

    const tcp = `tcp://127.0.0.1:${stack.tcpPorts[0]}`;
    const ws = `${stack.httpUrls[0].replace("http", "ws")}/ws`;
    const deno = [Deno.execPath(), "run", "-A"];
    const { id } = await stack.admin("POST", "/rooms", {
      rules: { countdownSeconds: 0, roundSeconds: 3 },
    });
    // The match starts when all are ready, so this player holds it until every bot is in.
    const host = await stack.player("Host");
    await host.join(id);
    const outputs = Promise.all([
      run(node, bot, tcp, id),
      run(...deno, bot, ws, id),
      run(...deno, bot, tcp, id),
      run(...deno, "--unstable-net", bot, ws, id),
    ]);
    const seated = stack.until("every bot to be on its best path", async () => {
      const { players } = await stack.admin("GET", `/rooms/${id}`);
      const paths = players.slice(1).map(({ transport }) => transport).sort();
      return paths.join() === "udp,udp,websocket,webtransport";
    });
    await Promise.race([seated, outputs]);
    await host.request({ type: "SetReady", ready: true });

    for (const output of await outputs) assert.equal(output.match(/^\d\. Drifter/gm).length, 4);
    await host.next("BalloonPlaced");
  },
);

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** For `testNeeding`. */
export const VALKEY = ["valkey-server", "redis-server"];

export interface ValkeyServer {
  url: string;
  port: number;
  /** Kills the server. What it acknowledged is in its append-only file. */
  stop(): Promise<void>;
  /** Starts it again on the same port, with its data unless `empty`. */
  start(options?: { empty?: boolean }): Promise<void>;
  /** SIGSTOP and SIGCONT make it stall. */
  signal(signal: "SIGSTOP" | "SIGCONT"): void;
  /** Stops it and deletes its data, as `await using` does. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** Runs the server at `path` on a free loopback port, with any further `flags`. */
export async function startValkey(path: string, flags: string[] = []): Promise<ValkeyServer> {
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  probe.close();
  const dir = await Deno.makeTempDir({ prefix: "poptide-valkey-" });
  const settings = { bind: "127.0.0.1", port, dir, save: "", appendonly: "yes", appendfsync: "no" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  let child: ReturnType<typeof spawn> | undefined;
  let closed: Promise<unknown> | undefined;

  async function start({ empty = false } = {}): Promise<void> {
    await stop();
    if (empty) {
      await Deno.remove(dir, { recursive: true });
      await Deno.mkdir(dir);
    }
    child = spawn(path, [...args, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
    closed = once(child, "close");
    const said: string[] = [];
    await new Promise((resolve, reject) => {
      createInterface(child!.stdout!).on("line", (line) => {
        said.push(line);
        if (/ready to accept connections/i.test(line)) resolve(undefined);
      });
      closed!.then(() => reject(new Error(`${path} did not start:\n${said.join("\n")}`)), reject);
    });
  }

  async function stop(): Promise<void> {
    child?.kill("SIGKILL");
    child = undefined;
    await closed;
  }

  async function close(): Promise<void> {
    await stop();
    await Deno.remove(dir, { recursive: true });
  }

  addEventListener("unload", () => child?.kill("SIGKILL"));
  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    stop,
    start,
    signal: (signal) => Deno.kill(child!.pid!, signal),
    close,
    [Symbol.asyncDispose]: close,
  };
}

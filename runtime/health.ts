import process from "node:process";
import { Hono } from "hono";
import { Counter, Gauge, Registry } from "prom-client";
import type { SettingName } from "./settings/table.ts";
import { cannotListen } from "./sockets.ts";

/** Each thing that a service needs in order to be ready, and whether it has it. */
export type Checks = () => Record<string, boolean>;

export function healthRoutes(checks: Checks): Hono {
  return new Hono()
    .get("/healthz", (c) => c.json({ ok: true }))
    .get("/readyz", (c) => {
      const found = checks();
      const ready = Object.values(found).every(Boolean);
      return c.json({ ready, checks: found }, ready ? 200 : 503);
    });
}

export function metricsRoute(registry: Registry): Hono {
  return new Hono().get(
    "/metrics",
    async (c) => c.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  );
}

/** A gauge that is read only when it is scraped. */
export function liveGauge(
  registry: Registry,
  name: string,
  help: string,
  read: () => number,
): void {
  new Gauge({
    name,
    help,
    registers: [registry],
    collect() {
      this.set(read());
    },
  });
}

/** A counter over a plain running total, for paths too hot for a call into the library. */
export function liveCounter(
  registry: Registry,
  name: string,
  help: string,
  read: () => number,
): void {
  new Counter({
    name,
    help,
    registers: [registry],
    collect() {
      this.reset();
      this.inc(read());
    },
  });
}

export function processRegistry(): Registry {
  const registry = new Registry();
  liveCounter(registry, "process_cpu_seconds_total", "User and system CPU time.", () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
  liveGauge(
    registry,
    "process_resident_memory_bytes",
    "Resident memory.",
    () => Deno.memoryUsage().rss,
  );
  liveGauge(
    registry,
    "poptide_heap_used_bytes",
    "JavaScript heap in use.",
    () => Deno.memoryUsage().heapUsed,
  );
  return registry;
}

/** Serves an operators' port. `setting` is the one that names it. */
export function serveHttp(
  app: Hono,
  host: string,
  port: number,
  setting: SettingName,
): Deno.HttpServer {
  try {
    return Deno.serve({ hostname: host, port, onListen() {} }, app.fetch);
  } catch (error) {
    throw cannotListen(error, host, port, setting);
  }
}

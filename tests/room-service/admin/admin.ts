import { Registry } from "prom-client";
import { adminApp } from "../../../room-service/admin/mod.ts";
import type { Operator } from "../../../room-service/operator.ts";
import type { Log } from "../../../runtime/mod.ts";
import type { World } from "../../support/world.ts";

/** The admin port of a world's first room service. Fake time passes only while it answers. */
export function adminOf(world: World, adminToken = "", operator: Operator = world.operator) {
  const logged: unknown[] = [];
  const keep: Log["info"] = (message, details) => logged.push({ message, ...details });
  const app = adminApp({
    operator,
    settings: { adminToken },
    checks: () => world.roomServices[0].service.checks(),
    registry: new Registry(),
    log: { debug: keep, info: keep, warn: keep, error: keep },
  });

  /** A body that is not text or bytes is sent as JSON. */
  async function call(method: string, path: string, body?: unknown, headers: HeadersInit = {}) {
    const raw = typeof body === "string" || body instanceof Uint8Array ||
      body instanceof ReadableStream;
    const reply = await app.request(path, {
      method,
      headers,
      body: raw ? body as BodyInit : JSON.stringify(body),
    });
    const text = await reply.text();
    const isJson = reply.headers.get("content-type")?.startsWith("application/json");
    return { status: reply.status, headers: reply.headers, text, json: isJson && JSON.parse(text) };
  }
  return { app, call, logged };
}

/** A route as data, from which come both its checks and its entry in the OpenAPI document. */

import { Buffer } from "node:buffer";
import type { Context } from "hono";
import { z } from "zod";
import { causeOf, LIMITS } from "../../protocol/mod.ts";
import type { Operator } from "../operator.ts";
import { HttpRefusal } from "./errors.ts";

type Shape = Record<string, z.ZodType>;
type Parsed<S extends Shape> = { [K in keyof S]: z.output<S[K]> };

export interface Route<Given extends Shape = Shape, Body = unknown, Reply = unknown> {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** Its OpenAPI operationId. */
  name: string;
  summary: string;
  /** The parameters of its path, query and headers. See `placeOf`. */
  given: Given;
  body?: z.ZodType<Body>;
  status: 200 | 201 | 202 | 204;
  reply?: z.ZodType<Reply>;
  /** The reply is the text of a JSON file, to be saved under this name. */
  fileName?(given: Parsed<Given>): string;
  run(operator: Operator, given: Parsed<Given>, body: Body): Promise<Reply>;
}

export function route<Given extends Shape, Body, Reply>(spec: Route<Given, Body, Reply>): Route {
  return spec;
}

/** A parameter with a capital is a header. */
export function placeOf({ path }: Route, name: string): "path" | "query" | "header" {
  return path.includes(`/:${name}`) ? "path" : /^[A-Z]/.test(name) ? "header" : "query";
}

export async function answer(route: Route, operator: Operator, c: Context): Promise<Response> {
  const texts = Object.keys(route.given).map((name) => {
    const place = placeOf(route, name);
    // A form sends a field that was left blank as an empty value.
    return [name, (place === "path" ? c.req.param(name) : c.req[place](name)) || undefined];
  });
  const given = check(z.object(route.given), Object.fromEntries(texts));
  const body = route.body && check(route.body, parseJson(await readBody(c.req.raw)));
  const reply = await route.run(operator, given, body);
  if (route.status === 204) return c.body(null, 204);
  if (!route.fileName) return c.json(reply, route.status);
  const name = route.fileName(given).replace(/[^\w.-]/g, "_");
  return c.body(String(reply), route.status, {
    "Content-Type": "application/json",
    "Content-Disposition": `attachment; filename="${name}"`,
  });
}

/** hono's bodyLimit copies the request, at which Deno prints a warning into the JSON log. */
async function readBody({ body }: Request): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      if ((size += chunk.length) > LIMITS.adminBodyBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HttpRefusal(400, "malformed", "the body was cut short");
  }
  if (size <= LIMITS.adminBodyBytes) return Buffer.concat(chunks);
  throw new HttpRefusal(413, "oversized", `the body is over ${LIMITS.adminBodyBytes} bytes`);
}

/** Whatever the content type says: `curl -d` calls JSON a form. No body is an empty object. */
function parseJson(bytes: Uint8Array): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    // The parser quotes the text around the fault, which may be a password.
    const where = /at position \d+/.exec(causeOf(error))?.[0];
    throw new HttpRefusal(400, "malformed", `the body is not JSON in UTF-8 ${where ?? ""}`.trim());
  }
}

function check<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new HttpRefusal(400, "badSetting", `${path.join(".") || "the body"}: ${message}`);
}

import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { createLog, type Log } from "../../runtime/log.ts";
import type { Settings } from "../../runtime/mod.ts";

function linesOf(settings: Pick<Settings, "logLevel" | "logFormat">, write: (log: Log) => void) {
  const lines: string[] = [], original = console.log;
  console.log = (_format, line) => lines.push(line);
  try {
    write(createLog("gateway", settings));
  } finally {
    console.log = original;
  }
  return lines;
}

const NAME = '물풍선 %s "\n12:00:00 error \x1b[2J';

Deno.test("a JSON log line carries time, level, service, message and details", () => {
  const [line] = linesOf(
    { logLevel: "info", logFormat: "json" },
    (log) => log.warn("removed", { name: NAME, seat: 3 }),
  );
  const { time, ...rest } = JSON.parse(line);
  assert.equal(new Date(time).toISOString(), time);
  assert.deepEqual(rest, {
    level: "warn",
    service: "gateway",
    message: "removed",
    name: NAME,
    seat: 3,
  });
  assert.ok(!line.includes("\n"));
});

Deno.test("in a text log, a name cannot start a line or steer the terminal", () => {
  const [line] = linesOf(
    { logLevel: "info", logFormat: "text" },
    (log) => log.info("joined", { name: NAME, absent: undefined }),
  );
  assert.equal(
    stripVTControlCharacters(line).replace(/^\d\d:\d\d:\d\d /, ""),
    `info  gateway       joined name=${JSON.stringify(NAME)}`,
  );
  assert.ok(!line.includes("\n") && !line.includes("\x1b[2J"));
});

Deno.test("lines below the level are left out", () => {
  const lines = linesOf({ logLevel: "warn", logFormat: "json" }, (log) => {
    for (const level of ["debug", "info", "warn", "error"] as const) log[level]("hello");
  });
  assert.deepEqual(lines.map((line) => JSON.parse(line).level), ["warn", "error"]);
});

/** The lists of services, rooms and matches. */

import type { ListedRoom, MatchResult, ServiceStatus } from "../../../operator.ts";
import type { Page } from "./api.ts";
import { action, badge, type Child, h, plural, quiet, table, userText } from "./dom.ts";
import { TICKS_PER_SECOND } from "./room.ts";

const ROLES = {
  "gateway": "Gateway",
  "room-service": "Room service",
  "timer-service": "Timer service",
};

export function totals(services: ServiceStatus[]): string {
  const sum = (key: "rooms" | "connections"): number =>
    services.reduce((total, service) => total + (service[key] ?? 0), 0);
  return `${plural(sum("connections"), "connection")} · ${plural(sum("rooms"), "room")}`;
}

export function serviceCard(
  { role, name, state, checks, rooms, connections }: ServiceStatus,
): Element {
  const failing = Object.entries(checks ?? {}).filter(([, ok]) => !ok).map(([check]) => check);
  const facts = [
    name,
    rooms !== undefined && plural(rooms, "room"),
    connections !== undefined && plural(connections, "connection"),
    failing.length > 0 && `failing: ${failing.join(", ")}`,
  ];
  const canDrain = role === "room-service" && (state === "ready" || state === "degraded");
  const question = `Drain ${name}? It hands its rooms over and exits.`;
  return h(
    "article",
    { class: "card" },
    h("div", {}, h("h3", {}, ROLES[role], badge(state)), quiet(facts.filter(Boolean).join(" · "))),
    canDrain && action("Drain", "POST", `services/${encodeURIComponent(name)}/drain`, question),
  );
}

export function roomList(
  page: Page & { rooms: ListedRoom[] },
  shownId: string,
  searching: boolean,
): Child[] {
  const rows = page.rooms.map((room): Child[] => [
    h(
      "a",
      { href: `#${room.id}`, class: "code", "aria-current": `${room.id === shownId}` },
      room.id,
    ),
    h("span", {}, userText(room.name), room.locked && badge("locked")),
    badge(room.phase),
    h(
      "span",
      {},
      `${room.players}/${room.capacity}`,
      room.bots > 0 && quiet(` + ${plural(room.bots, "bot")}`),
    ),
    room.map,
    room.channel,
  ]);
  const whenEmpty = searching ? "No room matches." : "No rooms are open.";
  return [
    table(["Code", "Name", "Phase", "Players", "Map", "Channel"], rows, whenEmpty),
    pager("rooms", page),
  ];
}

export function matchList(page: Page & { matches: MatchResult[] }): Child[] {
  const rows = page.matches.map((match): Child[] => {
    const seconds = Math.round(match.ticks / TICKS_PER_SECOND);
    const winners = match.standings.filter(({ rank }) => rank === 1);
    const names = winners.flatMap(({ name }) => [", ", userText(name)]).slice(1);
    return [
      new Date(match.endedAt).toLocaleString([], { dateStyle: "short", timeStyle: "short" }),
      userText(match.roomName),
      match.draw ? quiet("Draw") : h("span", {}, ...names),
      `${match.standings.length}`,
      `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
      h("button", { "data-download": `matches/${encodeURIComponent(match.id)}/replay` }, "Replay"),
    ];
  });
  return [
    table(["Ended", "Room", "Won by", "Players", "Length", ""], rows, "No match has ended yet."),
    pager("matches", page),
  ];
}

function pager(list: string, { total, offset, limit, next }: Page): Child {
  const turn = (label: string, to: number | null): Element =>
    h(
      "button",
      to === null ? { disabled: "" } : { "data-list": list, "data-offset": `${to}` },
      label,
    );
  return total > limit && h(
    "nav",
    { "aria-label": `Pages of ${list}` },
    quiet(`${offset + 1}–${Math.min(total, offset + limit)} of ${total}`),
    turn("Previous", offset > 0 ? offset - limit : null),
    turn("Next", next),
  );
}

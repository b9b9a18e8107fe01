/** One room's heading, players, balloons and timers. */

import type { InspectedPlayer, InspectedRoom } from "../../../operator.ts";
import { colourNumber } from "./board.ts";
import { action, badge, type Child, h, plural, quiet, table, userText } from "./dom.ts";

export const TICKS_PER_SECOND = 60;

export function roomHead(room: InspectedRoom): Child[] {
  const facts = [
    room.map,
    room.mode === "ffa" ? "free-for-all" : room.mode,
    plural(room.spectators, "spectator"),
    `on ${room.service}`,
    `tick ${room.tick}`,
  ];
  const title = h(
    "h2",
    {},
    h("span", { class: "code" }, room.id),
    userText(room.name),
    badge(room.phase),
    room.pause !== "none" && h("span", { class: "badge degraded" }, `paused: ${room.pause}`),
  );
  const question = `Close room ${room.id}? Everyone in it is sent back to the lobby.`;
  return [
    h("div", {}, title, quiet(facts.join(" · "))),
    action("Close room", "DELETE", `rooms/${room.id}`, question),
    h("a", { href: "#" }, "Hide"),
  ];
}

export function roomFacts(room: InspectedRoom): Child[] {
  const due = (tick: number): string => `${((tick - room.tick) / TICKS_PER_SECOND).toFixed(1)} s`;
  const players = room.players.map((player) => playerRow(room, player));
  const balloons = room.balloons.map(({ x, y, range, burstTick, seat }) => [
    `${x}, ${y}`,
    `${seat}`,
    `${range}`,
    due(burstTick),
  ]);
  const timers = room.timers.toSorted((a, b) => a.dueTick - b.dueTick)
    .map(({ kind, dueTick }) => [kind, `${dueTick}`, due(dueTick)]);
  const part = (title: string, headings: string[], rows: Child[][]): Element =>
    h("section", { "aria-label": title }, h("h3", {}, title), table(headings, rows, "None."));
  return [
    part("Players", ["Seat", "Name", "State", "Ping", "Transport", ""], players),
    part("Balloons", ["Tile", "Seat", "Range", "Bursts in"], balloons),
    part("Pending timers", ["Kind", "Tick", "Due in"], timers),
  ];
}

function playerRow(room: InspectedRoom, player: InspectedPlayer): Child[] {
  const { seat, name, bot, pingMs } = player;
  const inLobby = player.ready ? "ready" : "waiting";
  const state = room.phase === "waiting" ? inLobby : player.status;
  const gone = player.status === "out" && !player.connected;
  const question = `Remove ${name} from seat ${seat} of room ${room.id}?`;
  return [
    h("span", { class: `seat colour-${colourNumber(room, player)}` }, `${seat}`),
    h("span", {}, userText(name), player.host && badge("host"), bot && badge("bot")),
    badge(bot || player.connected ? state : "disconnected"),
    pingMs ? `${pingMs} ms` : quiet("–"),
    player.transport ?? quiet("–"),
    !bot && !gone && action("Remove", "DELETE", `rooms/${room.id}/players/${seat}`, question),
  ];
}

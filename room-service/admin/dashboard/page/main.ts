/// <reference lib="dom" />
/** Keeps the page's four panels fresh, and carries out what its buttons ask. */

import type { InspectedRoom, ListedRoom, MatchResult, ServiceStatus } from "../../../operator.ts";
import {
  ApiError,
  download,
  forgetToken,
  get,
  hasToken,
  keepToken,
  type Page,
  send,
} from "./api.ts";
import { drawBoard } from "./board.ts";
import { byId, h, show } from "./dom.ts";
import { matchList, roomList, serviceCard, totals } from "./lists.ts";
import { roomFacts, roomHead } from "./room.ts";

const LIST_MS = 1_500;
const ROOM_MS = 150;
const NOTICE_MS = 6_000;
const PAGE_SIZE = 12;

const offsets: Record<string, number> = { rooms: 0, matches: 0 };
const search = byId<HTMLInputElement>("search");
const shownId = (): string => location.hash.slice(1).toUpperCase();
let locked = false;
let noticeTimer: ReturnType<typeof setTimeout> | undefined;

/**
 * Fetches `path()` for as long as the page is open, and returns a way to do so at once. A failure
 * takes the panel's place, so that old figures never pass for live ones.
 */
function panel<T>(
  id: string,
  everyMs: number,
  path: () => string,
  render: (reply: T) => void,
): () => void {
  let newest = 0, timer: ReturnType<typeof setTimeout> | undefined;
  async function refresh(): Promise<void> {
    clearTimeout(timer);
    const turn = ++newest;
    if (locked || document.hidden || !path()) return;
    const reply = await get<T>(path()).catch((error: Error) => error);
    if (turn !== newest || locked) return;
    if (reply instanceof ApiError && reply.status === 401) return lock();
    timer = setTimeout(refresh, reply instanceof Error ? LIST_MS : everyMs);
    byId("main").hidden = false;
    byId(id).classList.toggle("failed", reply instanceof Error);
    if (reply instanceof Error) show(byId(id), h("p", { class: "empty" }, reply.message));
    else render(reply);
  }
  return refresh;
}

/** A list can shrink under the page that is open. */
function stayInRange(list: string, { offset, total }: Page): void {
  if (offset === 0 || offset < total) return;
  offsets[list] = Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE;
  refreshAll();
}

const pagePath = (list: string): string => `${list}?limit=${PAGE_SIZE}&offset=${offsets[list]}`;

const panels = [
  panel<{ services: ServiceStatus[] }>("services", LIST_MS, () => "services", ({ services }) => {
    show(byId("totals"), totals(services));
    show(byId("services"), ...services.map(serviceCard));
  }),
  panel<Page & { rooms: ListedRoom[] }>(
    "rooms",
    LIST_MS,
    () => `${pagePath("rooms")}&${new URLSearchParams({ search: search.value })}`,
    (page) => {
      show(byId("rooms"), ...roomList(page, shownId(), search.value !== ""));
      stayInRange("rooms", page);
    },
  ),
  panel<Page & { matches: MatchResult[] }>(
    "matches",
    LIST_MS,
    () => pagePath("matches"),
    (page) => {
      show(byId("matches"), ...matchList(page));
      stayInRange("matches", page);
    },
  ),
  panel<InspectedRoom>(
    "room-head",
    ROOM_MS,
    () => shownId() && `rooms/${encodeURIComponent(shownId())}`,
    (room) => {
      show(byId("room-head"), ...roomHead(room));
      show(byId("room-facts"), ...roomFacts(room));
      drawBoard(byId("board"), room);
    },
  ),
];

function refreshAll(): void {
  byId("room").hidden = shownId() === "";
  byId("forget").hidden = !hasToken();
  for (const refresh of panels) refresh();
}

function lock(): void {
  show(byId("login-error"), hasToken() && "That is not the token.");
  forgetToken();
  locked = true;
  byId("main").hidden = byId("forget").hidden = true;
  byId("login").hidden = false;
  show(byId("totals"));
  byId("token").focus();
}

function confirmed(question: string, label: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("confirm");
  show(byId("question"), question);
  show(byId("yes"), label);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.onclose = () => resolve(dialog.returnValue === "yes"));
}

async function press({ dataset, textContent }: HTMLButtonElement): Promise<void> {
  const { method, path, question, list, offset } = dataset;
  if (dataset.download) return download(dataset.download);
  if (list) offsets[list] = Number(offset);
  if (method && path && await confirmed(question!, textContent!)) {
    await send(method, path);
    if (path === `rooms/${shownId()}`) location.hash = "";
  }
  refreshAll();
}

function notify({ message }: Error): void {
  show(byId("notice"), message);
  byId("notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").hidden = true, NOTICE_MS);
}

byId("main").onclick = ({ target }) => {
  if (target instanceof HTMLButtonElement) press(target).catch(notify);
};
byId("login").onsubmit = (event) => {
  event.preventDefault();
  keepToken(byId<HTMLInputElement>("token").value.trim());
  byId<HTMLFormElement>("login").reset();
  byId("login").hidden = true;
  locked = false;
  refreshAll();
};
byId("forget").onclick = () => {
  forgetToken();
  location.reload();
};
search.oninput = () => {
  offsets.rooms = 0;
  refreshAll();
};
addEventListener("hashchange", () => {
  refreshAll();
  byId("room").scrollIntoView({ block: "start" });
});
document.addEventListener("visibilitychange", refreshAll);
refreshAll();

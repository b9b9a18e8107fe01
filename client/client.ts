import { type Direction, Refusal, type Transport } from "../protocol/mod.ts";
import { Emitter } from "./events.ts";
import type * as t from "./types.ts";
import type { View } from "./view.ts";

const pending = (): Promise<never> => Promise.reject(new Refusal("unavailable", "not connected"));

/** One player's connection. Lobby calls reject with a `Refusal` (`reason`, and a `message` to show). */
export class Client extends Emitter<t.ClientEvents> {
  state: t.ConnectionState = "closed";
  /** Why it closed, unless by `close()`. */
  closeReason?: Refusal;
  name = "";
  playerId = "";
  resumeToken = "";
  /** The channel last entered; empty for the server's first. */
  channel = "";
  room?: t.Room;
  /** The round trip. */
  pingMs = 0;
  path: Transport = "websocket";

  /** `url` is `ws://host:8080/ws`, `wss://…`, `tcp://host:7777` or `tls://…`. */
  constructor(readonly url: string | URL, readonly options: t.ClientOptions = {}) {
    super();
  }

  /**
   * Resolves once welcomed and, if a seat was resumed, once `room` is set. Rejects if this first
   * attempt fails (call it again to retry); later drops reconnect by themselves.
   */
  connect(): Promise<void> {
    return pending();
  }
  close(): void {}

  listChannels(): Promise<t.Channel[]> {
    return pending();
  }
  enterChannel(_channel: string): Promise<void> {
    return pending();
  }
  listRooms(_page = 0): Promise<t.RoomPage> {
    return pending();
  }
  listMaps(): Promise<t.MapInfo[]> {
    return pending();
  }
  createRoom(_room: t.NewRoom = {}): Promise<t.Room> {
    return pending();
  }
  joinRoom(_id: string, _options: { password?: string; spectate?: boolean } = {}): Promise<t.Room> {
    return pending();
  }
  quickPlay(): Promise<t.Room> {
    return pending();
  }
  leaveRoom(): Promise<void> {
    return pending();
  }
  say(_text: string, _scope?: "channel" | "room"): Promise<void> {
    return pending();
  }
  setReady(_ready = true): Promise<void> {
    return pending();
  }
  setTeam(_team: number, _seat?: number): Promise<void> {
    return pending();
  }
  startMatch(): Promise<void> {
    return pending();
  }
  /** Settings left out stay as they are. */
  configureRoom(_settings: t.RoomSettings): Promise<void> {
    return pending();
  }
  removePlayer(_seat: number): Promise<void> {
    return pending();
  }

  /** Holds a direction, or with none stands still. Call it on change or on every frame. */
  steer(_direction?: Direction): void {}
  /** Places a balloon. Returns whether one is expected to appear: false in the cooldown, say. */
  placeBalloon(): boolean {
    return false;
  }
  useItem(): void {}
  /** What to draw now; undefined outside a room. `nowMs` is on the clock of `performance.now()`. */
  view(_nowMs?: number): View | undefined {
    return undefined;
  }
}

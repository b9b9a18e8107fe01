import {
  type ServerMessageOut,
  serverMessages,
  type Transport,
  Writer,
} from "../../protocol/mod.ts";
import type { Link } from "../../protocol/rpc/mod.ts";
import type { Room } from "./room.ts";
import type { Seat } from "./state.ts";

/** A linked gateway. */
export interface Door {
  readonly link: Link;
  /** By connection. */
  readonly followers: Map<number, Follower>;
}

/** A connection in a room: a player's, or with no seat a spectator's. */
export interface Follower {
  readonly door: Door;
  readonly connection: number;
  readonly room: Room;
  readonly name: string;
  readonly seat: Seat | undefined;
  quality?: { roundTripMs: number; transport: Transport };
}

/** Keeps a storm of events well inside one RPC frame. */
const FLUSH_BYTES = 16_384;

/** Those who follow a room. What they are told is encoded once, and crosses each link once. */
export class Audience {
  readonly followers = new Set<Follower>();
  readonly #frames = new Writer();
  #doors: Door[] = [];

  constructor(readonly roomId: string, readonly handle: number) {}

  get spectators(): number {
    return this.followers.values().filter(({ seat }) => !seat).toArray().length;
  }

  followerOf(seat: Seat): Follower | undefined {
    return this.followers.values().find((follower) => follower.seat === seat);
  }

  /** Starts the feed for one of `followers`, with frames of its own. */
  attach(follower: Follower, greeting: ServerMessageOut[]): void {
    const { door, connection } = follower;
    const { handle, roomId } = this;
    this.flush();
    door.followers.set(connection, follower);
    if (!this.#doors.includes(door)) this.#doors.push(door);
    const frames = serverMessages.encode(...greeting);
    door.link.send({ type: "Attached", connection, handle, roomId, frames });
  }

  /** Ends a follower's feed, with last words. */
  detach(follower: Follower, farewell: ServerMessageOut[], replaced = false): void {
    const { door, connection } = follower;
    this.flush();
    const frames = serverMessages.encode(...farewell);
    door.link.send({ type: "Detached", connection, replaced, frames });
    this.forget(follower);
  }

  forget(follower: Follower): void {
    follower.door.followers.delete(follower.connection);
    this.followers.delete(follower);
    this.#doors = [...new Set(this.followers.values().map(({ door }) => door))];
  }

  /** Sends everyone off to find the room at its next owner. */
  redirect(): void {
    this.flush();
    for (const { link } of this.#doors) link.send({ type: "RoomMoved", handle: this.handle });
    for (const follower of this.followers) this.forget(follower);
  }

  /** Holds an event for the next flush. */
  queue(event: ServerMessageOut): void {
    if (this.#doors.length === 0) return;
    serverMessages.write(this.#frames, event);
    if (this.#frames.length > FLUSH_BYTES) this.flush();
  }

  /** Sends what is held, and then `motion`. With neither, nothing is sent. */
  flush(motion?: ServerMessageOut): void {
    const eventBytes = this.#frames.length;
    if (motion && this.#doors.length > 0) serverMessages.write(this.#frames, motion);
    this.#send(false, this.#frames.length - eventBytes);
  }

  /** Sends at once, and on the stream: for what is large, or no part of play. */
  tell(...messages: ServerMessageOut[]): void {
    this.flush();
    for (const message of messages) serverMessages.write(this.#frames, message);
    this.#send(true, 0);
  }

  tellOne({ door, connection }: Follower, message: ServerMessageOut): void {
    door.link.send({ type: "Deliver", connection, frames: serverMessages.encode(message) });
  }

  #send(viaStream: boolean, motionBytes: number): void {
    if (this.#frames.length === 0) return;
    const { handle } = this, frames = this.#frames.view();
    for (const { link } of this.#doors) {
      link.send({ type: "RoomFrames", handle, viaStream, motionBytes, frames });
    }
    this.#frames.length = 0;
  }
}

import type { Input, Transport } from "../../protocol/mod.ts";
import type { Handlers, Link, Received, Sent } from "../../protocol/rpc/mod.ts";

export type RoomFrames = Omit<Received<"RoomFrames">, "handle">;
export type Entry = Omit<Sent<"Enter">, "connection">;

/** What a room says to one of the connections that follow it. */
export interface Follower {
  attached(attachment: Attachment, roomId: string, frames: Uint8Array): void;
  feed(frames: RoomFrames): void;
  /** Frames for this follower alone, outside the room's feed. */
  deliver(frames: Uint8Array): void;
  detached(frames: Uint8Array, replaced: boolean): void;
  /** The room has left its service, or the service cannot be reached. */
  moved(): void;
}

/**
 * One try at following a room. Each has its own connection number, so that whatever a room
 * service says late about an earlier try is recognised as stale.
 */
export class Attachment {
  /** The room's number, once attached. */
  handle: number | undefined;

  constructor(readonly via: RoomLink, readonly connection: number, readonly follower: Follower) {}

  input({ sequenceId, posX, posY, inputBits }: Input): void {
    const { connection } = this;
    this.via.link.send({ type: "Input", connection, sequenceId, posX, posY, inputBits });
  }

  quality(roundTripMs: number, transport: Transport): void {
    this.via.link.send({ type: "Quality", connection: this.connection, roundTripMs, transport });
  }

  async command(frames: Uint8Array): Promise<void> {
    await this.via.link.call("Command", { connection: this.connection, frames });
  }

  release(keepSeat: boolean): void {
    this.via.forget(this);
    this.via.link.send({ type: "Disconnected", connection: this.connection, keepSeat });
  }
}

/** A working link to one room service, and who follows which of its rooms. */
export class RoomLink {
  readonly #attachments = new Map<number, Attachment>();
  /** By the room's handle. */
  readonly #audiences = new Map<number, Attachment[]>();
  /** What has been delivered so far for each Browse. */
  readonly #answers = new Map<number, Uint8Array[]>();
  #lastConnection = 0;

  constructor(readonly link: Link) {}

  readonly handlers: Handlers = {
    RoomFrames: (frames) => {
      const audience = this.#audiences.get(frames.handle);
      if (audience) { for (const { follower } of audience) follower.feed(frames); }
    },
    Attached: ({ connection, handle, roomId, frames }) => {
      const attachment = this.#attachments.get(connection);
      if (!attachment) return this.link.send({ type: "Disconnected", connection, keepSeat: true });
      attachment.handle = handle;
      this.#audiences.set(handle, [...this.#audiences.get(handle) ?? [], attachment]);
      attachment.follower.attached(attachment, roomId, frames);
    },
    Detached: ({ connection, replaced, frames }) => {
      const attachment = this.#attachments.get(connection);
      if (!attachment) return;
      this.forget(attachment);
      attachment.follower.detached(frames, replaced);
    },
    Deliver: ({ connection, frames }) => {
      this.#answers.get(connection)?.push(frames);
      this.#attachments.get(connection)?.follower.deliver(frames);
    },
    RoomMoved: ({ handle }) => this.#scatter(handle),
  };

  /** False if the room is not on this service. */
  async enter(follower: Follower, entry: Entry): Promise<boolean> {
    const attachment = new Attachment(this, this.#nextConnection(), follower);
    this.#attachments.set(attachment.connection, attachment);
    try {
      await this.link.call("Enter", { ...entry, connection: attachment.connection });
    } catch (error) {
      // Once attached, the follower hears of a lost link through `moved`.
      if (attachment.handle === undefined) throw error;
    } finally {
      if (attachment.handle === undefined) this.forget(attachment);
    }
    return attachment.handle !== undefined;
  }

  /** The frames that answer a request for channels, rooms or maps. */
  async browse(channel: string, frames: Uint8Array): Promise<Uint8Array[]> {
    const connection = this.#nextConnection(), answer: Uint8Array[] = [];
    this.#answers.set(connection, answer);
    try {
      await this.link.call("Browse", { connection, channel, frames });
      return answer;
    } finally {
      this.#answers.delete(connection);
    }
  }

  forget(attachment: Attachment): void {
    const { connection, handle } = attachment;
    this.#attachments.delete(connection);
    if (handle === undefined) return;
    // A new array, because a follower can be dropped in the middle of a fan-out.
    const rest = this.#audiences.get(handle)?.filter((other) => other !== attachment);
    if (rest?.length) this.#audiences.set(handle, rest);
    else this.#audiences.delete(handle);
  }

  /** The link is gone: everyone must find their room again. */
  lost(): void {
    for (const handle of [...this.#audiences.keys()]) this.#scatter(handle);
  }

  #scatter(handle: number): void {
    for (const attachment of this.#audiences.get(handle) ?? []) {
      this.forget(attachment);
      attachment.follower.moved();
    }
  }

  #nextConnection(): number {
    return this.#lastConnection = this.#lastConnection % 0xffff_ffff + 1;
  }
}

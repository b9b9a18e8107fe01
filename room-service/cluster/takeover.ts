import { crc32 } from "node:zlib";
import { causeOf } from "../../protocol/mod.ts";
import type { Log } from "../../runtime/mod.ts";
import { InputLog } from "../replays/mod.ts";
import { recover } from "../rooms/recovery.ts";
import type { Rooms } from "../rooms/rooms.ts";
import { isRunning } from "../rooms/state.ts";
import type { ClusterView, Store, StoredRoom } from "../store/store.ts";
import { type Checkpoint, CheckpointError, readCheckpoint } from "./checkpoint.ts";

function open(stored: StoredRoom): Checkpoint & { log: InputLog | undefined } {
  const checkpoint = readCheckpoint(stored.checkpoint);
  const { state, logBytes } = checkpoint;
  if (stored.log.length !== logBytes) {
    throw new CheckpointError("the checkpoint is corrupt: its input log has the wrong length");
  }
  const log = isRunning(state) ? new InputLog(state.game!.match.startTick, stored.log) : undefined;
  return { ...checkpoint, log };
}

/** Takes over rooms whose owner is gone. */
export class Takeover {
  /** Orphans that this release cannot open, and why. They stay in the store as they are. */
  readonly refused = new Map<string, string>();
  /** Rooms that a call with no answer may have made ours. */
  readonly #unsure = new Set<string>();
  readonly #claims = new Map<string, Promise<void>>();
  #lastOrphans = new Set<string>();
  #stopped = false;

  constructor(
    readonly store: Store,
    readonly owner: string,
    readonly rooms: Rooms,
    readonly log: Log,
    readonly onArrival: (roomId: string) => void,
  ) {}

  /** Each member first takes its own share. What is still there next time, anyone takes. */
  consider({ members, orphans }: ClusterView): void {
    const takers = members.filter(({ draining }) => !draining);
    const isMyShare = (id: string): boolean => takers[crc32(id) % takers.length]?.id === this.owner;
    const mine = orphans.filter((id) => this.#lastOrphans.has(id) || isMyShare(id));
    this.#lastOrphans = new Set(orphans);
    for (const id of this.refused.keys()) if (!this.#lastOrphans.has(id)) this.refused.delete(id);
    for (const id of [...mine, ...this.#unsure]) this.claim(id);
  }

  /** Whether, as of the last renewal, no room was waiting for an owner or on its way here. */
  get isSettled(): boolean {
    return this.#claims.size + this.#unsure.size === 0 &&
      this.#lastOrphans.size <= this.refused.size;
  }

  /** Whether the store may call a room ours that is not running here yet. */
  isArriving(id: string): boolean {
    return this.#claims.has(id) || this.#unsure.has(id);
  }

  markUnsure(id: string): void {
    this.#unsure.add(id);
  }

  /** Never rejects: the store decides whether the room comes here. */
  claim(id: string): Promise<void> {
    if (this.#stopped || this.refused.has(id)) return Promise.resolve();
    const claim = this.#claims.get(id) ??
      this.#claim(id).catch(() => this.markUnsure(id)).finally(() => this.#claims.delete(id));
    this.#claims.set(id, claim);
    return claim;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#claims.values());
  }

  async #claim(id: string): Promise<void> {
    const held = this.rooms.get(id);
    let stored = await this.store.load(id);
    this.#unsure.delete(id);
    if (stored?.owner === this.owner) {
      if (held?.epoch === stored.epoch || this.rooms.get(id) !== held) return;
    } else if (stored) {
      // Opened before it is adopted, so that one which cannot be is left for a later release.
      if (!this.#open(stored)) return;
      stored = await this.store.adopt(this.owner, id, stored.epoch);
    }
    const opened = stored && this.#open(stored);
    if (!stored || !opened) return;

    const room = this.rooms.add(opened.state, stored.epoch);
    room.log = opened.log;
    room.dirty = true;
    this.rooms.contain(room, () => recover(room, opened.handedOver));
    this.rooms.metrics.takeovers.inc();
    this.log.debug("took a room over", { room: id, epoch: stored.epoch });
    this.onArrival(id);
  }

  #open(stored: StoredRoom): ReturnType<typeof open> | undefined {
    try {
      return open(stored);
    } catch (error) {
      this.refused.set(stored.id, causeOf(error));
      this.log.error("cannot open a stored room", { room: stored.id, cause: causeOf(error) });
    }
  }
}

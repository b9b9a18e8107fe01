import type { Cancel } from "../clock.ts";
import { type Endpoint, Link } from "./link.ts";
import type { Handlers, Role } from "./messages.ts";

const FIRST_BACKOFF_MS = 20;
/** Short, because rooms stand still while a service that has come back goes unnoticed. */
const MAX_BACKOFF_MS = 200;

export interface DialerEvents {
  up(link: Link, address: string): Handlers;
  down?(link: Link, address: string): void;
  /** A link ended or could not be made. The same cause is not told twice running. */
  trouble(address: string, reason: string): void;
}

/** Keeps one link open, to the next reachable address in a list. It backs off after each round. */
export class Dialer {
  #link: Link | undefined;
  #next = 0;
  #failures = 0;
  #stopped = false;
  #cancelRetry: Cancel | undefined;
  readonly #told = new Map<string, string>();

  constructor(
    readonly endpoint: Endpoint,
    readonly peerRole: Role,
    readonly addresses: readonly string[],
    readonly events: DialerEvents,
  ) {
    this.#dial();
  }

  /** The link, while it is up. */
  get link(): Link | undefined {
    return this.#link?.isOpen ? this.#link : undefined;
  }

  stop(): void {
    this.#stopped = true;
    this.#cancelRetry?.();
    this.#link?.close(`the ${this.endpoint.role} hung up`);
  }

  #dial(): void {
    const address = this.addresses[this.#next++ % this.addresses.length];
    let wasUp = false;
    this.#link = new Link(this.endpoint.dial(address), "dialer", this.endpoint, {
      opened: (link) => {
        if (link.peerRole !== this.peerRole) {
          link.close(`a ${link.peerRole} answered in place of a ${this.peerRole}`);
          return {};
        }
        wasUp = true;
        this.#failures = 0;
        this.#told.clear();
        return this.events.up(link, address);
      },
      closed: (link, reason) => {
        if (wasUp) this.events.down?.(link, address);
        if (this.#stopped) return;
        if (this.#told.get(address) !== reason) this.events.trouble(address, reason);
        this.#told.set(address, reason);
        this.#cancelRetry = this.endpoint.clock.after(this.#backoffMs(), () => this.#dial());
      },
    });
  }

  #backoffMs(): number {
    if (++this.#failures % this.addresses.length !== 0) return 0;
    const rounds = this.#failures / this.addresses.length;
    return Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (rounds - 1));
  }
}

/** A link to every room service in a list that changes. */
export class Mesh {
  readonly #dialers = new Map<string, Dialer>();
  #listed: readonly string[] = [];

  constructor(readonly endpoint: Endpoint, readonly events: DialerEvents) {}

  /** A link that is still up outlives its listing: its rooms may be on their way out. */
  update(addresses: readonly string[]): void {
    this.#listed = addresses;
    this.#dropUnlisted();
    for (const address of addresses) {
      if (!this.#dialers.has(address)) this.#dialers.set(address, this.#dial(address));
    }
  }

  #dial(address: string): Dialer {
    return new Dialer(this.endpoint, "room-service", [address], {
      ...this.events,
      down: (link) => {
        this.events.down?.(link, address);
        this.#dropUnlisted();
      },
    });
  }

  #dropUnlisted(): void {
    for (const [address, dialer] of this.#dialers) {
      if (this.#listed.includes(address) || dialer.link) continue;
      dialer.stop();
      this.#dialers.delete(address);
    }
  }

  linkTo(address: string): Link | undefined {
    return this.#dialers.get(address)?.link;
  }

  /** The links that are up, in an order that every process agrees on. */
  links(): Link[] {
    return [...this.#dialers.keys()].sort().flatMap((address) => this.linkTo(address) ?? []);
  }

  stop(): void {
    for (const dialer of this.#dialers.values()) dialer.stop();
    this.#dialers.clear();
  }
}

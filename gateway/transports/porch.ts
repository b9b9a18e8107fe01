import type { Socket } from "node:net";
import { LIMITS } from "../../protocol/mod.ts";
import type { Settings } from "../../runtime/mod.ts";
import { networkOf, type Senders } from "../addresses.ts";
import { Headcount } from "../admission.ts";
import type { Totals } from "../metrics.ts";

/** Sockets beyond the limit on players: enough to fetch the page, and to be told "full". */
const SPARE_PER_ADDRESS = 64;

/**
 * Bounds the sockets on the player ports, those included that the gateway never sees as
 * connections: in a TLS handshake, fetching a page, or being turned away.
 */
export class Porch {
  readonly #byNetwork = new Headcount();
  #sockets = 0;

  constructor(readonly settings: Settings, readonly senders: Senders, readonly totals: Totals) {}

  /** Destroys the socket if it is one too many. */
  admit(socket: Socket): boolean {
    const { maxConnections, maxConnectionsPerAddress } = this.settings;
    const address = socket.remoteAddress ?? "", network = networkOf(address);
    const crowded = this.#sockets >= maxConnections + LIMITS.unauthenticatedConnections ||
      this.#byNetwork.of(network) >= maxConnectionsPerAddress + SPARE_PER_ADDRESS &&
        !this.senders.isProxy(address);
    if (crowded) {
      this.totals.reject("tooManySockets");
      socket.destroy();
      return false;
    }
    this.#sockets++;
    this.#byNetwork.add(network);
    socket.once("close", () => {
      this.#sockets--;
      this.#byNetwork.remove(network);
    });
    return true;
  }
}

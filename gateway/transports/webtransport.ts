import { type Clock, LIMITS } from "../../protocol/mod.ts";
import { cannotListen, type Settings } from "../../runtime/mod.ts";
import { networkOf } from "../addresses.ts";
import { Headcount } from "../admission.ts";
import type { DatagramPort } from "../datagram_ports.ts";
import type { DatagramReceiver } from "../datagrams/mod.ts";
import type { Totals } from "../metrics.ts";
import { makeCertificate, type OwnCertificate } from "./certificate.ts";
import type { Credentials } from "./tls.ts";
import { WebTransportSession } from "./webtransport_session.ts";

export interface WebTransportOptions {
  settings: Settings;
  receiver: DatagramReceiver;
  totals: Totals;
  clock: Clock;
  /** The operator's. Without them it makes its own. */
  credentials?: Credentials;
  wallClockMs?: () => number;
}

/** The browsers' datagram socket. A session needs no origin check: only a path's secret gets in. */
export class WebTransportPort implements DatagramPort {
  readonly port: number;
  readonly #endpoint: Deno.QuicEndpoint;
  readonly #sessions = new Set<WebTransportSession>();
  readonly #byNetwork = new Headcount();
  #listener: Deno.QuicListener | undefined;
  #certificate: OwnCertificate | undefined;
  #renewal: Promise<void> | undefined;

  constructor(readonly options: WebTransportOptions) {
    const { host, httpPort } = options.settings;
    try {
      this.#endpoint = new Deno.QuicEndpoint({ hostname: host, port: httpPort });
    } catch (error) {
      throw cannotListen(error, host, httpPort, "httpPort");
    }
    this.port = httpPort;
    if (options.credentials) this.#listen(options.credentials);
  }

  /** Nobody can connect without asking for this, so it is when a certificate is made or renewed. */
  async certificateHash(): Promise<Uint8Array> {
    const { credentials, wallClockMs = Date.now } = this.options;
    if (credentials) return new Uint8Array(0);
    if (wallClockMs() >= (this.#certificate?.renewAtMs ?? 0)) {
      await (this.#renewal ??= this.#renew(wallClockMs()).finally(() => this.#renewal = undefined));
    }
    return this.#certificate!.hash;
  }

  close(): void {
    for (const session of this.#sessions) session.close();
    this.#listener?.stop();
    this.#endpoint.close();
  }

  async #renew(nowMs: number): Promise<void> {
    const certificate = await makeCertificate(nowMs);
    this.#listen(certificate);
    this.#certificate = certificate;
  }

  /** Sessions that are open carry on. */
  #listen({ cert, key }: Credentials): void {
    this.#listener?.stop();
    const listener = this.#listener = this.#endpoint.listen({
      cert,
      key,
      alpnProtocols: ["h3"],
      // HTTP/3's own streams, and the one request. Each more could hold a buffer of unread data.
      maxConcurrentBidirectionalStreams: 1,
      maxConcurrentUnidirectionalStreams: 8,
    });
    void this.#acceptFrom(listener);
  }

  async #acceptFrom(listener: Deno.QuicListener): Promise<void> {
    for (;;) {
      // It rejects once the listener has stopped.
      const incoming = await listener.incoming().catch(() => undefined);
      if (!incoming) return;
      void this.#serve(incoming);
    }
  }

  async #serve(incoming: Deno.QuicIncoming): Promise<void> {
    const { settings, receiver, totals, clock } = this.options;
    const network = networkOf(incoming.remoteAddr.hostname);
    if (
      this.#sessions.size >= settings.maxConnections + LIMITS.unauthenticatedConnections ||
      this.#byNetwork.of(network) >= settings.maxConnectionsPerAddress
    ) {
      totals.reject("tooManySockets");
      return incoming.refuse();
    }
    const session = new WebTransportSession(receiver, clock);
    this.#sessions.add(session);
    this.#byNetwork.add(network);
    if (!await session.run(incoming)) totals.reject("webTransportHandshake");
    this.#sessions.delete(session);
    this.#byNetwork.remove(network);
  }
}

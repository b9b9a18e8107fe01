/** The datagram sockets of browsers, Deno and Node. */

import { LIMITS } from "../../protocol/mod.ts";
import { builtIn } from "../connection/platform.ts";
import { isWebSocket } from "../connection/sockets.ts";
import type { DatagramDialer, DatagramLink, DatagramTarget } from "../types.ts";

type Receive = (datagram: Uint8Array) => void;
const ignore = (): void => {};

/** The kind of datagram that goes with a stream's URL, if this platform has it. */
export function datagramsFor(url: URL): DatagramDialer | undefined {
  if (!isWebSocket(url)) return { transport: "udp", dial: dialUdp };
  if ("WebTransport" in globalThis) return { transport: "webtransport", dial: dialWebTransport };
}

async function dialWebTransport(target: DatagramTarget, receive: Receive): Promise<DatagramLink> {
  const { hostname, port, certificateHash } = target;
  // Chromium tries only ::1 for "localhost", where a gateway does not listen by default.
  const host = hostname === "localhost" ? "127.0.0.1" : hostname;
  const value = new Uint8Array(certificateHash);
  const session = new WebTransport(
    `https://${host.includes(":") ? `[${host}]` : host}:${port}/datagrams`,
    value.length > 0 ? { serverCertificateHashes: [{ algorithm: "sha-256", value }] } : {},
  );
  session.closed.catch(ignore);
  await session.ready;
  // The standard replaced `writable` with `createWritable`, and browsers have one or the other.
  const datagrams: typeof session.datagrams & { createWritable?(): WritableStream } =
    session.datagrams;
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  datagrams.readable.pipeTo(new WritableStream({ write: receive })).catch(ignore);
  return {
    send: (datagram) => void writer.write(datagram).catch(ignore),
    close() {
      try {
        session.close();
      } catch { /* It had closed already. */ }
    },
  };
}

async function dialUdp(target: DatagramTarget, receive: Receive): Promise<DatagramLink> {
  // A name with both kinds of address is usually served on IPv4, as a gateway is by default.
  const { address, family } = await builtIn("node:dns/promises")
    .lookup(target.hostname, { order: "ipv4first" });
  // Under Deno, node:dgram costs about a millisecond a datagram.
  const dial = globalThis.Deno?.listenDatagram === undefined ? dialNodeUdp : dialDenoUdp;
  return dial(address, family, target.port, receive);
}

function dialNodeUdp(host: string, family: number, port: number, receive: Receive): DatagramLink {
  const socket = builtIn("node:dgram").createSocket(family === 6 ? "udp6" : "udp4");
  socket.on("message", receive).on("error", ignore);
  return {
    send: (datagram) => socket.send(datagram, port, host, ignore),
    close: () => void socket.close(),
  };
}

function dialDenoUdp(host: string, family: number, port: number, receive: Receive): DatagramLink {
  const hostname = family === 6 ? "::" : "0.0.0.0";
  const socket = Deno.listenDatagram({ transport: "udp", hostname, port: 0 });
  const buffer = new Uint8Array(LIMITS.datagramBytes);
  let open = true;
  (async () => {
    while (open) {
      // Windows reports an unreachable port as a failed read, and the socket outlives it.
      const received = await socket.receive(buffer).catch(ignore);
      if (received) receive(received[0]);
    }
  })();
  return {
    send: (datagram) =>
      void socket.send(datagram, { transport: "udp", hostname: host, port }).catch(ignore),
    close() {
      open = false;
      socket.close();
    },
  };
}

/** The streams that a URL can name. */

import { type ByteStream, causeOf, Refusal } from "../../protocol/mod.ts";
import { builtIn, hostOf } from "./platform.ts";

const TCP_PORT = 7777;

export function isWebSocket(url: URL): boolean {
  return url.protocol === "ws:" || url.protocol === "wss:";
}

export async function dialStream(url: URL): Promise<ByteStream> {
  try {
    if (isWebSocket(url)) return await dialWebSocket(url);
    if (url.protocol === "tcp:" || url.protocol === "tls:") return await dialTcp(url);
  } catch (error) {
    throw new Refusal("unavailable", `Cannot reach ${url.host}: ${causeOf(error)}`);
  }
  throw new Refusal(
    "badSetting",
    `The address must start with ws://, wss://, tcp:// or tls://, not ${url.protocol}`,
  );
}

function dialWebSocket(url: URL): Promise<ByteStream> {
  if (!globalThis.WebSocket) throw new Error("WebSocket needs Node 22 or later; use tcp:// here");
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  const stream: ByteStream = {
    listen(listener) {
      socket.onmessage = ({ data }) => {
        if (data instanceof ArrayBuffer) listener.data(new Uint8Array(data));
      };
      socket.onclose = () => listener.closed();
    },
    write(bytes) {
      if (socket.readyState === WebSocket.OPEN) socket.send(bytes as Uint8Array<ArrayBuffer>);
    },
    get queuedBytes() {
      return socket.bufferedAmount;
    },
    end: () => socket.close(),
    destroy: () => socket.close(),
  };
  return new Promise((resolve, reject) => {
    socket.onopen = () => resolve(stream);
    socket.onerror = (event) =>
      reject(new Error((event as { message?: string }).message || "the WebSocket did not open"));
  });
}

function dialTcp(url: URL): Promise<ByteStream> {
  const host = hostOf(url), port = Number(url.port || TCP_PORT);
  const net = builtIn("node:net");
  const secure = url.protocol === "tls:";
  const socket = secure
    ? builtIn("node:tls").connect({ host, port, servername: net.isIP(host) ? undefined : host })
    : net.connect({ host, port });
  const stream: ByteStream = {
    listen(listener) {
      socket.setNoDelay(true);
      socket.on("data", (bytes: Uint8Array) => listener.data(bytes));
      socket.once("close", () => listener.closed());
    },
    write(bytes) {
      if (socket.writable) socket.write(bytes);
    },
    get queuedBytes() {
      return socket.writableLength;
    },
    end: () => socket.destroySoon(),
    destroy: () => void socket.destroy(),
  };
  return new Promise((resolve, reject) => {
    socket.once(secure ? "secureConnect" : "connect", () => resolve(stream));
    socket.on("error", reject);
  });
}

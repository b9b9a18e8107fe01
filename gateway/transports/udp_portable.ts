import type { DatagramPeer, DatagramReceiver, DatagramSender } from "../datagrams/mod.ts";

/** Windows fails a read into a buffer that is smaller than the datagram. */
const LARGEST_DATAGRAM_BYTES = 65_535;
/** Sends that may wait for room in the kernel's buffer. More are lost. */
const MAX_WAITING = 16_384;

/** UDP wherever Deno runs, at one call and one promise for each datagram. */
export class PortableUdp {
  readonly kind = "portable";
  readonly #socket: Deno.DatagramConn;
  readonly #receiving: Promise<void>;
  #open = true;
  #waiting = 0;

  constructor(socket: Deno.DatagramConn, receiver: DatagramReceiver) {
    this.#socket = socket;
    this.#receiving = this.#receive(receiver);
  }

  send(bytes: Uint8Array, length: number, to: Deno.NetAddr): void {
    if (!this.#open || this.#waiting >= MAX_WAITING) return;
    this.#waiting++;
    this.#socket.send(new Uint8Array(bytes.subarray(0, length)), to).then(this.#sent, this.#sent);
  }

  close(): Promise<void> {
    if (this.#open) this.#socket.close();
    this.#open = false;
    return this.#receiving;
  }

  readonly #sent = (): void => void this.#waiting--;

  async #receive(receiver: DatagramReceiver): Promise<void> {
    const buffer = new Uint8Array(LARGEST_DATAGRAM_BYTES);
    while (this.#open) {
      // Some systems report here that an earlier send found nobody. That ends nothing.
      const received = await this.#socket.receive(buffer).catch(() => undefined);
      if (!received || !this.#open) continue;
      const [bytes, from] = received;
      receiver.receive(bytes, 0, bytes.length, new Address(this, from as Deno.NetAddr));
    }
  }
}

class Address implements DatagramSender, DatagramPeer {
  constructor(readonly socket: PortableUdp, readonly remote: Deno.NetAddr) {}

  is(peer: DatagramPeer): boolean {
    return peer instanceof Address && peer.socket === this.socket &&
      peer.remote.port === this.remote.port && peer.remote.hostname === this.remote.hostname;
  }

  keep(): DatagramPeer {
    return this;
  }

  send(bytes: Uint8Array, length: number): void {
    this.socket.send(bytes, length, this.remote);
  }
}

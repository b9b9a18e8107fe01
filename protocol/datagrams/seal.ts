import { Reader, Writer } from "../bytes.ts";
import { Refusal } from "../errors.ts";
import { type Datagram, datagramMessages, type DatagramOut } from "./messages.ts";
import { appendTag, hasValidTag, TAG_BYTES } from "./tag.ts";

const scratch = new Writer();

/** A message with its tag, ready to send. */
export function seal(secret: Uint8Array, message: DatagramOut): Uint8Array {
  scratch.length = 0;
  datagramMessages.writePayload(scratch, message);
  const datagram = new Uint8Array(scratch.length + TAG_BYTES);
  datagram.set(scratch.view());
  appendTag(secret, datagram, scratch.length);
  return datagram;
}

/** The message in a datagram. Undefined if it is forged, malformed or of an unknown type. */
export function unseal(secret: Uint8Array, datagram: Uint8Array): Datagram | undefined {
  if (!hasValidTag(secret, datagram, 0, datagram.length)) return undefined;
  try {
    return datagramMessages.read(new Reader(datagram, 0, datagram.length - TAG_BYTES));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** A datagram is `u8 type`, the fields, and a tag over both. It has no length of its own. */

import { bytes, list, u32 } from "../fields.ts";
import { LIMITS } from "../limits.ts";
import * as r from "../messages/records.ts";
import { type Incoming, message, type Outgoing, Table } from "../table.ts";

export const MAX_FEED_BATCHES = 64;

const declarations = {
  Report: message(1, "From the client: what it has seen, and every input not yet acknowledged.", {
    pathId: u32,
    sequence: u32,
    /** From the latest Challenge; 0 while the client is not using the path. */
    proof: u32,
    /** The sequence of the latest Feed that was applied. */
    feedSeen: u32,
    batchesSeen: u32,
    firstIndex: u32,
    inputs: r.inputs,
  }),
  Challenge: message(2, "To an address that has not proved itself. Echo `proof` in every Report.", {
    sequence: u32,
    proof: u32,
  }),
  Feed: message(3, "Every batch not yet acknowledged, then the latest Motion frame, if any.", {
    sequence: u32,
    inputsSeen: u32,
    firstBatch: u32,
    batches: list(bytes(LIMITS.datagramBytes), MAX_FEED_BATCHES),
    motion: bytes(LIMITS.datagramBytes),
  }),
};

export const datagramMessages: Table<typeof declarations> = new Table(declarations);
export type Datagram = Incoming<typeof declarations>;
export type DatagramOut = Outgoing<typeof declarations>;
export type DatagramOf<T extends Datagram["type"]> = Extract<Datagram, { type: T }>;

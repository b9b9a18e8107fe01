/** The binary RPC between services. Apart from `../mod.ts`, so that browsers never load it. */

export { Dialer, Mesh } from "./dialer.ts";
export { type Endpoint, Link, type LoopClock } from "./link.ts";
export {
  type Handlers,
  MAX_FIRED,
  type OneWay,
  type Received,
  REPLAY_CHUNK_BYTES,
  type ReplyTo,
  type Role,
  type Sent,
} from "./messages.ts";

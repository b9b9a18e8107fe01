import { Reader } from "../bytes.ts";
import type { Cancel, Clock } from "../clock.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { type CallName, replies, type ReplyTo } from "./messages.ts";

interface Pending {
  name: CallName;
  resolve(reply: never): void;
  reject(refusal: Refusal): void;
  cancelTimeout: Cancel;
}

/** The calls on one link that wait for replies. A reply that comes after its timeout is ignored. */
export class PendingCalls {
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;

  constructor(readonly clock: Clock) {}

  /** `send` is given the call's id. */
  begin<K extends CallName>(
    name: K,
    timeoutMs: number,
    send: (callId: number) => void,
  ): Promise<ReplyTo<K>> {
    return new Promise((resolve, reject) => {
      if (this.#pending.size >= LIMITS.rpcPendingCalls) {
        throw new Refusal("unavailable", "too many calls are waiting on one service");
      }
      const id = this.#lastId = this.#lastId + 1 >>> 0;
      send(id);
      const cancelTimeout = this.clock.after(timeoutMs, () => {
        this.refuse(id, new Refusal("unavailable", `${name} got no reply in ${timeoutMs} ms`));
      });
      this.#pending.set(id, { name, resolve, reject, cancelTimeout });
    });
  }

  answer(callId: number, body: Uint8Array): void {
    const call = this.#pending.get(callId);
    if (!call) return;
    const reply = replies.get(call.name)!.read(new Reader(body));
    this.#end(callId)?.resolve(reply as never);
  }

  refuse(callId: number, refusal: Refusal): void {
    this.#end(callId)?.reject(refusal);
  }

  refuseAll(refusal: Refusal): void {
    for (const id of this.#pending.keys()) this.refuse(id, refusal);
  }

  #end(callId: number): Pending | undefined {
    const call = this.#pending.get(callId);
    this.#pending.delete(callId);
    call?.cancelTimeout();
    return call;
  }
}

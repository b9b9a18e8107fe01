/** The thread that SQLite blocks, so that the game loop never does. It answers calls in order. */

import type { Method } from "../calls.ts";
import { causeOf, Database } from "./database.ts";
import { Tables } from "./tables.ts";

export interface Call {
  /** Counts up from 1. */
  id: number;
  method: Method | "open";
  args: unknown[];
}
export type Answer = { id: number; result: unknown } | { id: number; cause: string };

const port = self as unknown as {
  onmessage(event: { data: Call }): void;
  postMessage(answer: Answer): void;
};

let tables: Tables;
/** The newest call that the caller has given up on. Shared, as a message would wait its turn. */
let abandoned: BigInt64Array;

function answer({ id, method, args }: Call): unknown {
  if (method === "open") {
    abandoned = args[1] as BigInt64Array;
    tables = new Tables(new Database(args[0] as string), Date.now);
    return;
  }
  const confirm = (): void => {
    if (id <= Atomics.load(abandoned, 0)) throw new Error("the call was abandoned");
  };
  confirm();
  return tables.call(method, args, confirm);
}

port.onmessage = ({ data: call }) => {
  try {
    port.postMessage({ id: call.id, result: answer(call) });
  } catch (error) {
    port.postMessage({ id: call.id, cause: causeOf(error) });
  }
};

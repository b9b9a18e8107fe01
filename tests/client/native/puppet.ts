import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { realTime } from "../../support/real_time.ts";
import { environment } from "./compilers.ts";

/** A C# client in its own process. See Puppet.cs. */
export class Puppet {
  readonly #told: { kind: string; value }[] = [];
  readonly #process;
  readonly #exited;
  #errors = "";
  #calls = 0;

  constructor([program, ...args]: string[], url: string, name: string, env = {}) {
    this.#process = spawn(program, [...args, "puppet", url, name], {
      env: { ...Deno.env.toObject(), ...environment(), ...env },
    });
    createInterface(this.#process.stdout).on("line", (line) => this.#told.push(JSON.parse(line)));
    this.#process.stderr.on("data", (text) => this.#errors += text);
    this.#process.stdin.on("error", () => {});
    this.#exited = once(this.#process, "close");
  }

  /** The values of one kind of event so far: state, path, refused or message. */
  told(kind: string) {
    if (this.#errors) throw new Error(this.#errors);
    return this.#told.filter((line) => line.kind === kind).map(({ value }) => value);
  }

  messages(type: string) {
    return this.told("message").filter((message) => message.type === type);
  }

  /** Calls a method of PoptideClient, or an accessor such as `get_State`, and awaits any task. */
  async call(method: string, ...args: unknown[]) {
    const id = `call ${++this.#calls}`;
    this.#process.stdin.write(`${JSON.stringify([id, method, ...args])}\n`);
    const { result, reason, message } = await realTime.until(method, () => this.told(id)[0]);
    if (reason) throw Object.assign(new Error(message), { reason });
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#process.kill();
    await this.#exited;
  }
}

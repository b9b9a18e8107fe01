/** Each kind of fault, how it is made and mended, and what is promised of it. */

import { sleep } from "../../../protocol/mod.ts";
import type { Contest } from "../../support/contest.ts";
import type { ServiceProcess } from "../../support/service_process.ts";
import type { Stack } from "../../support/stack.ts";
import type { Harm } from "./meter.ts";

export interface Scene {
  stack: Stack;
  contests: Contest[];
  /** Takes the store away, and returns how to bring it back. */
  breakStore(): Promise<() => unknown>;
}

export interface Fault {
  name: string;
  /** How many of every 20 faults are of this kind. */
  share: number;
  /** Beyond losing no match, which is promised of all. */
  promise?: { says: string; isKept(harm: Harm): boolean };
  strike(scene: Scene): Promise<void>;
}

/** Past both the lease and the links' heartbeats, so that the process is taken for dead. */
const STALL_MS = 2_000;

async function stall({ stack }: Scene, process: ServiceProcess, ms = STALL_MS): Promise<void> {
  process.stall();
  await sleep(stack.clock, ms);
  process.resume();
}

function busiestGateway({ stack, contests }: Scene): ServiceProcess {
  const contenders = contests.flatMap(({ contenders }) => contenders);
  const onFirst = contenders.filter(({ gateway }) => gateway === 0).length;
  return stack.gateways[onFirst * 2 >= contenders.length ? 0 : 1];
}

/** Busiest first. */
async function roomServices({ stack }: Scene): Promise<ServiceProcess[]> {
  const [a, b] = await Promise.all(stack.roomServices.map((each) => each.metric("poptide_rooms")));
  return a >= b ? stack.roomServices : stack.roomServices.toReversed();
}

/** The restart waits for the takeover, so that it is the peer's doing. */
async function replaceRoomService(scene: Scene, how: "kill" | "drain"): Promise<void> {
  const [victim, peer] = await roomServices(scene);
  await victim[how]();
  await scene.stack.until("the takeover", async () => {
    await sleep(scene.stack.clock, 100);
    return await peer.metric("poptide_rooms") >= scene.contests.length;
  }, 10_000);
  await victim.start();
}

export const FAULTS: Fault[] = [
  {
    name: "gateway killed",
    share: 3,
    async strike(scene) {
      const gateway = busiestGateway(scene);
      await gateway.kill();
      await gateway.start();
    },
  },
  {
    name: "gateway stalled 1 s",
    share: 1,
    strike: (scene) => stall(scene, busiestGateway(scene), 1_000),
  },
  {
    name: "timer service killed, standby",
    share: 3,
    promise: { says: "no pause", isKept: ({ announced }) => !announced },
    async strike({ stack: { timerServices: [serving] } }) {
      await serving.kill();
      await serving.start();
    },
  },
  {
    name: "timer service killed, no standby",
    share: 3,
    promise: { says: "pause < 1 s", isKept: ({ pauseMs }) => pauseMs < 1_000 },
    async strike({ stack: { timerServices } }) {
      await Promise.all(timerServices.map((each) => each.kill()));
      for (const each of timerServices) await each.start();
    },
  },
  {
    name: "timer service stalled 2 s",
    share: 1,
    strike: (scene) => stall(scene, scene.stack.timerServices[0]),
  },
  {
    name: "room service killed",
    share: 3,
    promise: {
      says: "pause < 3 s, rewind <= 0.6 s",
      isKept: ({ pauseMs, rewindMs }) => pauseMs < 3_000 && rewindMs <= 600,
    },
    strike: (scene) => replaceRoomService(scene, "kill"),
  },
  {
    name: "room service stalled 2 s",
    share: 2,
    strike: async (scene) => stall(scene, (await roomServices(scene))[0]),
  },
  {
    name: "room service drained, peer",
    share: 2,
    promise: {
      says: "pause < 200 ms, no rewind",
      isKept: ({ pauseMs, rewindMs }) => pauseMs < 200 && rewindMs === 0,
    },
    strike: (scene) => replaceRoomService(scene, "drain"),
  },
  {
    name: "room service drained, no peer",
    share: 1,
    promise: { says: "no rewind", isKept: ({ rewindMs }) => rewindMs === 0 },
    async strike(scene) {
      const [busy, other] = await roomServices(scene);
      await other.drain();
      await busy.drain();
      await Promise.all([busy.start(), other.start()]);
    },
  },
  {
    name: "store down",
    share: 1,
    promise: { says: "matches go on", isKept: ({ announced }) => !announced },
    async strike({ stack, breakStore }) {
      const mend = await breakStore();
      await sleep(stack.clock, STALL_MS);
      for (const service of stack.roomServices) {
        await stack.until(
          "/readyz and the metric to say so",
          async () => !await service.isReady() && await service.metric("poptide_store_up") === 0,
        );
      }
      await mend();
    },
  },
];

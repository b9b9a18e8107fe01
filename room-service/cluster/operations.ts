/** The operations that a room service carries out on its own rooms. */

import { Refusal } from "../../protocol/mod.ts";
import { beginCountdown } from "../rooms/phases.ts";
import { removePlayer } from "../rooms/presence.ts";
import type { Room } from "../rooms/room.ts";
import { seatOf } from "../rooms/state.ts";
import { inspect } from "../rooms/views.ts";
import type { Node } from "./node.ts";
import type { Operations } from "./peers.ts";

/** `node` is a function, because the node is built with these. */
export function localOperations(
  node: () => Node,
  service: Pick<Operations, "status" | "drain">,
): Operations {
  function on<T>(id: string, action: (room: Room) => T): T {
    const room = node().ownRoom(id);
    if (!room) throw new Refusal("unavailable", `room ${id} is moving to another room service`);
    return node().rooms.guard(room, action);
  }

  return {
    ...service,
    create: (state) => node().placement.admit(state),
    inspect: (id) => on(id, (room) => inspect(room, node().address)),
    start: (id) => on(id, beginCountdown),
    async close(id) {
      on(id, (room) => node().rooms.close(room, "an operator closed the room"));
      // So that the room is off every service's list when the answer comes.
      if (node().membership.storeIsUp) await node().saver.flush();
    },
    removePlayer: (id, seat) => on(id, (room) => removePlayer(room, seat, "an operator")),
    owns: (id) => node().ownRoom(id) !== undefined,
    inherited: (epochs) =>
      epochs.filter(([id, epoch]) => (node().rooms.get(id)?.epoch ?? 0) > epoch).map(([id]) => id),
    findSeat(playerId) {
      const { id, rooms, draining, takeover } = node();
      return {
        roomId: rooms.all().find(({ state }) => seatOf(state, playerId))?.state.id ?? "",
        member: draining || !takeover.isSettled ? "" : id,
      };
    },
  };
}

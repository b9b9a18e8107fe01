import type { ClientMessageOut } from "../../../protocol/mod.ts";
import type { Player } from "../../support/player.ts";
import type { World } from "../../support/world.ts";

const OPEN_FIELD = [
  "1..........",
  "...........",
  "...........",
  "...........",
  "..........2",
];

export function createRoom(password = ""): ClientMessageOut {
  return {
    type: "CreateRoom",
    name: "",
    password,
    map: "",
    mode: "ffa",
    bots: 0,
    botLevel: "easy",
    rules: [],
  };
}

/** Seats the players on an open field, and resolves with the room's id once they can move. */
export async function startMatch(world: World, ...players: Player[]): Promise<string> {
  const roomId = await world.operator.createRoom({ map: OPEN_FIELD });
  for (const player of players) await player.join(roomId);
  await world.operator.startRoom(roomId);
  await world.until(
    "play",
    async () => (await world.operator.inspectRoom(roomId)).phase === "playing",
  );
  return roomId;
}

export async function seatsOf(world: World, roomId: string) {
  return (await world.operator.inspectRoom(roomId)).players;
}

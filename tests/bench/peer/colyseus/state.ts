/** What Colyseus keeps in step with its clients: what Poptide sends, in the smallest types. */

import { schema, type SchemaType, t } from "@colyseus/schema";

export const PlayerState = schema({
  x: t.uint16(),
  y: t.uint16(),
  /** The index of the facing, plus 4 while moving. */
  pose: t.uint8(),
  status: t.uint8(),
  untilTick: t.uint16(),
  balloons: t.uint8(),
  range: t.uint8(),
  speed: t.uint8(),
  kick: t.boolean(),
  held: t.uint8(),
  name: t.string(),
  ready: t.boolean(),
}, "PlayerState");
export type PlayerState = SchemaType<typeof PlayerState>;

export const BalloonState = schema({
  seat: t.uint8(),
  cell: t.uint8(),
  range: t.uint8(),
  burstTick: t.uint16(),
}, "BalloonState");

export const ArenaState = schema({
  playing: t.boolean(),
  tick: t.uint16(),
  width: t.uint8(),
  height: t.uint8(),
  /** Row after row: terrain in three bits, the item in four, and water in the highest. */
  cells: t.array("uint8"),
  /** By seat. */
  players: t.array(PlayerState),
  /** By id. */
  balloons: t.map(BalloonState),
}, "ArenaState");
export type ArenaState = SchemaType<typeof ArenaState>;

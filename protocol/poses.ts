/**
 * Where the players are, packed by the bit, because motion is most of the traffic.
 *
 * A `u8` has bit n set when seat n follows. Then, highest bit first and padded with zeros to a
 * whole byte, each seat has: moving (1 bit), facing (2), x, y. A coordinate is its tile (4, and from
 * tile 15 on another 4 to add), whether it is off the tile's centre (1), and only if so, the units
 * into the tile (9).
 */

import { centreOf, TILE_UNITS, tileOf } from "./board.ts";
import type { Reader, Writer } from "./bytes.ts";
import { Refusal } from "./errors.ts";
import type { Field } from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { type Direction, DIRECTIONS } from "./movement.ts";

export interface Pose {
  seat: number;
  x: number;
  y: number;
  facing: Direction;
  moving: boolean;
}

/** The usual board is 15 tiles wide, so that its tiles never need the second four bits. */
const FAR_TILE = 15;

// Bits on their way to or from a byte. Coding is synchronous, so one pair serves every call.
let held = 0;
let heldCount = 0;

function put(writer: Writer, value: number, count: number): void {
  held = held << count | value;
  for (heldCount += count; heldCount >= 8; heldCount -= 8) {
    writer.u8(held >>> heldCount - 8);
  }
}

function get(reader: Reader, count: number): number {
  for (; heldCount < count; heldCount += 8) held = held << 8 | reader.u8();
  heldCount -= count;
  return held >>> heldCount & (1 << count) - 1;
}

function putCoordinate(writer: Writer, units: number): void {
  const tile = tileOf(units);
  if (units < 0 || tile >= LIMITS.maxMapSide) {
    throw new Refusal("malformed", "is off the board");
  }
  const offCentre = units !== centreOf(tile);
  put(writer, Math.min(tile, FAR_TILE), 4);
  if (tile >= FAR_TILE) put(writer, tile - FAR_TILE, 4);
  put(writer, Number(offCentre), 1);
  if (offCentre) put(writer, units % TILE_UNITS, 9);
}

function getCoordinate(reader: Reader): number {
  let tile = get(reader, 4);
  if (tile === FAR_TILE) tile += get(reader, 4);
  const units = get(reader, 1) ? get(reader, 9) : TILE_UNITS / 2;
  if (units >= TILE_UNITS) throw new Refusal("malformed", "is off the board");
  return tile * TILE_UNITS + units;
}

/** Poses in seat order. */
export const poses: Field<Pose[]> = {
  shape: { kind: "poses" },
  write(writer, values) {
    let seats = 0;
    for (const { seat } of values) {
      if (seats >> seat || seat >= LIMITS.seats) {
        throw new Refusal("malformed", "is not in seat order");
      }
      seats |= 1 << seat;
    }
    writer.u8(seats);
    heldCount = 0;
    for (const pose of values) {
      put(
        writer,
        Number(pose.moving) << 2 | DIRECTIONS.indexOf(pose.facing),
        3,
      );
      putCoordinate(writer, pose.x);
      putCoordinate(writer, pose.y);
    }
    if (heldCount > 0) put(writer, 0, 8 - heldCount);
  },
  read(reader) {
    const seats = reader.u8();
    const values: Pose[] = [];
    heldCount = 0;
    for (let seat = 0; seat < LIMITS.seats; seat++) {
      if (!(seats >> seat & 1)) continue;
      const moving = get(reader, 1) === 1;
      const facing = DIRECTIONS[get(reader, 2)];
      values.push({
        seat,
        x: getCoordinate(reader),
        y: getCoordinate(reader),
        facing,
        moving,
      });
    }
    return values;
  },
};

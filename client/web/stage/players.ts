/** A player on the board: walking, bubbled or cheering, and the marks that say who is who. */

import { type PlayerView, type Point, TILE_UNITS, tileAt, TILES, type View } from "../../mod.ts";
import { drawCharacter, type Stance } from "../art/characters.ts";
import { at, INK, oval, type Pen, ring, shadow, shape, TILE, WHITE, words } from "../art/pen.ts";
import type { TeamLook } from "../art/teams.ts";
import { drawBubble, drawShield } from "../art/water.ts";

const GOLD = "#ffd93d";
const TAG_CHARS = 12;
const PERCH = 30;

/** Where a player is, for the pen. */
export function spotOf({ x, y }: Point): Point {
  return { x: x * TILE / TILE_UNITS, y: y * TILE / TILE_UNITS };
}

/** The share of a player's body that is in bushes. */
export function coverOf(view: View, player: Point): number {
  const x = player.x / TILE_UNITS - 0.5, y = player.y / TILE_UNITS - 0.5;
  let cover = 0;
  for (const tileY of [Math.floor(y), Math.floor(y) + 1]) {
    for (const tileX of [Math.floor(x), Math.floor(x) + 1]) {
      if (tileAt(view, tileX, tileY) !== TILES.bush) continue;
      cover += (1 - Math.abs(x - tileX)) * (1 - Math.abs(y - tileY));
    }
  }
  return cover;
}

/** A player on a balloon is drawn standing on top of it, or would hide it. */
function perchOf({ balloons }: View, { x, y }: Point): number {
  const tilesAway = balloons.map(({ drawX, drawY }) =>
    Math.hypot(x / TILE_UNITS - 0.5 - drawX, y / TILE_UNITS - 0.5 - drawY)
  );
  return Math.max(0, 1 - (Math.min(...tilesAway) / 0.8) ** 2) * PERCH;
}

export function drawPlayer(
  pen: Pen,
  view: View,
  player: PlayerView,
  team: TeamLook | undefined,
  nowMs: number,
): void {
  const { seat, facing, moving, speed } = player;
  const ownMs = nowMs + seat * 730;
  const perch = perchOf(view, player);
  if (seat !== view.me?.seat) shadow(pen, 37, 33);
  else if (perch === 0) oval(pen, 0, 35, 43, 17, GOLD, 3.5);

  if (player.status === "trapped") {
    return at(pen, 0, -18 + Math.sin(ownMs / 260) * 6, () => {
      at(pen, 0, 10, () => {
        pen.rotate(Math.sin(ownMs / 330) * 0.3);
        drawCharacter(pen, seat, { facing: "down", mood: "alarmed", stride: ownMs / 60, team });
      }, 0.76);
      const wobble = Math.sin(ownMs / 110) * (0.02 + player.bubble * 0.05);
      pen.scale(1 + wobble, 1 - wobble);
      drawBubble(pen, 1 - player.bubble);
    });
  }
  if (view.phase === "results") {
    const hop = Math.abs(Math.sin(ownMs / 170)) * 30;
    return at(pen, 0, -hop, () => drawCharacter(pen, seat, { facing: "down", mood: "glad", team }));
  }
  const stance: Stance = {
    facing,
    stride: moving ? view.tick * (0.18 + speed * 0.005) : 0,
    mood: ownMs % 3400 < 130 ? "blink" : "calm",
    team,
  };
  at(pen, 0, 40 - perch, () => {
    const breath = moving ? 0 : Math.sin(ownMs / 300) * 0.02;
    pen.scale(1 - breath, 1 + breath);
    at(pen, 0, -40, () => drawCharacter(pen, seat, stance));
  });
  if (player.shielded) at(pen, 0, -12, () => drawShield(pen, nowMs));
}

/** Over the head, or in the top row under the feet. */
export function drawTag(pen: Pen, view: View, player: PlayerView, nowMs: number): void {
  const { x, y } = spotOf(player);
  const mine = player.seat === view.me?.seat, calling = mine && view.phase === "countdown";
  const way = y < TILE * (calling ? 2 : 1) ? -1 : 1;
  const edge = way > 0 ? -88 - perchOf(view, player) : 66;
  const inside = (half: number) => Math.min(Math.max(x, half), view.width * TILE - half);

  if (!mine) {
    const letters = [...player.name];
    const name = letters.length > TAG_CHARS
      ? `${letters.slice(0, TAG_CHARS - 1).join("")}…`
      : player.name;
    const half = Math.min(letters.length, TAG_CHARS) * 7 - 20;
    return at(pen, inside(half), y + edge, () => words(pen, name, 26, WHITE, 200));
  }
  const bob = Math.abs(Math.sin(nowMs / 200)) * (calling ? 22 : 5);
  at(pen, x, y + edge - way * bob, () => {
    if (calling) at(pen, inside(50) - x, way * -68, () => words(pen, "YOU", 58, GOLD));
    pen.scale(calling ? 1.8 : 1, way * (calling ? 1.8 : 1));
    shape(pen, "M-15-16H15L0 5Z", GOLD);
  });
  if (!calling) return;
  const pulse = nowMs % 900 / 900;
  at(pen, x, y - 10, () => {
    pen.globalAlpha = pulse;
    const radius = 70 + (1 - pulse) ** 2 * 260;
    ring(pen, radius, INK, 18);
    ring(pen, radius, GOLD, 10);
  });
}

/** The title's picture: every creature on a sandbar, one of them in trouble. */

import { LIMITS } from "../../mod.ts";
import { drawCharacter } from "./characters.ts";
import { at, type Pen, shadow, slab } from "./pen.ts";
import { drawBubble, drawLitBalloon } from "./water.ts";

const SPACING = 104;
const TURN_MS = 2_600;

/** 1,100 wide and 230 high. */
export function drawParade(pen: Pen, nowMs: number): void {
  slab(pen, [-548, 34, 1096, 78], 39, "#ffffff70", 0);
  slab(pen, [-534, 12, 1068, 86], 43, "#cf9a52", 0);
  slab(pen, [-534, 12, 1068, 68], 34, "#fbe7b2", 0);
  slab(pen, [-534, 12, 1068, 86], 43, "#0000", 5);

  const turn = Math.floor(nowMs / TURN_MS), through = nowMs % TURN_MS / TURN_MS;
  for (const [side, colour] of [[-1, "#ff7fb0"], [1, "#ffd93d"]] as const) {
    at(pen, side * 468, 18, () => drawLitBalloon(pen, 0.4 + Math.sin(nowMs / 900) * 0.1, colour));
  }
  for (let seat = 0; seat < LIMITS.seats; seat++) {
    at(pen, (seat - 3.5) * SPACING, 14, () => {
      shadow(pen, 38, 33);
      if (seat === (turn * 3 + 5) % LIMITS.seats) return drawAloft(pen, seat, through, nowMs);
      const hop = Math.max(0, Math.sin(nowMs / 260 - seat * 0.8) - 0.6) * 45;
      at(
        pen,
        0,
        -hop,
        () => drawCharacter(pen, seat, { facing: "down", mood: hop ? "glad" : "calm" }),
      );
    });
  }
}

function drawAloft(pen: Pen, seat: number, through: number, nowMs: number): void {
  const lift = Math.sin(through * Math.PI) ** 0.6;
  at(pen, 0, -14 - lift * 42, () => {
    at(pen, 0, 12, () => {
      drawCharacter(pen, seat, { facing: "down", mood: "alarmed", stride: nowMs / 60 });
    }, 1 - lift * 0.24);
    pen.globalAlpha = Math.min(1, lift * 2);
    drawBubble(pen, 1);
  });
}

/** Floors and what stands on them. */

import { at, dot, INK, line, oval, type Pen, shadow, shape, slab, WHITE } from "./pen.ts";
import type { Theme } from "./themes.ts";

export function drawFloor(pen: Pen, theme: Theme, x: number, y: number): void {
  pen.fillStyle = theme.floor[(x + y) % 2];
  pen.fillRect(-50, -50, 100, 100);
  const scatter = (x * 73 + y * 151 + x * y * 29) % 47;
  if (scatter % 3) return;
  at(pen, scatter - 23, scatter * 7 % 47 - 23, () => {
    if (scatter % 2) line(pen, "M-9 3L-11-4M0 3V-7M9 3L11-4", theme.speck, 3.5);
    else for (const [dx, dy] of [[-8, 4], [5, -5], [9, 8]]) dot(pen, dx, dy, 3, theme.speck);
  });
}

function drawCube(pen: Pen, [top, side]: readonly [string, string], radius: number): void {
  slab(pen, [-46, -36, 98, 90], radius, "#1b2a5526", 0);
  slab(pen, [-46, -58, 92, 104], radius, side, 0);
  slab(pen, [-46, -58, 92, 78], radius, top, 0);
  slab(pen, [-46, -58, 92, 104], radius, "#0000");
}

export function drawWall(pen: Pen, theme: Theme): void {
  drawCube(pen, theme.wall, 9);
  slab(pen, [-29, -43, 58, 48], 7, theme.wall[1], 0);
  slab(pen, [-29, -38, 58, 43], 7, "#ffffff24", 0);
  line(pen, "M-18-16q6-9 12 0t12 0t12 0", "#ffffff80", 5);
  line(pen, "M-16 22V44M16 22V44", "#1b2a5560", 3.5);
}

export function drawBlock(pen: Pen, theme: Theme, variant: number): void {
  const colours = theme.blocks[variant];
  drawCube(pen, colours, 20);
  line(pen, "M-34-30Q-34-46-18-46", "#ffffffb0", 5);
  at(pen, 2, -17, () => {
    const star = "M0-19L6-7L19-5L9 4L12 17L0 11L-12 17L-9 4L-19-5L-6-7Z";
    const shell = "M-7 16L-19-2Q-17-17 0-17T19-2L7 16Z";
    for (const [y, colour] of [[3, colours[1]], [0, "#fff6dc"]] as const) {
      at(pen, 0, y, () => {
        shape(pen, variant ? star : shell, colour, 0);
        line(pen, variant ? star : shell, colour, 4);
      });
    }
    if (!variant) line(pen, "M0 10V-11M-4 10L-11-7M4 10L11-7", colours[0], 2.5);
  });
}

export function drawBox(pen: Pen): void {
  drawCube(pen, ["#dba467", "#a46c38"], 6);
  slab(pen, [-33, -46, 66, 54], 3, "#c48a4e", 3);
  line(pen, "M-31-44L31 6M31-44L-31 6", "#f0c690", 8);
  slab(pen, [-33, -46, 66, 54], 3, "#0000", 3);
  line(pen, "M-44 33H44", "#1b2a5560", 3);
}

export function drawBush(pen: Pen): void {
  shadow(pen, 38, 48);
  const puffs = [[-24, 18, 27], [24, 18, 27], [-25, -22, 26], [25, -22, 26], [0, -44, 29]];
  for (const [x, y, radius] of puffs) dot(pen, x, y, radius + 4.5, INK);
  for (const [x, y, radius] of puffs) dot(pen, x, y, radius, y > 0 ? "#23985a" : "#35b868");
  dot(pen, 0, -6, 32, "#35b868");
  line(pen, "M-16-50q8-11 20-8M-38-20q3-11 12-12M2-8q9 9 20 0", "#8ce68f", 5);
  for (const [x, y] of [[24, -28], [-14, 4], [26, 20]]) {
    dot(pen, x, y, 6, WHITE);
    dot(pen, x, y, 2.5, "#ffc93d");
  }
}

export function drawSpikes(pen: Pen): void {
  oval(pen, 0, 6, 42, 36, "#1b2a5528", 0);
  for (const [x, y] of [[-17, -6], [17, -6], [-24, 26], [24, 26], [0, 16]]) {
    at(pen, x, y, () => {
      shape(pen, "M-11 0L0-27L11 0Q0 7-11 0Z", "#dfe6f5", 3.5);
      shape(pen, "M1-20L9-1L1 2Z", "#8f9cc0", 0);
    });
  }
}

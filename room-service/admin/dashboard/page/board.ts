/// <reference lib="dom" />
/** Draws a room's board as a plan. One tile is one unit of the canvas's transform. */

import type { InspectedPlayer, InspectedRoom } from "../../../operator.ts";

type Pen = CanvasRenderingContext2D;

const TILE_UNITS = 300;
const TILE_PIXELS = 64;
const FLOORS = ["#eef3e6", "#e5ecda"];
const TERRAIN: Record<string, [fill: string, mark: string]> = {
  "#": ["#566579", ""],
  "x": ["#e3b877", ""],
  "o": ["#b98348", "✕"],
  "*": ["#79bd78", ""],
  "^": ["#aab3bd", "▲"],
};

/** Which of the style sheet's `--colour-N` a player wears. */
export function colourNumber(room: InspectedRoom, player: InspectedPlayer): number {
  return room.mode === "teams" ? player.team : player.seat;
}

export function drawBoard(canvas: HTMLCanvasElement, room: InspectedRoom): void {
  canvas.width = room.board[0].length * TILE_PIXELS;
  canvas.height = room.board.length * TILE_PIXELS;
  const pen = canvas.getContext("2d")!;
  pen.scale(TILE_PIXELS, TILE_PIXELS);

  room.board.forEach((row, y) =>
    [...row].forEach((tile, x) => {
      square(pen, x, y, 0, FLOORS[(x + y) % 2]);
      if (!TERRAIN[tile]) return;
      square(pen, x, y, 0.04, TERRAIN[tile][0]);
      write(pen, x + 0.5, y + 0.5, TERRAIN[tile][1], 0.55, "#0005");
    })
  );
  for (const { x, y, item } of room.items) {
    square(pen, x, y, 0.16, "#ffe45e");
    write(pen, x + 0.5, y + 0.5, item.slice(0, 2), 0.36, "#5b4a00");
  }
  for (const { x, y } of room.water) square(pen, x, y, 0, "#4cc3ffcc");
  for (const { x, y, range } of room.balloons) {
    square(pen, x, y, 0.1, "#bfe6ff");
    disc(pen, x + 0.5, y + 0.5, 0.3, "#2aa5f0");
    write(pen, x + 0.5, y + 0.5, `↔${range}`, 0.26, "#fff");
  }
  const styles = getComputedStyle(canvas);
  for (const player of room.players.filter(({ status }) => status !== "out")) {
    const x = player.x / TILE_UNITS, y = player.y / TILE_UNITS;
    if (player.status === "trapped") disc(pen, x, y, 0.62, "#4cc3ff99");
    disc(pen, x, y, 0.46, "#fff");
    disc(pen, x, y, 0.4, styles.getPropertyValue(`--colour-${colourNumber(room, player)}`));
    write(pen, x, y, `${player.seat}`, 0.48, "#fff");
  }
}

function square(pen: Pen, x: number, y: number, inset: number, fill: string): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x + inset, y + inset, 1 - 2 * inset, 1 - 2 * inset, inset && 0.14);
  pen.fill();
}

function disc(pen: Pen, x: number, y: number, radius: number, fill: string): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** In pixels, because browsers round a font size of less than one. */
function write(pen: Pen, x: number, y: number, text: string, size: number, fill: string): void {
  pen.save();
  pen.resetTransform();
  pen.font = `700 ${size * TILE_PIXELS}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = fill;
  pen.fillText(text, x * TILE_PIXELS, (y + 0.03) * TILE_PIXELS);
  pen.restore();
}

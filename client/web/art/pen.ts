/// <reference lib="dom" />
/** The few strokes that all the art is made of. A tile is 100 across, with (0, 0) at its centre. */

export type Pen = CanvasRenderingContext2D;

export const TILE = 100;
export const INK = "#1b2a55";
export const WHITE = "#fff";
const FONT = 'ui-rounded, Nunito, "Trebuchet MS", system-ui, sans-serif';
const OUTLINE = 4.5;

const paths = new Map<string, Path2D>();

/** SVG path data, parsed once. Only constant strings belong here. */
function parsed(data: string): Path2D {
  if (!paths.has(data)) paths.set(data, new Path2D(data));
  return paths.get(data)!;
}

/** Paints `path`, or without one what the pen has just traced. */
function paint(pen: Pen, fill: string, outline: number, path?: Path2D): void {
  pen.fillStyle = fill;
  if (path) pen.fill(path);
  else pen.fill();
  if (outline > 0) stroke(pen, INK, outline, path);
}

function stroke(pen: Pen, colour: string, width: number, path?: Path2D): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  if (path) pen.stroke(path);
  else pen.stroke();
}

export function shape(pen: Pen, data: string, fill: string, outline = OUTLINE): void {
  paint(pen, fill, outline, parsed(data));
}

export function line(pen: Pen, data: string, colour = INK, width = OUTLINE): void {
  stroke(pen, colour, width, parsed(data));
}

/** A thick line with an outline. */
export function tube(pen: Pen, data: string, colour: string, width: number): void {
  line(pen, data, INK, width + OUTLINE * 2);
  line(pen, data, colour, width);
}

export function oval(
  pen: Pen,
  x: number,
  y: number,
  radiusX: number,
  radiusY: number,
  fill: string,
  outline = OUTLINE,
): void {
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, 0, 0, Math.PI * 2);
  paint(pen, fill, outline);
}

export function dot(pen: Pen, x: number, y: number, radius: number, fill: string): void {
  oval(pen, x, y, radius, radius, fill, 0);
}

export function ring(pen: Pen, radius: number, colour: string, width: number, share = 1): void {
  pen.beginPath();
  pen.arc(0, 0, radius, -Math.PI / 2, Math.PI * (2 * share - 0.5));
  stroke(pen, colour, width);
}

export function slab(
  pen: Pen,
  [x, y, width, height]: readonly [number, number, number, number],
  radius: number,
  fill: string,
  outline = OUTLINE,
): void {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  paint(pen, fill, outline);
}

export function shadow(pen: Pen, y: number, radius: number): void {
  oval(pen, 0, y, radius, radius * 0.36, "#1b2a5530", 0);
}

/** Outlined words, centred on the origin, and squeezed if wider than `maxWidth`. */
export function words(pen: Pen, text: string, size: number, fill: string, maxWidth = 500): void {
  pen.font = `800 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = Math.min(size * 0.3, 13);
  pen.strokeStyle = INK;
  pen.strokeText(text, 0, 0, maxWidth);
  pen.fillStyle = fill;
  pen.fillText(text, 0, 0, maxWidth);
}

/** Draws with the origin at (x, y), and puts the pen back as it was. */
export function at(pen: Pen, x: number, y: number, draw: () => void, scale = 1): void {
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}

/** Draws the right half of something, and its reflection. */
export function mirrored(pen: Pen, draw: (side: number) => void): void {
  for (const side of [1, -1]) {
    pen.save();
    pen.scale(side, 1);
    draw(side);
    pen.restore();
  }
}

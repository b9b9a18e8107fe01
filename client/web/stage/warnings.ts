import { DIRECTIONS, isSolid, STEPS, tileAt, type View } from "../../mod.ts";
import { type Pen, slab, TILE } from "../art/pen.ts";

/** The share of a fuse after which its reach shows on the floor. */
const WARN_FROM = 0.55;

/** Tints the tiles that each balloon is about to soak. */
export function drawWarnings(pen: Pen, view: View): void {
  if (view.phase !== "playing") return;
  for (const { x, y, range, fuse } of view.balloons) {
    if (fuse < WARN_FROM) continue;
    pen.globalAlpha = 0.12 + (fuse - WARN_FROM) / (1 - WARN_FROM) * 0.33;
    for (const direction of DIRECTIONS) {
      for (let n = 1; n <= range; n++) {
        const tileX = x + STEPS[direction].x * n, tileY = y + STEPS[direction].y * n;
        if (isSolid(tileAt(view, tileX, tileY))) break;
        slab(pen, [tileX * TILE + 12, tileY * TILE + 12, 76, 76], 26, "#1e9bff", 0);
      }
    }
  }
  pen.globalAlpha = 1;
}

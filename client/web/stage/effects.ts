/** Short flourishes over the board. None of them bears on play. */

import type { Point } from "../../mod.ts";
import { drawCharacter } from "../art/characters.ts";
import { drawDart } from "../art/items.ts";
import { at, dot, type Pen, ring, shape, slab, WHITE, words } from "../art/pen.ts";
import type { TeamLook } from "../art/teams.ts";

/** Draws at the origin, as `t` runs from 0 to 1. */
type Draw = (pen: Pen, t: number) => void;

/** Enough for a long chain; past it, the oldest go. */
const MAX_EFFECTS = 360;
const DROPS = [WHITE, "#9fe6ff", "#2fb4ff"];
const CONFETTI = ["#ffd93d", "#ff7fb0", "#5fd068", "#2fb4ff", "#b07cff", WHITE];

const between = (low: number, high: number) => low + Math.random() * (high - low);
const easeOut = (t: number) => 1 - (1 - t) ** 3;

export class Effects {
  #live: { spot: Point; bornMs: number; lifeMs: number; draw: Draw }[] = [];

  add(spot: Point, lifeMs: number, draw: Draw): void {
    this.#live.push({ spot, bornMs: performance.now(), lifeMs, draw });
    if (this.#live.length > MAX_EFFECTS) this.#live.shift();
  }

  draw(pen: Pen, nowMs: number): void {
    this.#live = this.#live.filter(({ bornMs, lifeMs }) => nowMs < bornMs + lifeMs);
    for (const { spot, bornMs, lifeMs, draw } of this.#live) {
      at(pen, spot.x, spot.y, () => draw(pen, Math.max(0, nowMs - bornMs) / lifeMs));
    }
  }

  splash(spot: Point, drops: number): void {
    this.#scatter(spot, drops, 90, (pen, i) => dot(pen, 0, 0, 7 + i % 3 * 2, DROPS[i % 3]));
  }

  shatter(spot: Point, colours: readonly string[]): void {
    this.#scatter(spot, 6, 110, (pen, i) => {
      slab(pen, [-15, -12, 30, 24], 7, colours[i % colours.length], 3.5);
    });
  }

  sparkle(spot: Point): void {
    this.#scatter(spot, 7, 90, (pen) => {
      shape(pen, "M0-15Q2-2 15 0Q2 2 0 15Q-2 2-15 0Q-2-2 0-15Z", "#ffd93d", 2.5);
    });
  }

  dust(spot: Point): void {
    const drift = between(-10, 10);
    this.add(spot, 320, (pen, t) => dot(pen, drift, 38 - t * 12, 11 * (1 - t), "#ffffffd0"));
  }

  ripple(spot: Point, radius: number): void {
    this.add(spot, 340, (pen, t) => ring(pen, radius * (0.3 + easeOut(t)), WHITE, 16 * (1 - t)));
  }

  shout(spot: Point, text: string, colour: string): void {
    this.add(spot, 950, (pen, t) => {
      pen.globalAlpha = Math.min(1, (1 - t) * 4);
      const size = 0.5 + easeOut(Math.min(1, t * 5)) * 0.5;
      at(pen, 0, -easeOut(t) * 55, () => words(pen, text, 40, colour), size);
    });
  }

  /** A popped player tumbles up and off the board. */
  tumble(spot: Point, seat: number, team?: TeamLook): void {
    const way = Math.sign(between(-1, 1));
    this.add(spot, 1100, (pen, t) => {
      pen.globalAlpha = Math.min(1, (1 - t) * 3);
      pen.translate(way * t * 120, t * (t * 900 - 720));
      pen.rotate(way * t * 7);
      drawCharacter(pen, seat, { facing: "down", mood: "beaten", team });
    });
  }

  dart(from: Point, to: Point): void {
    this.add(from, 180, (pen, t) => {
      pen.translate((to.x - from.x) * t, (to.y - from.y) * t);
      pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
      slab(pen, [-130, -4, 110, 8], 4, "#ffffffb0", 0);
      drawDart(pen);
    });
  }

  confetti(width: number, height: number): void {
    for (let i = 0; i < 110; i++) {
      const spot = { x: between(0, width), y: between(-height * 0.6, -60) }, turns = between(8, 22);
      this.add(spot, between(2200, 3600), (pen, t) => {
        pen.globalAlpha = Math.min(1, (1 - t) * 6);
        pen.translate(Math.sin(t * turns) * 30, t * height * 1.4);
        pen.rotate(t * turns);
        slab(pen, [-14, -8, 28, 16], 3, CONFETTI[i % CONFETTI.length], 2.5);
      });
    }
  }

  /** Throws pieces up and outward; they spin and shrink as they fall. */
  #scatter(spot: Point, count: number, reach: number, piece: (pen: Pen, i: number) => void): void {
    for (let i = 0; i < count; i++) {
      const angle = between(0, Math.PI * 2), far = between(0.4, 1) * reach, up = between(160, 380);
      this.add(spot, between(420, 680), (pen, t) => {
        const x = Math.cos(angle) * far * t, y = Math.sin(angle) * far * t - up * t * (1 - t);
        at(pen, x, y, () => {
          pen.rotate(angle + t * 6);
          piece(pen, i);
        }, 1 - t ** 3);
      });
    }
  }
}

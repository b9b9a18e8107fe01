import { type Item, ITEMS } from "../../protocol/mod.ts";
import type { Match } from "./match.ts";

/** Scrambles two 32-bit numbers into one. */
export function mix(seed: number, value: number): number {
  let bits = Math.imul(seed ^ 0x9e3779b9, 0x85ebca6b) + Math.imul(value + 1, 0xc2b2ae35);
  bits = Math.imul(bits ^ bits >>> 16, 0x85ebca6b);
  bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
  return (bits ^ bits >>> 16) >>> 0;
}

/** What a block on this tile hides. It follows from the seed alone, whenever the block breaks. */
export function dropAt({ seed, width, rules }: Match, x: number, y: number): Item | undefined {
  const roll = mix(seed, y * width + x);
  if (roll % 100 >= rules.dropPercent) return undefined;
  const total = ITEMS.reduce((sum, item) => sum + rules[`${item}Weight`], 0);
  let pick = mix(seed, roll) % total;
  return ITEMS.find((item) => (pick -= rules[`${item}Weight`]) < 0);
}

/**
 * Every item, with its default share of the drops. An item's number on the wire is its place here,
 * counted from 1, so new ones go at the end.
 */
export const ITEM_WEIGHTS = {
  balloon: 28,
  range: 28,
  speed: 22,
  fullRange: 3,
  kick: 5,
  needle: 6,
  shield: 4,
  dart: 4,
} as const;

export type Item = keyof typeof ITEM_WEIGHTS;
export const ITEMS = Object.keys(ITEM_WEIGHTS) as readonly Item[];

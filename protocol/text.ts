import { Refusal } from "./errors.ts";

/** Control characters, line breaks, and the marks that would turn the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Cs}\u202a-\u202e\u2066-\u2069]/u;

/** A user's text without the space around it. Refused if too long or not one printable line. */
export function cleanText(what: string, text: string, maxChars: number): string {
  const clean = text.trim();
  if ([...clean].length > maxChars) {
    throw new Refusal("badText", `${what} is longer than ${maxChars} characters`);
  }
  if (UNPRINTABLE.test(clean)) throw new Refusal("badText", `${what} has a control character`);
  return clean;
}

/** What outlives a reload. Tokens stay with their tab, so that two tabs are two players. */

const HOMES = {
  name: "localStorage",
  muted: "localStorage",
  loginToken: "sessionStorage",
  resumeToken: "sessionStorage",
} as const;
type Key = keyof typeof HOMES;

/** A browser that blocks storage throws at any use of it. Values then last as long as the page. */
const unstored = new Map<Key, string>();

export function recall(key: Key): string {
  try {
    return unstored.get(key) ?? globalThis[HOMES[key]].getItem(`poptide.${key}`) ?? "";
  } catch {
    return "";
  }
}

export function save(key: Key, value: string): void {
  try {
    globalThis[HOMES[key]].setItem(`poptide.${key}`, value);
  } catch {
    unstored.set(key, value);
  }
}

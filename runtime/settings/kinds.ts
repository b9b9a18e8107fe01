/** The kinds of value that a setting can have. */

export interface Kind<T> {
  /** What to tell someone who gave something else. */
  accepts: string;
  /** Undefined when `text` is not accepted. */
  parse(text: string): T | undefined;
  /** Kept out of every message. */
  secret?: boolean;
}

export function whole(min: number, max: number): Kind<number> {
  return {
    accepts: `a whole number from ${min} to ${max}`,
    parse: (text) => /^\d+$/.test(text) && +text >= min && +text <= max ? +text : undefined,
  };
}

export function oneOf<const T extends string>(...values: T[]): Kind<T> {
  return {
    accepts: values.join(", "),
    parse: (text) => values.find((value) => value === text.toLowerCase()),
  };
}

export function matching(accepts: string, pattern: RegExp): Kind<string> {
  return { accepts, parse: (text) => pattern.test(text) ? text : undefined };
}

/** A setting that may be left empty. */
export function optional(kind: Kind<string>): Kind<string> {
  return { ...kind, parse: (text) => text === "" ? "" : kind.parse(text) };
}

export function listOf(kind: Kind<string>, min: number, max: number): Kind<string[]> {
  return {
    accepts: `up to ${max}, with commas between, each ${kind.accepts}`,
    parse(text) {
      const values = [...new Set(text.split(",").map((part) => part.trim()).filter(Boolean))].map(
        kind.parse,
      );
      const fits = values.length >= min && values.length <= max;
      return fits && values.every((value) => value !== undefined) ? values : undefined;
    },
  };
}

const SWITCH = new Map([["true", true], ["1", true], ["on", true], ["false", false], ["0", false], [
  "off",
  false,
]]);
export const onOff: Kind<boolean> = {
  accepts: "true, false",
  parse: (text) => SWITCH.get(text.toLowerCase()),
};

export const port: Kind<number> = whole(1, 65535);
export const text: Kind<string> = { accepts: "any text", parse: (text) => text };
export const path: Kind<string> = matching("a path", /./);
export const host: Kind<string> = matching(
  "an IP address or a host name",
  /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i,
);
export const secret: Kind<string> = optional({
  ...matching("16 characters or more", /^.{16,}$/),
  secret: true,
});

export const address: Kind<string> = {
  accepts: "a host:port",
  parse(text) {
    const [, digits] = /^(?:[\w.-]{1,253}|\[[\da-f:.]+\]):(\d+)$/i.exec(text) ?? [];
    return digits && port.parse(digits) ? text : undefined;
  },
};

export function url(...schemes: string[]): Kind<string> {
  return {
    accepts: `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`,
    parse: (text) =>
      schemes.some((scheme) => URL.parse(text)?.protocol === `${scheme}:`) ? text : undefined,
  };
}

export const origin: Kind<string> = {
  accepts: "an origin such as https://example.com, or *",
  parse: (text) => text === "*" ? text : url("http", "https").parse(text) && new URL(text).origin,
};

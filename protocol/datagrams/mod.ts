/** The datagram path's messages, and the tag that ties each to its connection. */

export * from "./messages.ts";
export * from "./seal.ts";
export * from "./tag.ts";

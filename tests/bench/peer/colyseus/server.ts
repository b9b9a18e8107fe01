/** The Colyseus server, for Node. The benchmark bundles it, with the rules that it imports. */

import process from "node:process";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { ArenaRoom } from "./room.ts";

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("arena", ArenaRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("listening");
// The benchmark holds the other end, so this process never outlives it.
process.stdin.on("close", () => process.exit()).resume();

/** Computer players. They act through ordinary inputs and know only what a player can see. */

export { Bot } from "./bot.ts";

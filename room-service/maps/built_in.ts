import courtyard from "./courtyard.txt" with { type: "text" };
import island from "./island.txt" with { type: "text" };
import reef from "./reef.txt" with { type: "text" };
import thicket from "./thicket.txt" with { type: "text" };
import warehouse from "./warehouse.txt" with { type: "text" };
import { type GameMap, parseMap } from "./parse.ts";

/** The first is the default. */
export const BUILT_IN_MAPS: readonly GameMap[] = Object
  .entries({ courtyard, warehouse, thicket, reef, island })
  .map(([name, text]) => parseMap(name, text));

/** Where opponents could cut off an escape. */

import { TILE_UNITS } from "../../protocol/mod.ts";
import type { Forecast } from "./forecast.ts";
import { ticksToLeave } from "./route.ts";
import { MAX_CELLS, tilesApart } from "./sight.ts";

/** Opponents are followed for this many steps. */
const RIVAL_STEPS = 6;

const queue = new Int16Array(MAX_CELLS);

/** Fills in `barredAt`: how soon the nearest opponent could walk to each cell. */
export function reckonWithRivals(forecast: Forecast): void {
  const { sight, barredAt } = forecast;
  for (const rival of sight.opponents) {
    if (rival.status !== "alive" || tilesApart(rival, sight.me) > 2 * RIVAL_STEPS) continue;
    const tileTicks = TILE_UNITS / rival.speed | 0;
    barredAt[queue[0] = sight.cellUnder(rival)] = 0;
    for (let head = 0, count = 1; head < count; head++) {
      const cell = queue[head];
      if (barredAt[cell] >= RIVAL_STEPS * tileTicks) break;
      for (let way = 0; way < 4; way++) {
        const next = cell + sight.steps[way];
        const time = head === 0 ? ticksToLeave(rival, way) : barredAt[cell] + tileTicks;
        if (time >= barredAt[next] || !forecast.isOpen(next) || count === MAX_CELLS) continue;
        barredAt[next] = time;
        queue[count++] = next;
      }
    }
  }
}

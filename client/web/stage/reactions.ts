/** What each event of a match looks and sounds like. */

import {
  type MatchEvents,
  NO_SEAT,
  type Point,
  type Replay,
  STEPS,
  tileAt,
  TILES,
  type View,
} from "../../mod.ts";
import { ITEM_LOOKS } from "../art/items.ts";
import { TILE, WHITE } from "../art/pen.ts";
import { play } from "../sound.ts";
import { spotOf } from "./players.ts";
import { blockVariant, middle } from "./scenery.ts";
import type { Stage } from "./stage.ts";

/** Reports that `who` did something, perhaps to `whom`. */
export type Tell = (who: string, did: string, whom?: string) => void;

interface Scene {
  stage: Stage;
  /** As last drawn, which is just before the event. */
  view: View;
  tell: Tell;
}

const BOX_COLOURS = ["#dba467", "#a46c38"];
const onTile = ({ x, y }: Point): Point => ({ x: middle(x), y: middle(y) });
const playerIn = (view: View, seat: number) => view.players.find((player) => player.seat === seat);

const REACTIONS: { [K in keyof MatchEvents]?: (event: MatchEvents[K], scene: Scene) => void } = {
  BalloonPlaced({ seat }, { view }) {
    // The player's own was heard at the key press.
    if (seat !== view.me?.seat) play("place", 0.35);
  },

  BalloonBurst({ tiles, balloons, blocks }, { stage, view }) {
    play("burst", Math.min(1.3, 0.6 + balloons.length * 0.15));
    stage.shake(Math.min(9, 1.5 + balloons.length * 1.5));
    for (const tile of tiles) stage.effects.splash(onTile(tile), tiles.length > 30 ? 1 : 3);
    for (const { x, y } of blocks) {
      const colours = stage.scenery?.theme.blocks[blockVariant(x, y)];
      const wooden = !colours || tileAt(view, x, y) === TILES.box;
      stage.effects.shatter(onTile({ x, y }), wooden ? BOX_COLOURS : colours);
    }
  },

  PlayerChanged({ seat, status, bySeat }, { stage, view, tell }) {
    const player = playerIn(view, seat), by = bySeat === seat ? undefined : playerIn(view, bySeat);
    if (!player) return;
    const { effects } = stage, spot = spotOf(player);
    const volume = seat === view.me?.seat || bySeat === view.me?.seat ? 1 : 0.5;
    if (status === "trapped") {
      play("trap", volume);
      effects.ripple(spot, 80);
      if (by) tell(by.name, "trapped", player.name);
      else tell(player.name, "got soaked");
    } else if (status === "out") {
      play("pop", volume);
      stage.shake(7);
      effects.ripple(spot, 130);
      effects.splash(spot, 14);
      effects.tumble(spot, seat, stage.teamOf(seat));
      stage.shout(spot, "POP!", "#ff7fb0");
      if (by) tell(by.name, "popped", player.name);
      else tell(player.name, "is out");
    } else if (bySeat !== NO_SEAT) {
      play("free", volume);
      effects.sparkle(spot);
      stage.shout(spot, "Free!", "#8ce68f");
      if (by) tell(by.name, "rescued", player.name);
      else tell(player.name, "broke free");
    }
  },

  ItemTaken(taken, { stage, view }) {
    stage.effects.ripple(onTile(taken), 45);
    if (taken.seat !== view.me?.seat) return;
    play("item");
    stage.effects.sparkle(onTile(taken));
    const item = view.items.find(({ x, y }) => x === taken.x && y === taken.y)?.item;
    if (!item || item === "unknown") return;
    stage.shout(onTile(taken), `+ ${ITEM_LOOKS[item].label}`, WHITE);
  },

  BoxPushed({ x, y, direction }, { stage }) {
    const step = STEPS[direction];
    play("push", 0.7);
    stage.slide({ x: x + step.x, y: y + step.y }, step);
  },

  DartThrown(dart, { stage, view }) {
    const thrower = playerIn(view, dart.seat);
    play("dart");
    if (thrower) stage.effects.dart(spotOf(thrower), onTile(dart));
  },

  Results({ draw, standings }, { stage, view }) {
    const mine = standings.find(({ seat }) => seat === view.me?.seat);
    const cheer = !draw && (!mine || mine.rank === 1);
    play(cheer ? "win" : "lose");
    if (cheer) stage.effects.confetti(view.width * TILE, view.height * TILE);
  },
};

export function react(
  source: Pick<Replay, "on">,
  stage: Stage,
  tell: Tell,
  signal: AbortSignal,
): void {
  for (const name of Object.keys(REACTIONS) as (keyof MatchEvents)[]) {
    const cancel = source.on(name, (event) => {
      // A hidden tab draws nothing, so its last view is stale and its effects would pile up.
      if (!stage.view || document.hidden) return;
      REACTIONS[name]!(event as never, { stage, view: stage.view, tell });
    });
    signal.addEventListener("abort", cancel);
  }
}

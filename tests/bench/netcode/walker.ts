import {
  type Client,
  type Direction,
  DIRECTIONS,
  isSolid,
  type PlayerView,
  STEPS,
  tileAt,
  tileOf,
  type View,
} from "../../../client/mod.ts";

const FRAMES_PER_TURN = 15;
const FRAMES_PER_PRESS = 60;
const MIN_PRESS_TICKS = 45;

/** A restless player, who turns about four times a second and never looks out for water. */
export class Walker {
  /** The tick on the player's own clock of each balloon press. */
  readonly pressTicks: number[] = [];
  #direction?: Direction;

  constructor(readonly client: Client, readonly random: () => number) {
    // Held through the countdown. While nobody moves no motion is sent, which is no network's fault.
    this.#direction = DIRECTIONS[Math.floor(random() * DIRECTIONS.length)];
    client.steer(this.#direction);
  }

  /** Acts on one frame. Returns the new direction, if it turned. */
  act(view: View, me: PlayerView): Direction | undefined {
    const x = tileOf(me.x), y = tileOf(me.y);
    // Only where the rules allow a balloon, so that every press should reach the server.
    const mayPlace = me.status === "alive" &&
      view.tick > (this.pressTicks.at(-1) ?? -Infinity) + MIN_PRESS_TICKS &&
      view.balloons.filter(({ seat }) => seat === me.seat).length < me.balloons &&
      view.balloons.every((balloon) => Math.hypot(balloon.x - x, balloon.y - y) > 1.5);
    if (mayPlace && this.random() * FRAMES_PER_PRESS < 1) {
      this.client.placeBalloon();
      this.pressTicks.push(view.tick);
      return undefined;
    }
    if (this.random() * FRAMES_PER_TURN >= (me.moving ? 1 : 2)) return undefined;
    const open = DIRECTIONS.filter((direction) =>
      direction !== this.#direction &&
      !isSolid(tileAt(view, x + STEPS[direction].x, y + STEPS[direction].y))
    );
    this.#direction = open[Math.floor(this.random() * open.length)];
    this.client.steer(this.#direction);
    return this.#direction;
  }
}

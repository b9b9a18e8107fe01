import assert from "node:assert/strict";
import { FORFEIT } from "../../room-service/game/mod.ts";
import { MotionSampler } from "../../room-service/game_view.ts";
import { right, scene, up } from "./game/scene.ts";

Deno.test("motion is made only when a pose has changed, or for someone new", () => {
  const game = scene("1..2.3"), sampler = new MotionSampler();
  const sample = () =>
    sampler.sample(game.match)?.poses.map(({ x, facing, moving }) => [x, facing, moving])[0];
  assert.deepEqual(sample(), [150, "down", false]);
  game.run(3);
  assert.equal(sample(), undefined);
  game.run(3, right);
  assert.deepEqual(sample(), [210, "right", true]);
  game.run(3);
  assert.deepEqual(sample(), [210, "right", false]);
  game.run(3, up);
  assert.deepEqual(sample(), [210, "up", false]);
  assert.equal(sample(), undefined);
  sampler.forget();
  assert.deepEqual(sample(), [210, "up", false]);
});

Deno.test("motion leaves out whoever is out", () => {
  const game = scene("1.2.3"), sampler = new MotionSampler();
  sampler.sample(game.match);
  const motion = sampler.sample(game.run(3, 0, FORFEIT).match)!;
  assert.deepEqual([motion.playTick, motion.poses.map(({ seat }) => seat)], [3, [0, 2]]);
});

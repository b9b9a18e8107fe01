/**
 * A room as the store keeps it: the line `poptide-checkpoint <version> <CRC-32 of the rest>`, then
 * JSON. The input log is kept beside it, so that only its new part is written each time.
 */

import { crc32 } from "node:zlib";
import type { Tile } from "../../protocol/mod.ts";
import { type Match, RULES_VERSION } from "../game/mod.ts";
import type { Game, RoomState } from "../rooms/state.ts";

const CHECKPOINT_VERSION = 1;

export class CheckpointError extends Error {}

export interface Checkpoint {
  state: RoomState;
  /** Whether it was a draining owner's last, with a peer ready to play straight on. */
  handedOver: boolean;
  logBytes: number;
}

/** The match's rules are the room's, and its tiles take a quarter of the space as one string. */
interface Stored extends Omit<Checkpoint, "state"> {
  rulesVersion: number;
  state: Omit<RoomState, "game"> & {
    game:
      | Omit<Game, "match"> & { match: Omit<Match, "rules" | "tiles"> & { tiles: string } }
      | null;
  };
}

export function writeCheckpoint({ state, handedOver, logBytes }: Checkpoint): string {
  const match = state.game?.match;
  const game = match &&
    { ...state.game, match: { ...match, rules: undefined, tiles: match.tiles.join("") } };
  const json = JSON.stringify({
    rulesVersion: RULES_VERSION,
    handedOver,
    logBytes,
    state: { ...state, game: game ?? null },
  });
  return `poptide-checkpoint ${CHECKPOINT_VERSION} ${crc32(json)}\n${json}`;
}

/** Throws a CheckpointError that says why it cannot be used. */
export function readCheckpoint(text: string): Checkpoint {
  const [header, version, checksum] = /^poptide-checkpoint ([1-9]\d{0,8}) (\d+)\n/.exec(text) ?? [];
  if (!header) throw new CheckpointError("the checkpoint is corrupt: it has no header");
  refuseNewer("version", Number(version), CHECKPOINT_VERSION);
  const json = text.slice(header.length);
  if (crc32(json) !== Number(checksum)) {
    throw new CheckpointError("the checkpoint is corrupt: its checksum does not match");
  }

  const { rulesVersion, handedOver, logBytes, state }: Stored = JSON.parse(json);
  refuseNewer("rules version", rulesVersion, RULES_VERSION);
  const game = state.game && {
    ...state.game,
    match: {
      ...state.game.match,
      rules: state.rules,
      tiles: [...state.game.match.tiles] as Tile[],
    },
  };
  return { state: { ...state, game }, handedOver, logBytes };
}

function refuseNewer(what: string, found: number, known: number): void {
  if (found <= known) return;
  throw new CheckpointError(
    `the checkpoint's ${what} ${found} is newer than this release's ${known}`,
  );
}

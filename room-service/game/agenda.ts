/** Whatever happens later is plain data with a due tick, so it can be checkpointed and re-armed. */
export interface Due {
  readonly dueTick: number;
}

/** Told of every change to an agenda, so that the timer service can follow it. */
export interface Timers {
  arm(command: Due): void;
  disarm(command: Due): void;
}

/** Adds a command, keeping the agenda in order of due tick and then of arrival. */
export function schedule<C extends Due>(agenda: C[], command: NoInfer<C>, timers: Timers): void {
  let at = agenda.length;
  while (at > 0 && agenda[at - 1].dueTick > command.dueTick) at--;
  agenda.splice(at, 0, command);
  timers.arm(command);
}

export function cancel<C extends Due>(
  agenda: C[],
  matches: (command: C) => boolean,
  timers: Timers,
): void {
  for (let i = agenda.length - 1; i >= 0; i--) {
    if (matches(agenda[i])) timers.disarm(agenda.splice(i, 1)[0]);
  }
}

/** Removes and returns the first command, if it is due by `tick`. */
export function takeDue<C extends Due>(agenda: C[], tick: number): C | undefined {
  return agenda.length > 0 && agenda[0].dueTick <= tick ? agenda.shift() : undefined;
}

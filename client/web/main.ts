/** The browser game. It knows the server only through the SDK. */

import { asked, takeLoginToken } from "./address.ts";
import { App } from "./app.ts";
import { Display } from "./display.ts";
import { save } from "./saved.ts";
import { replayScreen } from "./screens/replay.ts";
import { wakeSound } from "./sound.ts";

/** Returns whether the address held one. */
function adoptLoginToken(): boolean {
  const token = takeLoginToken();
  if (token === undefined) return false;
  save("loginToken", token);
  // It belongs to whoever played in this tab before.
  save("resumeToken", "");
  return true;
}

adoptLoginToken();
globalThis.addEventListener("hashchange", () => adoptLoginToken() && location.reload());
for (const gesture of ["pointerup", "keydown"]) document.addEventListener(gesture, wakeSound);

const display = new Display();
const matchId = asked("replay");
if (matchId) display.show("replay", (signal) => replayScreen(matchId, signal));
else new App(display).connect(asked("room"));

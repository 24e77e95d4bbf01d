// On every page, the admin's too.

import "./calls.js";
import { $, showLocalTimes } from "./dom.js";
import { watchConnection } from "./live.js";
import "./presence.js";
import "./session.js";
import { isMuted, setMuted } from "./sound.js";

showLocalTimes();

watchConnection((isOnline) => {
  const text = isOnline ? "" : gettext("Offline, and reconnecting… If the server is down, the clocks have stopped.");
  if ($("#offline").textContent !== text) $("#offline").textContent = text;
});

const soundSwitch = $("#sound");
if (soundSwitch) {
  soundSwitch.ariaPressed = !isMuted();
  soundSwitch.onclick = () => {
    setMuted(!isMuted());
    soundSwitch.ariaPressed = !isMuted();
  };
}

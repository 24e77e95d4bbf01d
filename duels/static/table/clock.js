// Countdowns. Any element with data-ends, a time on this device's clock, is kept ticking.

import { $$ } from "../site/dom.js";

const URGENT_SECONDS = 30;
const two = (value) => String(Math.floor(value)).padStart(2, "0");

function tick() {
  for (const clock of $$("[data-ends]")) {
    const seconds = Math.max(0, Math.ceil((clock.dataset.ends - Date.now()) / 1000));
    const minutes = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two((seconds / 60) % 60)}`;
    clock.textContent = `${minutes}:${two(seconds % 60)}`;
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }
}

export function countDown(clock, ends) {
  // The server counts in whole seconds, and following each of its answers would make the clock stutter.
  if (!(Math.abs(clock.dataset.ends - ends) < 1500)) clock.dataset.ends = ends;
  queueMicrotask(tick);
  return clock;
}

export function stop(clock) {
  delete clock.dataset.ends;
  clock.textContent = "–";
  clock.classList.remove("urgent");
}

setInterval(tick, 250);

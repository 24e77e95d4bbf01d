// Countdowns. Any element with data-ends, a time on the server's clock, is kept ticking.

import { serverNow } from "../site/api.js";
import { wording } from "../site/countdown.js";
import { $$ } from "../site/dom.js";

const URGENT_SECONDS = 30;

function tick() {
  for (const clock of $$("[data-ends]")) {
    const seconds = Math.max(0, Math.round((Date.parse(clock.dataset.ends) - serverNow()) / 1000));
    clock.textContent = wording(seconds);
    clock.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }
}

export function countDown(clock, ends) {
  clock.dataset.ends = ends;
  queueMicrotask(tick);
  return clock;
}

export function stop(clock) {
  delete clock.dataset.ends;
  clock.textContent = "–";
  clock.classList.remove("urgent");
}

setInterval(tick, 250);

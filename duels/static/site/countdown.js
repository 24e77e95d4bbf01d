// Fills each [data-until] with the time that is left.

import { serverNow } from "./api.js";
import { $$, language } from "./dom.js";

const DAY_SECONDS = 86400;
// The server may be a little behind, and some moments, such as check-in opening, come with no event.
const LOOK_AGAIN_SECONDS = [0, 3, 10];
const THEN_EVERY_SECONDS = 15; // the server was down, and will move the deadline

export function wording(seconds) {
  if (seconds >= 2 * DAY_SECONDS) {
    return Math.floor(seconds / DAY_SECONDS).toLocaleString(language, { style: "unit", unit: "day", unitDisplay: "long" });
  }
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

// Gives a function that draws them at once.
export function startCountdowns(onZero) {
  const looks = new Map();

  function tick() {
    for (const timer of $$("[data-until]")) {
      const { until } = timer.dataset;
      const seconds = Math.ceil((Date.parse(until) - serverNow()) / 1000);
      timer.textContent = wording(Math.max(0, seconds));
      const due = LOOK_AGAIN_SECONDS.filter((after) => seconds <= -after).length + Math.floor(Math.max(0, -seconds) / THEN_EVERY_SECONDS);
      if (due > (looks.get(until) ?? 0)) onZero();
      looks.set(until, due);
    }
  }

  setInterval(tick, 500);
  return tick;
}

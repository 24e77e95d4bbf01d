// The pieces that a notice is made of.

import { showProblem } from "../site/api.js";
import { element, me } from "../site/dom.js";
import { countDown } from "./clock.js";

const drawn = new WeakMap();

export const heading = (text) => element("h2", {}, text);
export const line = (text) => text && element("p", {}, text);
export const row = (...buttons) => buttons.some(Boolean) && element("div", { class: "buttons" }, ...buttons);
export const link = (text, href, kind = "") => element("a", { class: `button ${kind}`, href }, text);

export function button(text, action, kind = "") {
  const pressed = element("button", { class: `button ${kind}` }, text);
  pressed.onclick = async () => {
    pressed.disabled = true;
    await Promise.resolve(action(pressed)).catch(showProblem);
    pressed.disabled = false;
  };
  return pressed;
}

export function countdown(text, until) {
  return until && element("p", {}, `${text} `, countDown(element("b", { class: "countdown", role: "timer" }), until));
}

export function wayOut({ tournament }, kind) {
  return tournament ? link(gettext("Back to the tournament"), `/tournaments/${tournament}`, kind) : link(gettext("Lobby"), "/");
}

export function nextGame({ duel, nextInMatch }, actions) {
  if (nextInMatch) return link(gettext("Next duel of this match"), `/duels/${nextInMatch}`, "primary");
  return duel.arena && duel.players.includes(me) && button(gettext("Next game"), actions.next, "primary");
}

// Drawing the same again would lose the focus and a click under way, and a screen reader would repeat it.
export function update(box, parts) {
  const nodes = parts.filter(Boolean);
  const markup = nodes.map((node) => node.outerHTML).join("");
  if (drawn.get(box) !== markup) box.replaceChildren(...nodes);
  drawn.set(box, markup);
}

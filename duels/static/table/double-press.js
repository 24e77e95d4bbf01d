// A double click or double tap on a button is one press. Its second half would otherwise play another
// move, or land on whatever has taken the button's place.

import { element } from "../site/dom.js";

const SHIELD_MS = 500;
const MARGIN_PIXELS = 6;

function shield(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const cover = document.body.appendChild(element("div", { class: "shield" }));
  const box = { left: left - MARGIN_PIXELS, top: top - MARGIN_PIXELS, width: width + 2 * MARGIN_PIXELS, height: height + 2 * MARGIN_PIXELS };
  for (const [side, pixels] of Object.entries(box)) cover.style[side] = `${pixels}px`;
  setTimeout(() => cover.remove(), SHIELD_MS);
}

// `detail` counts a mouse's clicks, even from the page before, and is 0 for a key. Not every phone counts taps.
function onClick(event) {
  const button = event.target.closest("button:not([data-repeats]), a.button");
  if (!button || event.detail === 0) return;
  if (event.detail === 1 || event.pointerType === "touch") return shield(button);
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", onClick, { capture: true });

// Picking up a chip. A click, a double click, a tap, a drag and a key each place exactly one.

import { $$ } from "../site/dom.js";
import { boxes } from "./felt.js";

const DRAG_PIXELS = 8;
export const chips = $$(".chips .chip");

// `place` gets the chip's value and, after a drag, the index of the box.
export function listenToChips(place) {
  for (const chip of chips) listenTo(chip, (box) => place(Number(chip.dataset.chip), box));
}

function listenTo(chip, place) {
  let press, flying, wasDragged;
  chip.onpointerdown = (event) => {
    [press, wasDragged] = [event, false];
    chip.setPointerCapture(event.pointerId);
  };
  chip.onpointermove = ({ x, y, pointerId }) => {
    if (chip.disabled || !chip.hasPointerCapture(pointerId)) return;
    if (!flying && Math.hypot(x - press.x, y - press.y) < DRAG_PIXELS) return;
    flying ??= document.body.appendChild(chip.cloneNode(true));
    flying.classList.add("flying");
    Object.assign(flying.style, { left: `${x}px`, top: `${y}px` });
  };
  chip.onpointerup = chip.onpointercancel = ({ x, y, type }) => {
    if (!flying) return;
    flying.remove();
    flying = undefined;
    const target = document.elementFromPoint(x, y);
    // A finger that only slid a little on the chip has tapped it, though the browser may send no click.
    const box = boxes.indexOf(target?.closest(".box"));
    wasDragged = true;
    if (type === "pointerup" && (box >= 0 || target === chip)) place(box >= 0 ? box : undefined);
  };
  chip.onclick = ({ detail }) => {
    const isSecondClick = press?.pointerType === "mouse" && detail % 2 === 0;
    if (detail === 0 || !(wasDragged || isSecondClick)) place();
  };
}

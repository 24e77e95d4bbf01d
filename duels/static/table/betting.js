// Putting chips on boxes: by click, double click, tap, drag or key. The server judges the bets.

import { $, $$ } from "../site/dom.js";
import { boxes } from "./felt.js";

const DRAG_PIXELS = 8;

export class Bets {
  active = 1;
  #history = [boxes.map(() => 0)];

  constructor(onChange) {
    this.onChange = onChange;
    $$(".chips .chip").forEach((chip) => this.#listenTo(chip));
    boxes.forEach((box, index) => ($(".wreath", box).onclick = () => this.choose(index)));
  }

  get amounts() {
    return this.#history.at(-1);
  }

  get canUndo() {
    return this.#history.length > 1;
  }

  set(amounts) {
    this.#history.push(amounts);
    this.onChange();
  }

  add(value, box = this.active) {
    this.active = box;
    this.set(this.amounts.map((amount, index) => amount + (index === box ? value : 0)));
  }

  choose(box) {
    this.active = (box + boxes.length) % boxes.length;
    this.onChange();
  }

  undo() {
    if (this.canUndo) this.#history.pop();
    this.onChange();
  }

  forget() {
    this.#history.length = 1;
  }

  #listenTo(chip) {
    const value = Number(chip.dataset.chip);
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
      [flying, wasDragged] = [undefined, true];
      const box = boxes.indexOf(document.elementFromPoint(x, y)?.closest(".box"));
      if (type === "pointerup" && box >= 0) this.add(value, box);
    };
    chip.onclick = ({ detail }) => {
      // A double click is one chip, so its second click is ignored. Every tap and key press counts.
      const isSecondClick = press?.pointerType === "mouse" && detail % 2 === 0;
      if (detail === 0 || !(wasDragged || isSecondClick)) this.add(value);
    };
  }
}

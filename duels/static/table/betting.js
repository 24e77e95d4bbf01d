// The bets for one hand, until they are dealt. They are kept in the tab, so that a reload loses none.

import { fill, number, sum } from "../site/dom.js";
import { boxes } from "./felt.js";

export class Bets {
  active = 1;
  hasBegun = false; // until then, the last hand stays on the felt
  refusal;
  #history = [boxes.map(() => 0)];
  #game;
  #rules;
  #key;

  constructor(game, rules, onChange) {
    [this.#game, this.#rules, this.onChange] = [game, rules, onChange];
    this.#key = `bets ${game.duel} ${game.player}`;
    const kept = JSON.parse(sessionStorage.getItem(this.#key));
    if (kept) this.active = kept.active;
    if (kept?.step === game.step) [this.#history, this.hasBegun] = [kept.history, true];
  }

  get amounts() {
    return this.#history.at(-1);
  }

  get canUndo() {
    return this.#history.length > 1;
  }

  begin() {
    this.#changed();
  }

  set(amounts) {
    const refusal = this.#obstacle(amounts);
    if (!refusal) this.#history.push(amounts);
    this.#changed(refusal);
  }

  add(value, box = this.active) {
    this.active = box;
    this.set(this.amounts.map((amount, index) => amount + (index === box ? value : 0)));
  }

  choose(box) {
    this.active = (box + boxes.length) % boxes.length;
    this.#changed();
  }

  undo() {
    if (this.canUndo) this.#history.pop();
    this.#changed();
  }

  // The server judges the bets again when they are dealt.
  #obstacle(amounts) {
    const [limit, points, total] = [this.#rules.max_bet, this.#game.points, sum(amounts)];
    if (Math.max(...amounts) > limit) return fill(gettext("That is over the limit of %(limit)s on one wreath."), { limit: number(limit) });
    if (total > points) return fill(gettext("That would bet %(total)s, and you have %(points)s."), { total: number(total), points: number(points) });
  }

  #changed(refusal) {
    [this.hasBegun, this.refusal] = [true, refusal];
    sessionStorage.setItem(this.#key, JSON.stringify({ step: this.#game.step, history: this.#history, active: this.active }));
    this.onChange();
  }
}

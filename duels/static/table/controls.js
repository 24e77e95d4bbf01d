// Playing my own game: the buttons, the keys, and sending each action until it is answered.

import { post, showProblem } from "../site/api.js";
import { $, $$, fill, number } from "../site/dom.js";
import { Bets } from "./betting.js";
import { chips, listenToChips } from "./chips.js";
import * as felt from "./felt.js";
import { listenToLeave, showLeaving } from "./leaving.js";

const RETRY_MS = 1000;
const PASSING = ["offline", "unavailable", "rate_limited", "request_timeout"];

export class Controls {
  #game;
  #rules;
  #bets;
  #isSending = false;
  #isPaused = false;

  // `onGame` resolves once the game that it is given has been drawn.
  constructor(onGame) {
    this.onGame = onGame;
    for (const button of $$("[data-action]")) button.onclick = () => this.#act(button.dataset.action);
    felt.boxes.forEach((box, index) => ($(".wreath", box).onclick = () => this.#bets.choose(index)));
    listenToChips((value, box) => this.#bets.add(value, box));
    listenToLeave(() => this.#act("leave"));
    $("#deal").onclick = () => this.#pressDeal();
    $("#undo").onclick = () => this.#bets.undo();
    $("#repeat").onclick = () => this.#bets.set(this.#game.hands.at(-1).bets);
    // After a click, Enter must mean Deal, and not the same chip again.
    $("#felt").addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  // With no game of mine under way, the controls are put away.
  follow(game, rules) {
    if (game && game.step !== this.#game?.step) this.#bets = new Bets(game, rules, () => this.#draw());
    [this.#game, this.#rules, this.#isPaused] = [game, rules, false];
    this.#draw();
  }

  // While cards are being dealt.
  pause() {
    this.#isPaused = true;
    this.#draw();
  }

  get #waitsForNextHand() {
    return this.#game.phase === "betting" && this.#game.hands.length > 0 && !this.#bets.hasBegun;
  }

  #pressDeal() {
    if (this.#game.phase === "insurance") this.#act("insure");
    else if (this.#waitsForNextHand) this.#bets.begin();
    else this.#act("deal", { bets: this.#bets.amounts });
  }

  async #act(action, fields) {
    if (this.#isSending || !this.#game) return;
    this.#isSending = true;
    this.#draw();
    const game = await send(this.#game.duel, { action, step: this.#game.step, ...fields });
    if (game) await this.onGame(game);
    this.#isSending = false;
    this.#draw();
  }

  #draw() {
    const game = this.#game;
    const may = (action) => !this.#isSending && !this.#isPaused && Boolean(game?.legal.includes(action));
    $("#controls").hidden = !game;
    showLeaving(game, may("leave"));
    for (const button of [...chips, ...$$(".wreath")]) button.disabled = !may("deal");
    if (!game) return felt.prompt();

    const isOffered = game.phase === "insurance" && !this.#isPaused;
    for (const button of $$("[data-action]")) button.disabled = !may(button.dataset.action);
    $("#undo").disabled = !may("deal") || !this.#bets.canUndo;
    $("#repeat").disabled = !may("deal") || !game.hands.length;
    $("#undo").hidden = $("#repeat").hidden = isOffered;
    $("#decline").hidden = !isOffered;
    $("#deal").disabled = !may("deal") && !may("insure");
    $("#deal").classList.toggle("flashing", isOffered);
    $("#deal small").textContent = isOffered ? gettext("Insure") : this.#waitsForNextHand ? gettext("Next hand") : gettext("Deal");

    if (isOffered) felt.prompt(gettext("Insurance? It costs half your bet, and pays 2 to 1 if the dealer has Blackjack."));
    else if (game.phase === "betting" && !this.#isPaused && !this.#waitsForNextHand) this.#drawBets();
    else felt.prompt();
  }

  #drawBets() {
    const { amounts, active, refusal } = this.#bets;
    felt.clearCards();
    felt.showHandNumber(this.#game.hands.length + 1, this.#rules);
    felt.showStakes(amounts);
    felt.highlight(active);
    const hint = fill(gettext("Pick chips to bet, up to %(limit)s on each wreath."), { limit: number(this.#rules.max_bet) });
    felt.prompt(refusal ?? (amounts.some(Boolean) ? gettext("Press the red button to deal.") : hint));
  }

  #onKey(event) {
    const isTaken = event.target.closest("input, dialog") || (event.key === "Enter" && event.target.closest("a, button:enabled"));
    if (!this.#game || isTaken || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !chips[0].disabled) this.#bets.choose(this.#bets.active + move);
    const named = $$("[aria-keyshortcuts]").find((button) => button.ariaKeyShortcuts.toLowerCase() === event.key.toLowerCase());
    (chips[Number(event.key) - 1] ?? named)?.click();
  }
}

// The step makes a retry safe, so after a lost connection the same request is simply sent again.
async function send(duel, action) {
  while (true) {
    try {
      const game = await post(`/duels/${duel}/actions`, action);
      showProblem(null);
      return game;
    } catch (problem) {
      if (!problem.game) showProblem(problem);
      if (!PASSING.includes(problem.code)) return problem.game;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

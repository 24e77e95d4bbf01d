// Playing my own game: the buttons, the keys, and sending each action until it is answered.

import { post, showProblem } from "../site/api.js";
import { $, $$, fill, number } from "../site/dom.js";
import { Bets } from "./betting.js";
import * as felt from "./felt.js";

const RETRY_MS = 1000;
const PASSING = ["offline", "unavailable", "rate_limited"];
const chips = $$(".chips .chip");

export class Controls {
  #game;
  #rules;
  #isSending = false;
  #isDealing = false;
  #showsLastHand = true;
  #bets = new Bets(() => this.#nextHand());

  constructor(onGame) {
    this.onGame = onGame;
    for (const button of $$("[data-action]")) button.onclick = () => this.#act(button.dataset.action);
    $("#deal").onclick = () => this.#pressDeal();
    $("#undo").onclick = () => this.#bets.undo();
    $("#repeat").onclick = () => this.#bets.set(this.#game.hands.at(-1).bets);
    const dialog = $("#leave-dialog");
    $("#leave").onclick = () => Object.assign(dialog, { returnValue: "" }).showModal();
    dialog.onclose = () => dialog.returnValue === "leave" && this.#act("leave");
    // After a click, Enter must mean Deal, and not the same chip again.
    $("#felt").addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    addEventListener("keydown", (event) => this.#onKey(event));
  }

  // With no game of mine under way, the controls are put away.
  follow(game, rules, { isDealing = false } = {}) {
    if (game?.step !== this.#game?.step) {
      this.#bets.forget();
      this.#showsLastHand = true;
    }
    [this.#game, this.#rules, this.#isDealing] = [game, rules, isDealing];
    this.#draw();
  }

  get #waitsForNextHand() {
    return this.#game.phase === "betting" && this.#showsLastHand && this.#game.hands.length > 0;
  }

  #nextHand() {
    this.#showsLastHand = false;
    this.#draw();
  }

  #pressDeal() {
    if (this.#game.phase === "insurance") this.#act("insure");
    else if (this.#waitsForNextHand) this.#nextHand();
    else this.#act("deal", { bets: this.#bets.amounts });
  }

  // The step makes a retry safe, so after a lost connection the same request is simply sent again.
  async #act(action, fields) {
    if (this.#isSending || !this.#game) return;
    const [path, body] = [`/duels/${this.#game.duel}/actions`, { action, step: this.#game.step, ...fields }];
    this.#isSending = true;
    this.#draw();
    while (this.#isSending) {
      try {
        this.onGame(await post(path, body));
        showProblem(null);
        this.#isSending = false;
      } catch (problem) {
        if (problem.game) this.onGame(problem.game);
        else showProblem(problem);
        this.#isSending = PASSING.includes(problem.code);
        if (this.#isSending) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#draw();
  }

  #draw() {
    const game = this.#game;
    const may = (action) => !this.#isSending && !this.#isDealing && Boolean(game?.legal.includes(action));
    $("#controls").hidden = $("#leaving").hidden = !game;
    for (const button of [...chips, ...$$(".wreath")]) button.disabled = !may("deal");
    if (!game) return felt.prompt(null);

    const isOffered = game.phase === "insurance" && !this.#isDealing;
    for (const button of $$("[data-action]")) button.disabled = !may(button.dataset.action);
    $("#undo").disabled = !may("deal") || !this.#bets.canUndo;
    $("#repeat").disabled = !may("deal") || !game.hands.length;
    $("#undo").hidden = $("#repeat").hidden = isOffered;
    $("#decline").hidden = !isOffered;
    $("#deal").disabled = !may("deal") && !may("insure");
    $("#deal").classList.toggle("flashing", isOffered);
    $("#deal small").textContent = isOffered ? gettext("Insure") : this.#waitsForNextHand ? gettext("Next hand") : gettext("Deal");
    if (this.#isDealing) return felt.prompt(null);

    const cost = { cost: number(game.points - game.score_if_left), score: number(game.score_if_left) };
    const leaving = fill(gettext("Leaving now costs %(cost)s, for a score of %(score)s."), cost);
    $("#leaving-cost").textContent = $("#leave-consequence").textContent = leaving;
    if (isOffered) felt.prompt(gettext("Insurance? It costs half your bet, and pays 2 to 1 if the dealer has Blackjack."));
    else if (game.phase === "betting" && !this.#waitsForNextHand) this.#drawBets();
    else felt.prompt(null);
  }

  #drawBets() {
    felt.clearCards();
    felt.showHandNumber(this.#game.hands.length + 1, this.#rules);
    felt.showStakes(this.#bets.amounts);
    felt.highlight(this.#bets.active);
    const limit = { limit: number(this.#rules.max_bet) };
    const hint = fill(gettext("Pick chips to bet, up to %(limit)s on each wreath."), limit);
    felt.prompt(this.#bets.amounts.some(Boolean) ? gettext("Press the red button to deal.") : hint);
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

// Drawing cards, plays and stacks of chips. Totals and outcomes are the server's: none is worked out here.

import { $$, element, fill, number, signed, svg } from "../site/dom.js";

export const CHIPS = $$(".chips .chip").map((chip) => Number(chip.dataset.chip));
const MAX_CHIPS_DRAWN = 7;

const shape = (id, className) => svg("svg", { class: className, "aria-hidden": true }, svg("use", { href: `#${id}` }));

export function cardName([rank, suit]) {
  const ranks = { A: gettext("ace"), T: "10", J: gettext("jack"), Q: gettext("queen"), K: gettext("king") };
  const suits = { S: gettext("spades"), H: gettext("hearts"), D: gettext("diamonds"), C: gettext("clubs") };
  return fill(gettext("%(rank)s of %(suit)s"), { rank: ranks[rank] ?? rank, suit: suits[suit] });
}

export function cardElement(card) {
  const [rank, suit] = card;
  return element(
    "div",
    { class: `card${"HD".includes(suit) ? " red" : ""}`, role: "img", "aria-label": cardName(card), "data-card": card },
    element("b", {}, rank === "T" ? "10" : rank),
    shape(`suit-${suit}`, "index"),
    "JQK".includes(rank) && shape("crown", "crown"),
    shape(`suit-${suit}`, "pip"),
  );
}

export const totalText = (play) => (play.soft && !play.outcome ? fill(gettext("soft %(total)s"), play) : String(play.total));

export function outcomeText({ outcome, returned, stake }) {
  if (!outcome) return "";
  const words = { win: gettext("Win"), blackjack: "Blackjack", push: gettext("Push"), lose: gettext("Lose"), bust: gettext("Bust") };
  return returned === stake ? words[outcome] : `${words[outcome]} ${signed(returned - stake)}`;
}

export function playElement(play) {
  return element(
    "div",
    { class: "play" },
    element("div", { class: "cards" }, ...(play?.cards ?? []).map(cardElement)),
    element("span", { class: "total" }, play && totalText(play)),
    element("span", { class: `outcome ${play?.outcome ?? ""}` }, play && outcomeText(play)),
  );
}

export function stackElements(amount) {
  const chips = [];
  let left = amount;
  for (const value of [...CHIPS].reverse()) {
    for (; left >= value && chips.length < MAX_CHIPS_DRAWN; left -= value) {
      const chip = element("span", { class: "chip", "data-chip": value, "aria-hidden": true });
      chip.style.setProperty("--height", chips.length);
      chips.push(chip);
    }
  }
  return amount ? [...chips, element("b", {}, number(amount))] : [];
}

export function actionName(action) {
  const names = { hit: gettext("Hit"), stand: gettext("Stand"), double: gettext("Double"), split: gettext("Split") };
  return names[action] ?? (action === "insure" ? gettext("Insure") : gettext("No insurance"));
}

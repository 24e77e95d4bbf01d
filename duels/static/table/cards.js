// Drawing cards, plays and stacks of chips. Totals and outcomes are the server's: none is worked out here.

import { $, $$, element, fill, number, signed, svg } from "../site/dom.js";

const CHIPS = $$(".chips .chip").map((chip) => Number(chip.dataset.chip));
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

export function totalText(play) {
  if (play.blackjack) return "Blackjack";
  // A soft total matters only while a card can still be drawn to it.
  return play.soft && !play.outcome && play.total < 21 ? fill(gettext("soft %(total)s"), play) : String(play.total);
}

export function outcomeText({ outcome, returned, stake }) {
  if (!outcome) return "";
  const words = { win: gettext("Win"), blackjack: gettext("Win"), push: gettext("Push"), lose: gettext("Lose"), bust: gettext("Bust") };
  return returned === stake ? words[outcome] : `${words[outcome]} ${signed(returned - stake)}`;
}

// What one box's insurance cost and, once the hand is settled, what it gained or lost.
export function insuranceText(cost, returned) {
  if (!cost) return "";
  const text = fill(gettext("Insurance %(cost)s"), { cost: number(cost) });
  return returned === undefined ? text : `${text}: ${signed(returned - cost)}`;
}

export function playElement(play) {
  const cards = element("div", { class: "cards" }, ...(play?.cards ?? []).map(cardElement));
  const place = element("div", { class: "play" }, element("span", { class: "total" }), cards, element("span", { class: "outcome" }));
  if (play) label(place, play);
  return place;
}

export function label(place, play) {
  $(".total", place).textContent = totalText(play);
  const outcome = $(".outcome", place);
  if (outcome) Object.assign(outcome, { className: `outcome ${play.outcome ?? ""}`, textContent: outcomeText(play) });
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

// Showing a Game on the felt, one card at a time. Call `show` only from the queue.

import { $, $$, fill, me, number, sum } from "../site/dom.js";
import { play as sound } from "../site/sound.js";
import { cardElement, cardName, insuranceText, label, outcomeText, playElement, stackElements, totalText } from "./cards.js";
import { countDown, stop } from "./clock.js";

const PLAYER_CARD_MS = 170;
const DEALER_CARD_MS = 380;
const READING_HAND_MS = 1100;
const READING_GAME_MS = 3000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const felt = $("#felt");
export const boxes = $$(".box");

let shown;
let shownAt = 0;

export const isShowing = (game) => ["player", "step", "end"].every((field) => game?.[field] === shown?.[field]);

export async function show(game, rules, { isPaced }) {
  const isSameGame = game?.player === shown?.player;
  const isSameHand = isSameGame && game?.hands.length === shown?.hands.length;
  const isWatched = isPaced && !document.hidden;
  // When someone else plays on, a settled hand must stay long enough to be read.
  if (isWatched && shown?.hands.length && !isSameHand && game?.player !== me) {
    await pause(shownAt + (isSameGame ? READING_HAND_MS : READING_GAME_MS) - performance.now());
  }
  if (!isSameHand) clearCards();
  felt.classList.toggle("empty", !game);
  if (game) await drawGame(game, rules, isWatched && isSameGame && !stillness.matches);
  [shown, shownAt] = [game, performance.now()];
}

export function showClock(game) {
  if (!game || game.end) stop($("#clock"));
  else countDown($("#clock"), game.deadline);
}

async function drawGame(game, rules, animate) {
  const hand = game.hands.at(-1);
  $("#whose").textContent = game.player === me ? "" : `· ${game.player}`;
  showHandNumber(game.hands.length || 1, rules);
  if (hand) await drawHand(hand, animate);
  else showStakes([]);
  $("#points").textContent = number(game.points);
}

async function drawHand(hand, animate) {
  const playsIn = (index) => hand.plays.filter((play) => play.box === index + 1);
  const places = [...boxes.flatMap((box, index) => placesIn(box, playsIn(index))), [$("#dealer"), hand.dealer]];
  showStakes(boxes.map((_, index) => sum(playsIn(index).map((play) => play.stake))));
  showInsurance(hand.insurance);
  // Several moves can arrive as one, and the dealer's first card comes before any of them.
  for (const [place, play] of places) await dealTo(place, play, animate, play === hand.dealer ? 1 : 2);
  for (const [place, play] of places) await dealTo(place, play, animate);
  for (const [index, [place, play]] of places.entries()) {
    place.classList.toggle("active", index === hand.active);
    label(place, play);
  }
  showInsurance(hand.insurance, hand.insurance_returned);
  highlight(hand.plays[hand.active]?.box - 1);
  $("#announcer").textContent = spoken(hand);
}

function placesIn(box, plays) {
  const row = $(".plays", box);
  while (row.children.length > plays.length) row.lastChild.remove();
  while (row.children.length < plays.length) row.append(playElement());
  return plays.map((play, index) => [row.children[index], play]);
}

async function dealTo(place, play, animate, most) {
  const row = $(".cards", place);
  const differs = $$(".card", row).findIndex((card, index) => card.dataset.card !== play.cards[index]);
  while (differs >= 0 && row.children.length > differs) row.lastChild.remove();
  for (const card of play.cards.slice(row.children.length, most)) {
    $(".total", place).textContent = "";
    row.append(cardElement(card));
    if (animate) {
      row.lastChild.classList.add("dealt");
      sound([190], 0.03, 0.1);
      await pause(place.id === "dealer" ? DEALER_CARD_MS : PLAYER_CARD_MS);
    }
  }
}

function showInsurance(costs, returned) {
  boxes.forEach((box, index) => {
    $(".insurance", box).textContent = insuranceText(costs[index], returned?.[index]);
    $(".insurance", box).classList.toggle("win", returned?.[index] > 0);
  });
}

function spoken(hand) {
  const cards = (play) => `${play.cards.map(cardName).join(", ")}: ${totalText(play)}`;
  const plays = hand.active === null ? hand.plays : [hand.plays[hand.active]];
  const sentences = [
    ...plays.flatMap((play) => [`${fill(gettext("Box %(box)s"), play)}, ${cards(play)}`, outcomeText(play)]),
    `${gettext("Dealer")}, ${cards(hand.dealer)}`,
    ...hand.insurance.map((cost, index) => insuranceText(cost, hand.insurance_returned?.[index])),
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}

export function clearCards() {
  for (const row of $$(".plays, #dealer .cards, #dealer .total, .insurance", felt)) row.replaceChildren();
}

export function showHandNumber(current, rules) {
  $("#hand").textContent = `${current} / ${rules.hands}`;
}

export function showStakes(amounts) {
  boxes.forEach((box, index) => {
    const [amount, name] = [amounts[index] ?? 0, fill(gettext("Box %(box)s"), box.dataset)];
    $(".stake", box).replaceChildren(...stackElements(amount));
    $(".wreath", box).ariaLabel = `${name}: ${number(amount)}`;
  });
}

export function highlight(active) {
  boxes.forEach((box, index) => {
    box.classList.toggle("active", index === active);
    $(".wreath", box).ariaPressed = index === active;
  });
}

export function prompt(text = "") {
  if ($("#prompt").textContent !== text) $("#prompt").textContent = text;
}

showStakes([]);

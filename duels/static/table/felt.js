// Showing a Game on the felt, one card at a time.

import { play as sound } from "../site/alerts.js";
import { $, $$, fill, me, number } from "../site/dom.js";
import { cardElement, cardName, outcomeText, playElement, stackElements, totalText } from "./cards.js";
import { countDown, stop } from "./clock.js";

const PLAYER_CARD_MS = 170;
const DEALER_CARD_MS = 380;
const READING_MS = 1100;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const felt = $("#felt");
export const boxes = $$(".box");

let onFelt; // which hand of whose game the cards belong to
let settledAt = 0;
let dealing = Promise.resolve();

// Resolves once this game and all shown before it are fully on the table.
export function show(game, rules, { animate = true } = {}) {
  dealing = dealing.then(() => draw(game, rules, animate && !stillness.matches && !document.hidden));
  return dealing;
}

export const settled = () => dealing;

export function showClock(game) {
  if (!game || game.end) stop($("#clock"));
  else countDown($("#clock"), game.receivedAt + 1000 * game.seconds_left);
}

async function draw(game, rules, animate) {
  const hand = game?.hands.at(-1);
  const key = hand && `${game.player} ${game.hands.length}`;
  felt.classList.toggle("empty", !game);
  // Watching someone quick, a settled hand must stay long enough to be read.
  if (animate && key !== onFelt && game?.player !== me) await pause(settledAt + READING_MS - Date.now());
  if (key !== onFelt) clearCards();
  onFelt = key;
  if (!game) return;
  $("#whose").textContent = game.player === me ? "" : `· ${game.player}`;
  showHandNumber(game.hands.length || 1, rules);
  if (hand) await drawHand(hand, animate);
  else showStakes([]);
  $("#points").textContent = number(game.points);
  settledAt = Date.now();
}

async function drawHand(hand, animate) {
  const places = boxes.flatMap((box) => placesIn(box, hand.plays.filter((play) => play.box === Number(box.dataset.box))));
  places.push([$("#dealer"), hand.dealer]);
  const staked = (box) => hand.plays.reduce((sum, play) => sum + (play.box === box ? play.stake : 0), 0);
  showStakes(boxes.map((_, index) => staked(index + 1)));
  for (const [place, play] of places) await dealTo(place, play, animate);
  for (const [index, [place, play]] of places.entries()) {
    place.classList.toggle("active", index === hand.active);
    $(".total", place).textContent = totalText(play);
    if (play !== hand.dealer) {
      $(".outcome", place).className = `outcome ${play.outcome ?? ""}`;
      $(".outcome", place).textContent = outcomeText(play);
    }
  }
  highlight(hand.plays[hand.active]?.box - 1);
  $("#announcer").textContent = spoken(hand);
}

function placesIn(box, plays) {
  const row = $(".plays", box);
  while (row.children.length > plays.length) row.lastChild.remove();
  while (row.children.length < plays.length) row.append(playElement());
  return plays.map((play, index) => [row.children[index], play]);
}

async function dealTo(place, play, animate) {
  const row = $(".cards", place);
  const differs = $$(".card", row).findIndex((card, index) => card.dataset.card !== play.cards[index]);
  while (differs >= 0 && row.children.length > differs) row.lastChild.remove();
  for (const card of play.cards.slice(row.children.length)) {
    $(".total", place).textContent = "";
    row.append(cardElement(card));
    if (animate) {
      row.lastChild.classList.add("dealt");
      sound([190], 0.03, 0.1);
      await pause(place.id === "dealer" ? DEALER_CARD_MS : PLAYER_CARD_MS);
    }
  }
}

function spoken(hand) {
  const cards = (play) => `${play.cards.map(cardName).join(", ")}: ${totalText(play)}`;
  const plays = hand.active === null ? hand.plays : [hand.plays[hand.active]];
  const mine = plays.map((play) => `${fill(gettext("Box %(box)s"), play)}, ${cards(play)}. ${outcomeText(play)}`);
  return [...mine, `${gettext("Dealer")}, ${cards(hand.dealer)}.`].join(" ");
}

export function clearCards() {
  for (const row of $$(".plays, #dealer .cards, #dealer .total", felt)) row.replaceChildren();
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

export function prompt(text) {
  $("#prompt").hidden = !text;
  $("#prompt").textContent = text ?? "";
}

// The server's review: each bet and choice against the best one, and where the gap between the scores came from.

import { get } from "../site/api.js";
import { $, element, fill, number, signed, sum } from "../site/dom.js";
import { actionName, cardElement } from "./cards.js";
import { button, line, row, update } from "./parts.js";

const COSTLY_BET = 0.03;
const reviews = new Map(); // by the duel's status, since voiding it changes its review

// Asked for once, by whichever of the replay and the aftermath comes first. A failure gives nothing.
export function reviewOf({ id, status }) {
  if (!reviews.has(status)) reviews.set(status, get(`/duels/${id}/review`).catch(() => void reviews.delete(status)));
  return reviews.get(status);
}

export function verdictOn({ action, best, cost }) {
  const words = { action: actionName(action), best: actionName(best), cost: number(cost) };
  return fill(action === best ? gettext("%(action)s: the best choice.") : gettext("%(action)s cost %(cost)s. Best: %(best)s."), words);
}

export async function showReview(duel) {
  const review = await reviewOf(duel);
  const parts = review
    ? findings(review)
    : [line(gettext("The review could not be loaded.")), row(button(gettext("Try again"), () => showReview(duel)))];
  $("#review").hidden = !parts.some(Boolean);
  update($("#findings"), parts);
}

function findings({ decisions, gap, bets }) {
  return [
    gap && element("p", { id: "gap" }, gapText(gap)),
    bets.length && line(gettext("Bets matter most. This is the chance of beating house~master on these cards: with the best known bet, and then with the one that was placed.")),
    forEachPlayer(bets, betsTable),
    forEachPlayer(decisions, table),
  ];
}

function forEachPlayer(items, draw) {
  const players = [...new Set(items.map(({ player }) => player))];
  const panels = players.map((name) => draw(name, items.filter(({ player }) => player === name)));
  return panels.length && element("div", { class: "panels" }, ...panels);
}

const tr = (tag, cells, kind = "") => element("tr", { class: kind }, ...cells.map((cell) => element(tag, {}, cell)));

function betsTable(name, bets) {
  const percent = (chance) => `${number(Math.round(100 * chance))}%`;
  const rows = bets.map(({ hand, points, bets: placed, best, before, after }) =>
    tr("td", [hand, number(points), number(sum(placed)), number(sum(best)), `${percent(before)} → ${percent(after)}`], before - after >= COSTLY_BET ? "bad" : ""),
  );
  const head = tr("th", ["#", gettext("Points"), gettext("Bet"), gettext("Best"), gettext("Chance")]);
  return element("div", {}, element("h3", {}, fill(gettext("%(name)s: the bets"), { name })), element("table", { class: "review bets" }, head, ...rows));
}

function gapText({ player, total, bets, card_play: play, unplayed }) {
  const text = gettext("%(player)s’s lead of %(total)s: %(bets)s from bets, %(play)s from card play and %(unplayed)s from unplayed hands.");
  return fill(text, { player, total: number(total), bets: signed(bets), play: signed(play), unplayed: signed(unplayed) });
}

function table(name, decisions) {
  const cards = (list) => element("div", { class: "cards" }, ...list.map(cardElement));
  const rows = decisions.map(({ hand, cards: held, dealer, action, best, cost }) => {
    const chosen = action === best ? `✓ ${actionName(action)}` : `${actionName(action)} → ${actionName(best)}`;
    return tr("td", [hand, cards(held), cards([dealer]), chosen, number(cost)], action === best ? "" : "bad");
  });
  const total = number(sum(decisions.map(({ cost }) => cost)));
  return element(
    "div",
    {},
    element("h3", {}, fill(gettext("%(name)s: card play cost %(total)s"), { name, total })),
    element("table", { class: "review" }, tr("th", ["#", gettext("Cards"), gettext("Dealer"), gettext("Choice"), gettext("Cost")]), ...rows),
  );
}

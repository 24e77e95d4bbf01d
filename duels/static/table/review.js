// The server's review: each choice against the best one, and where the gap between the scores came from.

import { get } from "../site/api.js";
import { $, element, fill, number, signed } from "../site/dom.js";
import { actionName, cardElement } from "./cards.js";

let review;

// Asked for once, by whichever of the replay and the aftermath comes first.
export function reviewOf(duel) {
  review ??= get(`/duels/${duel.id}/review`).catch(() => (review = undefined));
  return review;
}

export function verdictOn({ action, best, cost }) {
  const words = { action: actionName(action), best: actionName(best), cost: number(cost) };
  return fill(action === best ? gettext("%(action)s: the best choice.") : gettext("%(action)s cost %(cost)s. Best: %(best)s."), words);
}

export async function showReview(duel) {
  const { decisions = [], gap } = (await reviewOf(duel)) ?? {};
  $("#review").hidden = !decisions.length && !gap;
  $("#gap").textContent = gap ? gapText(gap) : "";
  const players = [...new Set(decisions.map(({ player }) => player))];
  $("#decisions").replaceChildren(...players.map((name) => table(name, decisions.filter(({ player }) => player === name))));
}

function gapText({ player, total, bets, card_play: play, unplayed }) {
  const text = gettext("%(player)s’s lead of %(total)s: %(bets)s from bets, %(play)s from card play and %(unplayed)s from unplayed hands.");
  return fill(text, { player, total: number(total), bets: signed(bets), play: signed(play), unplayed: signed(unplayed) });
}

function table(name, decisions) {
  const row = (tag, cells, kind = "") => element("tr", { class: kind }, ...cells.map((cell) => element(tag, {}, cell)));
  const cards = (list) => element("div", { class: "cards" }, ...list.map(cardElement));
  const rows = decisions.map(({ hand, cards: held, dealer, action, best, cost }) => {
    const chosen = action === best ? `✓ ${actionName(action)}` : `${actionName(action)} → ${actionName(best)}`;
    return row("td", [hand, cards(held), cards([dealer]), chosen, number(cost)], action === best ? "" : "bad");
  });
  const total = number(decisions.reduce((sum, { cost }) => sum + cost, 0));
  return element(
    "div",
    {},
    element("h3", {}, fill(gettext("%(name)s: %(total)s in all"), { name, total })),
    element("table", { class: "review" }, row("th", ["#", gettext("Cards"), gettext("Dealer"), gettext("Choice"), gettext("Cost")]), ...rows),
  );
}

// Once the duel is over: both games side by side, a chart of their points, and the check of the deal.

import { get, showProblem } from "../site/api.js";
import { lineChart } from "../site/chart.js";
import { $, element, fill, number, signed, sum } from "../site/dom.js";
import { insuranceText, playElement } from "./cards.js";
import { checkDeal } from "./deal-check.js";
import { update } from "./parts.js";
import { showReview } from "./review.js";

export function showAftermath({ duel, games }) {
  $("#aftermath").hidden = false;
  update($("#games"), [...rows(games)]);
  update($("#chart"), [chart(games, duel.rules)]);
  showReview(duel);
  $("#commitment").textContent = duel.commitment;
  $("#server-seed").textContent = duel.server_seed;
  $("#client-seed").textContent = duel.client_seed || "–";
  $("#check").onclick = () => check(duel, games).catch(showProblem);
}

function* rows(games) {
  const row = (heading, cell, tag = "td") =>
    element("tr", {}, element("th", { scope: "row" }, ...heading), ...games.map((game) => element(tag, {}, ...cell(game))));
  yield row([gettext("Dealer")], (game) => [game.player], "th");
  for (let index = 0; games.some((game) => game.hands[index]); index++) {
    const dealers = games.flatMap((game) => game.hands[index]?.dealer ?? []);
    const fullest = dealers.sort((a, b) => b.cards.length - a.cards.length)[0];
    const heading = [fill(gettext("Hand %(number)s"), { number: index + 1 }), plays([fullest])];
    yield row(heading, (game) => handCell(game.hands[index]));
  }
  if (games.some((game) => game.penalty)) yield row([gettext("Penalty")], (game) => [game.penalty ? signed(-game.penalty) : "–"]);
  yield row([gettext("Score")], (game) => [game.score === null ? "–" : number(game.score)], "th");
}

const plays = (list) => element("div", { class: "row-of-plays" }, ...list.map(playElement));

function handCell(hand) {
  if (!hand) return [element("span", { class: "quiet" }, gettext("Not played"))];
  const insurance = hand.insurance_returned ? insuranceText(sum(hand.insurance), sum(hand.insurance_returned)) : insuranceText(sum(hand.insurance));
  return [
    element("span", { class: "quiet" }, hand.points === null ? gettext("Cut short") : number(hand.points)),
    plays(hand.plays),
    insurance && element("small", {}, insurance),
  ];
}

function chart(games, rules) {
  const series = games.map(({ player, hands }) => ({
    name: player,
    values: [rules.starting_points, ...hands.flatMap((hand) => hand.points ?? [])],
  }));
  const labels = Array.from({ length: rules.hands + 1 }, (_, hand) => (rules.hands <= 12 || hand % 5 === 0 ? String(hand) : ""));
  return lineChart(series, { labels, description: series.map(({ name, values }) => `${name}: ${values.map(number).join("; ")}`).join(". ") });
}

async function check(duel, games) {
  const { events } = await get(`/duels/${duel.id}/ledger`);
  const { cards, fault } = checkDeal(duel, events, games);
  const faults = {
    seed: gettext("The seed does NOT match the commitment."),
    cards: gettext("The cards do NOT follow from the seed."),
  };
  $("#check-result").className = fault ? "bad" : "good";
  $("#check-result").textContent = faults[fault] ?? fill(gettext("The seed matches the commitment, and all %(cards)s cards follow from it."), { cards });
}

// A tournament's page. This marks the reader in what the server draws, and keeps it up to date.

import { askToNotify, keepAwake, mayAskToNotify } from "./alerts.js";
import { startCountdowns } from "./countdown.js";
import { $, $$, me } from "./dom.js";
import { gapFor, refresher } from "./fragments.js";
import { watchMe, watchTournament } from "./live.js";
import { addRoundTabs } from "./rounds.js";

const [SMALLEST_PX, READABLE_PX, LARGEST_PX] = [8, 20, 44];
const LOOK_AGAIN_MS = 3000;
const board = $("#board");
const id = board.dataset.tournament;
const isProjected = document.body.classList.contains("projector");

function fitType(largestPx) {
  let [fits, overflows] = [SMALLEST_PX, largestPx];
  while (overflows - fits > 0.25) {
    const size = (fits + overflows) / 2;
    board.style.fontSize = `${size}px`;
    if (board.scrollHeight > board.clientHeight || board.scrollWidth > board.clientWidth) overflows = size;
    else fits = size;
  }
  board.style.fontSize = `${fits}px`;
  return fits;
}

// With whole names and every duel's score if the room can still read that. Otherwise names get what is left.
function fitBoard() {
  board.classList.remove("crowded");
  if (fitType(LARGEST_PX) >= READABLE_PX) return;
  board.classList.add("crowded");
  fitType(READABLE_PX + 4);
}

function markMe(part) {
  for (const line of $$("[data-player]", part).filter(({ dataset }) => dataset.player === me)) {
    line.classList.add("me");
    line.closest(".match")?.classList.add("me");
  }
}

function offerNotifications(part) {
  const button = $("#notify", part);
  if (button) button.hidden = !mayAskToNotify();
}

function prepare(part) {
  if (isProjected) return;
  markMe(part);
  addRoundTabs(part);
  offerNotifications(part);
}

function settle() {
  tick();
  keepAwake(isProjected || Boolean($("[data-still-in]")));
  if (isProjected) fitBoard();
}

const refresh = refresher(`/tournaments/${id}/fragment${location.search}`, prepare);
const tick = startCountdowns(refresh);
prepare(document);
settle();
addEventListener("redrawn", settle);
addEventListener("click", ({ target }) => {
  if (target.closest("#notify")) askToNotify().then(() => offerNotifications(document));
});
watchTournament(id, ({ players }) => refresh.paced(gapFor(players)));
// A first game that waits in an arena is announced to nobody, so a player who waits for one has to ask.
setInterval(() => $("[data-looks-again]") && refresh(), LOOK_AGAIN_MS);
if (isProjected) addEventListener("resize", fitBoard);
else if (me) watchMe(() => refresh());

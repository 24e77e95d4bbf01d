// A tournament's page. The server draws it the same for everyone, and this makes it the reader's own.

import { keepAwake, mayAskToNotify } from "./alerts.js";
import { startCountdowns } from "./countdown.js";
import { $, $$, me } from "./dom.js";
import { refresher } from "./fragments.js";
import { watchMe, watchTournament } from "./live.js";
import { addRoundTabs } from "./rounds.js";

const [SMALLEST_PX, READABLE_PX, LARGEST_PX] = [8, 20, 44];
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

function markMe() {
  for (const line of $$("[data-player]", board).filter(({ dataset }) => dataset.player === me)) {
    line.classList.add("me");
    line.closest(".match")?.classList.add("me");
  }
}

function offerNotifications() {
  const button = $("#notify");
  if (!button) return;
  button.hidden = !mayAskToNotify();
  button.onclick = () => Notification.requestPermission().then(offerNotifications);
}

function dress() {
  tick();
  keepAwake(isProjected || Boolean($("[data-still-in]")));
  if (isProjected) return fitBoard();
  markMe();
  addRoundTabs(board);
  offerNotifications();
}

const refresh = refresher(`/tournaments/${id}/fragment${location.search}`);
const tick = startCountdowns(refresh);
dress();
addEventListener("redrawn", dress);
watchTournament(id, () => refresh());
if (isProjected) addEventListener("resize", fitBoard);
else if (me) watchMe(() => refresh());

// A tournament's page. The server draws it the same for everyone, and this makes it the reader's own.

import { keepAwake, mayAskToNotify } from "./alerts.js";
import { startCountdowns } from "./countdown.js";
import { $, $$, me } from "./dom.js";
import { refresher } from "./fragments.js";
import { watchMe, watchTournament } from "./live.js";
import { addRoundTabs } from "./rounds.js";

const [SMALLEST_PX, LARGEST_PX] = [8, 44];
const board = $("#board");
const id = board.dataset.tournament;
const isProjected = document.body.classList.contains("projector");

function fitBoard() {
  let [fits, overflows] = [SMALLEST_PX, LARGEST_PX];
  while (overflows - fits > 0.25) {
    const size = (fits + overflows) / 2;
    board.style.fontSize = `${size}px`;
    if (board.scrollHeight > board.clientHeight || board.scrollWidth > board.clientWidth) overflows = size;
    else fits = size;
  }
  board.style.fontSize = `${fits}px`;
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

const refresh = refresher(`/tournaments/${id}/fragment${location.search}`, dress);
const tick = startCountdowns(refresh);
dress();
watchTournament(id, () => refresh());
if (isProjected) addEventListener("resize", fitBoard);
else if (me) watchMe(() => refresh());

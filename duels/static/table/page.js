// The duel's page. It keeps the latest Duel and Games, and shows whichever game matters to this viewer.

import { keepAwake } from "../site/alerts.js";
import { $, me } from "../site/dom.js";
import { watchDuel } from "../site/live.js";
import { showAftermath } from "./aftermath.js";
import { Controls } from "./controls.js";
import * as felt from "./felt.js";
import { showNotice, showSeats } from "./notice.js";
import * as presence from "./presence.js";
import { isReplaying, startReplay } from "./replay.js";

const games = new Map();
const controls = new Controls(onGame);
const page = { onDuel, onGame, replay: () => startReplay(duel, () => render({ afresh: true })) };
let duel, shown;
let renders = 0;

function onDuel(latest) {
  if (JSON.stringify(latest) === JSON.stringify(duel)) return;
  duel = latest;
  render();
}

// An answer and the stream can overtake each other, so a game only ever moves forward.
function onGame(game) {
  const known = games.get(game.player);
  if (known && (game.step < known.step || (known.end && !game.end))) return;
  games.set(game.player, { ...game, receivedAt: Date.now() });
  if (game.player === me) presence.follow(game.end ? undefined : game);
  if (duel) render();
}

async function render({ afresh = false } = {}) {
  if (isReplaying()) return;
  const turn = ++renders;
  const mine = games.get(me)?.end === null ? games.get(me) : undefined;
  const second = games.get(duel.players.find((player) => player !== duel.first));
  const game = mine ?? second ?? games.get(duel.first);
  keepAwake(duel.players.includes(me) && !duel.server_seed);

  const isSameGame = game && shown?.player === game.player;
  if (afresh || !isSameGame || game.step !== shown.step || game.end !== shown.end) {
    shown = game;
    if (isSameGame && !$("#controls").hidden) controls.follow(game, duel.rules, { isDealing: true });
    felt.show(game, duel.rules, { animate: isSameGame && !afresh });
  }
  // The result waits for the last card to land.
  await felt.settled();
  if (turn !== renders) return;
  felt.showClock(game);
  controls.follow(mine, duel.rules);
  $("#notice").hidden = Boolean(mine);
  showSeats(duel);
  showNotice(duel, games, page);
  if (duel.server_seed && duel.first) showAftermath(duel, games);
}

watchDuel($("#room").dataset.duel, onDuel, onGame);

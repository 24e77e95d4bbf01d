// The duel's page. It keeps the latest Duel and Games, and draws each change as one scene, in order.

import { keepAwake } from "../site/alerts.js";
import { post } from "../site/api.js";
import { $, me } from "../site/dom.js";
import { watchDuel, watchMe } from "../site/live.js";
import { noteMyGame } from "../site/presence.js";
import { showAftermath } from "./aftermath.js";
import { Controls } from "./controls.js";
import "./double-press.js";
import * as felt from "./felt.js";
import { otherDuelsOfMatch } from "./match.js";
import { showNotice } from "./notice.js";
import { backlog, enqueue } from "./queue.js";
import { isReplaying, startReplay } from "./replay.js";
import { sceneOf } from "./scene.js";
import { showSeats } from "./seats.js";

const MAX_BACKLOG = 8; // further behind than this, the page catches up without dealing card by card
const id = $("#room").dataset.duel;
const games = new Map();
const controls = new Controls(onGame);
let duel, isReleased;
let [others, toStart] = [[], {}];

const actions = {
  start: (seed) => post(`/duels/${id}/start`, { client_seed: seed }).then(onGame),
  rematch: () => post(`/duels/${id}/rematch`).then((next) => location.assign(`/duels/${next.id}`)),
  next: () => post(`/tournaments/${duel.tournament}/play`).then((next) => location.assign(`/duels/${next.id}`), toTheArena),
  replay: () => startReplay(duel, () => redraw({ isPaced: false })),
  // If the stream has spoken meanwhile, the answer may be the older of the two.
  async ask(route) {
    const known = duel;
    const answer = await post(`/duels/${id}/${route}`);
    if (duel === known) await onDuel(answer);
  },
};

// Its page says why there is no duel just now, and waits for one.
function toTheArena(problem) {
  if (!["too_many_duels", "wrong_status", "forbidden"].includes(problem.code)) throw problem;
  location.assign(`/tournaments/${duel.tournament}`);
}

function onDuel(latest) {
  if (!duel) otherDuelsOfMatch(latest).then((ids) => (others = ids).length && redraw());
  duel = latest;
  return redraw();
}

// An answer and the stream can overtake each other, so a game only ever moves forward.
function onGame(game) {
  const known = games.get(game.player);
  if (!known || (game.step >= known.step && (game.end || !known.end))) games.set(game.player, game);
  if (game.player === me) noteMyGame(games.get(me));
  return redraw();
}

function onMe({ released, start_by: startBy }) {
  isReleased = released.includes(id);
  toStart = startBy;
  redraw();
}

// Resolves once the present state is on the screen.
function redraw({ isPaced = true } = {}) {
  const scene = duel && sceneOf(duel, games, isReleased);
  const nextInMatch = others.find((other) => other in toStart);
  return scene && enqueue(() => draw({ ...scene, nextInMatch }, isPaced && backlog() <= MAX_BACKLOG));
}

// Nothing else changes until the cards have landed, so the page never tells of a card that it has not shown.
async function draw(scene, isPaced) {
  const { duel, mine, onFelt } = scene;
  if (!isReplaying()) {
    if (!felt.isShowing(onFelt)) {
      controls.pause();
      await felt.show(onFelt, duel.rules, { isPaced });
    }
    felt.showClock(onFelt);
    controls.follow(mine, duel.rules);
    showNotice(scene, actions);
  }
  showSeats(scene);
  if (duel.server_seed && duel.first) showAftermath(scene);
  keepAwake(duel.players.includes(me) && !duel.server_seed);
}

watchDuel(id, onDuel, onGame);
watchMe(onMe);

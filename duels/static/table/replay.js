// Stepping through both games on the felt. Each step is a Game that the server made from the ledger.

import { get } from "../site/api.js";
import { $, fill } from "../site/dom.js";
import * as felt from "./felt.js";
import { enqueue } from "./queue.js";
import { reviewOf, verdictOn } from "./review.js";

const STEP_MS = 1600;
const slider = $("#replay-step");
let steps, decisions, rules, timer;

export const isReplaying = () => !$("#replay").hidden;

export async function startReplay(duel, onClose) {
  rules = duel.rules;
  steps = (await get(`/duels/${duel.id}/replay`)).games.flat();
  decisions = (await reviewOf(duel))?.decisions ?? [];
  slider.max = steps.length - 1;
  [$("#replay").hidden, $("#notice").hidden] = [false, true];
  $("#replay-close").onclick = () => {
    setPlaying(false);
    $("#replay").hidden = true;
    onClose();
  };
  setPlaying(true);
  go(0);
  $("#replay-play").focus();
}

function go(index, { isPaced = false } = {}) {
  clearTimeout(timer);
  slider.value = index;
  const game = steps[slider.value];
  const isWanted = () => isReplaying() && game === steps[slider.value];
  enqueue(async () => {
    if (!isWanted()) return;
    await felt.show(game, rules, { isPaced });
    const next = decisions.find(({ player, step }) => player === game.player && step === game.step);
    $("#replay-caption").textContent = `${fill(gettext("%(player)s, step %(step)s"), game)}. ${next ? verdictOn(next) : ""}`;
    if (!isWanted()) return;
    if (game === steps.at(-1)) setPlaying(false);
    if (isPlaying()) timer = setTimeout(forward, STEP_MS);
  });
}

const forward = () => go(slider.valueAsNumber + 1, { isPaced: true });
const isPlaying = () => $("#replay-play").dataset.playing === "true";

function setPlaying(playing) {
  clearTimeout(timer);
  $("#replay-play").dataset.playing = playing;
  $("#replay-play").textContent = playing ? gettext("Pause") : gettext("Play on");
}

const byHand = (move) => () => {
  setPlaying(false);
  move();
};
slider.oninput = byHand(() => go(slider.valueAsNumber));
$("#replay-back").onclick = byHand(() => go(slider.valueAsNumber - 1));
$("#replay-forward").onclick = byHand(forward);
$("#replay-play").onclick = () => {
  setPlaying(!isPlaying());
  if (isPlaying()) slider.value === slider.max ? go(0) : forward();
};

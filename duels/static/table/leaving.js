// The Leave link, what it would cost, and the question that it asks first.

import { $, fill, number } from "../site/dom.js";

const dialog = $("#leave-dialog");

export function listenToLeave(onLeave) {
  $("#leave").onclick = () => Object.assign(dialog, { returnValue: "" }).showModal();
  dialog.onclose = () => {
    // Left on the link, the focus would make Enter ask again instead of dealing.
    $("#felt").focus({ preventScroll: true });
    if (dialog.returnValue === "leave") onLeave();
  };
}

export function showLeaving(game, mayLeave) {
  $("#leaving").hidden = !game;
  $("#leave").disabled = !mayLeave;
  if (!game) return dialog.close();
  const cost = { cost: number(game.points - game.score_if_left), score: number(game.score_if_left) };
  $("#leaving-cost").textContent = $("#leave-consequence").textContent = fill(gettext("Leaving now costs %(cost)s, for a score of %(score)s."), cost);
}

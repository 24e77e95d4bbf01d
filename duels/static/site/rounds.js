// Tabs for the rounds of a small tournament, which are all on the page. A big one has links instead.
// A list shows the chosen round, and a tree starts from it, which makes it short.

import { $, $$, element } from "./dom.js";

const TALLEST = matchMedia("(max-width: 46rem)").matches ? 2 : 8;
const choices = new Map(); // by frame, for the fresh board that comes with each change

function presentRound(rounds, isTree) {
  const isOfInterest = (round) => !round.matches(".over") || (isTree && $$(".match", round).length <= TALLEST);
  const index = rounds.findIndex(isOfInterest);
  return index < 0 ? rounds.length - 1 : index;
}

function show(frame) {
  const [rounds, tabs, isTree] = [$$(".round", frame), $$(".tabs button", frame), Boolean($(".tree", frame))];
  const chosen = Math.min(choices.get(frame.id) ?? presentRound(rounds, isTree), rounds.length - 1);
  rounds.forEach((round, index) => {
    const title = tabs[index].getAttribute("aria-label");
    const isNamed = index === chosen || (index === rounds.length - 1 && !/\d/.test(title));
    round.hidden = isTree ? index < chosen : index !== chosen;
    tabs[index].setAttribute("aria-pressed", index === chosen);
    tabs[index].textContent = isNamed ? title : (title.match(/\d+/)?.[0] ?? index + 1);
  });
}

function addTabs(box, id) {
  const tabs = $$("h4", box).map((title) => element("button", { "aria-label": title.textContent }));
  const frame = element("div", { class: "matches", id }, element("div", { class: "tabs" }, ...tabs));
  box.replaceWith(frame);
  frame.append(box);
  show(frame);
}

export function addRoundTabs(within) {
  for (const stage of $$(".stage", within)) {
    $$(".rounds:not(.paged)", stage).forEach((box, index) => {
      const rounds = $$(".round", box).length;
      const isOnePlayers = box.matches(".list") && $$(".match", box).length === rounds;
      box.classList.toggle("path", isOnePlayers);
      if (rounds > 1 && !isOnePlayers) addTabs(box, `${stage.id}-tabs-${index}`);
    });
  }
}

addEventListener("click", ({ target }) => {
  const tab = target.closest(".matches .tabs button");
  if (!tab) return;
  const frame = tab.closest(".matches");
  choices.set(frame.id, [...tab.parentElement.children].indexOf(tab));
  show(frame);
  $(".rounds", frame).scrollLeft = 0;
});

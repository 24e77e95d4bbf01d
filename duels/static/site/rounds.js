// Tabs for the rounds. A list shows the chosen round, and a tree starts from it, which makes it short.

import { $, $$, element } from "./dom.js";

const TALLEST = matchMedia("(max-width: 46rem)").matches ? 2 : 8;
const choices = new Map(); // they outlive the board, which is drawn again at each change

function presentRound(rounds, isTree) {
  const paged = rounds.findIndex((round) => `#${round.id}` === location.hash);
  if (paged >= 0) return paged;
  const isOfInterest = (round) => !round.matches(".over") || (isTree && $$(".match", round).length <= TALLEST);
  const index = rounds.findIndex(isOfInterest);
  return index < 0 ? rounds.length - 1 : index;
}

function addTabs(box, key) {
  const rounds = $$(".round", box);
  const isTree = box.matches(".tree");
  const titles = rounds.map((round) => $("h4", round).textContent);
  const tabs = titles.map((title) => element("button", { "aria-label": title }));

  function show(chosen) {
    rounds.forEach((round, index) => {
      round.hidden = isTree ? index < chosen : index !== chosen;
      tabs[index].ariaPressed = index === chosen;
      const isNamed = index === chosen || (index === rounds.length - 1 && !/\d/.test(titles[index]));
      tabs[index].textContent = isNamed ? titles[index] : (titles[index].match(/\d+/)?.[0] ?? index + 1);
    });
  }

  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      choices.set(key, index);
      show(index);
      box.scrollLeft = 0;
    };
  });
  show(Math.min(choices.get(key) ?? presentRound(rounds, isTree), rounds.length - 1));
  const frame = element("div", { class: "matches" }, element("div", { class: "tabs" }, ...tabs));
  box.replaceWith(frame);
  frame.append(box);
}

export function addRoundTabs(board) {
  for (const stage of $$(".stage", board)) {
    $$(".rounds", stage).forEach((box, index) => {
      const rounds = $$(".round", box).length;
      const isOnePlayers = box.matches(".list") && $$(".match", box).length === rounds && !$(".pager", box);
      box.classList.toggle("path", isOnePlayers);
      if (rounds > 1 && !isOnePlayers && !box.closest(".matches")) addTabs(box, `${$("h2", stage).textContent} ${index}`);
    });
  }
}

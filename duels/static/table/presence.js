// Closing the window. A reload fires the same event, so the server waits out a grace for any page to return.

import { post } from "../site/api.js";

const RETRY_MS = 2000;
let game;
let isStayingOnSite = false;
let isReturning = false;

export function follow(myGame) {
  game = myGame;
  if (game?.away_until) comeBack();
}

async function comeBack() {
  if (isReturning) return;
  isReturning = true;
  const isBack = await post(`/duels/${game.duel}/start`).catch(() => false);
  isReturning = false;
  if (!isBack) setTimeout(() => follow(game), RETRY_MS);
}

// Looking up the rules, or changing language, is not leaving. The clock just runs.
function stayOnSite() {
  isStayingOnSite = true;
  setTimeout(() => (isStayingOnSite = false), 5000);
}
addEventListener("click", (event) => event.target.closest("a[href^='/']") && stayOnSite());
addEventListener("submit", (event) => event.target.method === "post" && stayOnSite());

addEventListener("pagehide", () => {
  if (game && !isStayingOnSite) post(`/duels/${game.duel}/away`, undefined, { keepalive: true }).catch(() => {});
});

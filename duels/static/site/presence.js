// Closing the last page of the site ends my game, after a grace. No page can tell that it is the last, or
// a close from a reload or Back. So each one reports its going, and any that is open calls the grace off.

import { post } from "./api.js";
import { holdStream, watchMe } from "./live.js";

const AGAIN_MS = 2000;
let playing = [];
let atThisTable = [];
let timer;

// The table knows of my game before the stream tells of it, and may be closed in between.
export function noteMyGame({ duel, end }) {
  atThisTable = end ? [] : [duel];
}

// Until the stream says that I am back: the request may be lost, or another tab may close right behind it.
function comeBack(duels) {
  clearTimeout(timer);
  for (const duel of duels) post(`/duels/${duel}/start`).catch(() => {});
  if (duels.length) timer = setTimeout(comeBack, AGAIN_MS, duels);
}

watchMe((me) => {
  playing = me.playing;
  holdStream("playing", playing.length > 0);
  comeBack(me.away);
});

addEventListener("signedout", () => clearTimeout(timer));
addEventListener("pagehide", () => {
  clearTimeout(timer);
  for (const duel of new Set([...playing, ...atThisTable])) {
    post(`/duels/${duel}/away`, undefined, { keepalive: true }).catch(() => {});
  }
});

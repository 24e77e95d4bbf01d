// On every page: local times, and never missing a turn.

import { callPlayer, isMuted, markTitle } from "./alerts.js";
import { $, me, showLocalTimes } from "./dom.js";
import { watchMe } from "./live.js";

const isHere = (duel) => location.pathname === `/duels/${duel}`;
let known;

function showTurns({ to_play: turns, invitations }) {
  const banner = $("#turn");
  const [turn, invitation] = [turns, invitations].map((duels) => duels.find((duel) => !isHere(duel)));
  banner.hidden = !(turn ?? invitation) || turns.some(isHere);
  banner.href = `/duels/${turn ?? invitation}`;
  banner.textContent = turn ? gettext("It is your turn. Go to the table") : gettext("You are invited to a duel");
  markTitle(turns.length ? gettext("Your turn") : "");

  const fresh = known && [...turns, ...invitations].find((duel) => !known.includes(duel));
  if (fresh) callPlayer(turns.includes(fresh) ? gettext("Your turn") : banner.textContent, `/duels/${fresh}`);
  known = [...turns, ...invitations];
}

showLocalTimes();
if (me) {
  watchMe(showTurns);
  const sound = $("#sound");
  sound.ariaPressed = !isMuted();
  sound.onclick = () => {
    localStorage.setItem("muted", isMuted() ? "no" : "yes");
    sound.ariaPressed = !isMuted();
  };
}

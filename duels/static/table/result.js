// How a duel ended, and how each of its games did.

import { $, element, fill, me, number } from "../site/dom.js";
import { button, heading, line, link, nextGame, row, wayOut } from "./parts.js";
import { ratingNotes } from "./rating.js";

// The server's own reasons for a void. An operator's are shown as they were typed.
const translated = new Map(JSON.parse($("#reasons").textContent));

export function result(scene, actions) {
  const { duel, games } = scene;
  const mayRematch = duel.players.includes(me) && duel.players.length === 2 && !duel.arena;
  const next = nextGame(scene, actions);
  const noShows = duel.players.filter((player) => duel.games[player] === "no_show");
  return [
    heading(verdict(duel)),
    line(duel.cancellation && whyCancelled(duel)),
    ...games.map(gameEnding),
    ...noShows.map((player) => ending(player, null, gettext("Did not start in time."))),
    ...ratingNotes(duel),
    row(
      next,
      mayRematch && button(gettext("Rematch"), actions.rematch, duel.tournament ? "" : "primary"),
      duel.first && button(gettext("Replay"), actions.replay),
      duel.first && link(gettext("Both games"), "#aftermath"),
      wayOut(duel, next ? "" : "primary"),
    ),
  ];
}

function verdict({ result, cancellation }) {
  if (cancellation) {
    const titles = { opener: gettext("This table was cancelled"), expired: gettext("This table expired"), voided: gettext("This duel was voided") };
    return titles[cancellation.cause];
  }
  if (result.winner === me) return gettext("You win!");
  if (result.winner) return fill(gettext("%(name)s wins"), { name: result.winner });
  return Object.values(result.scores).includes(null) ? gettext("Nobody turned up") : gettext("A draw");
}

function whyCancelled({ cancellation: { cause, reason }, players: [name], arena, first }) {
  if (cause === "expired" && arena) return first ? gettext("Nobody answered this game in time, so it counts for nothing.") : gettext("It was not started in time, so it counts for nothing.");
  if (cause === "opener") return fill(gettext("%(name)s closed it before anyone joined."), { name });
  if (cause === "expired") return gettext("Nobody took the second seat in time.");
  return reason ? fill(gettext("It does not count. Reason: %(reason)s"), { reason: translated.get(reason) ?? reason }) : gettext("It does not count.");
}

export function gameEnding({ player, end, score, penalty, closed_window: closedWindow }) {
  const how = {
    completed: gettext("Played every hand."),
    broke: gettext("Ran out of points."),
    timeout: gettext("Time ran out."),
    left: closedWindow ? gettext("Closed the window and did not come back in time.") : gettext("Left the game."),
    voided: gettext("Stopped in mid-game."),
  }[end];
  return ending(player, score, penalty ? `${how} ${fill(gettext("Penalty: %(penalty)s."), { penalty: number(penalty) })}` : how);
}

function ending(player, score, how) {
  const who = score === null ? player : `${player === me ? gettext("Your score") : player}: ${number(score)}`;
  return element("p", { class: "ending", "data-player": player }, element("b", {}, who), " · ", how);
}

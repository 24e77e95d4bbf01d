// One moment of a duel, as this viewer sees it. A Duel and its Games arrive apart, and either can come first.

import { me } from "../site/dom.js";

// Gives nothing while a part of that moment is still on its way.
export function sceneOf(latest, gamesByPlayer, isReleased) {
  const isBehind = (player) => {
    const isVisible = latest.server_seed || player !== latest.first || player === me;
    const [status, game] = [latest.games[player], gamesByPlayer.get(player)];
    return isVisible && ((status === "playing" && !game) || (status === "finished" && !game?.end));
  };
  const mayBeReleased = latest.tournament && latest.games[me] === "waiting" && isReleased === undefined;
  if (latest.players.some(isBehind) || mayBeReleased) return undefined;

  const games = [...gamesByPlayer.values()].sort((a, b) => b.first - a.first);
  const statuses = { ...latest.games };
  // The second game can start only when the first has ended.
  if (latest.first && games.some((game) => !game.first)) statuses[latest.first] = "finished";
  for (const game of games) statuses[game.player] = game.end ? "finished" : "playing";
  return {
    duel: { ...latest, games: statuses },
    games,
    mine: games.find((game) => game.player === me && !game.end),
    onFelt: games.at(-1),
    isReleased,
  };
}

// A league's match, whose duels are all open at once.

import { get } from "../site/api.js";
import { me } from "../site/dom.js";

// The ids of its other duels. They only offer a short cut, so a failure gives none.
export async function otherDuelsOfMatch({ id, tournament, players, closes_at: closesAt, arena }) {
  if (!closesAt || arena || !players.includes(me)) return [];
  const mine = await get(`/tournaments/${tournament}/matches?player=${encodeURIComponent(me)}&limit=200`).catch(() => null);
  return mine?.results.find(({ duels }) => duels.includes(id))?.duels.filter((other) => other !== id) ?? [];
}

// The lobby, and the other pages that list duels, tournaments or players.

import { me } from "./dom.js";
import { refresher } from "./fragments.js";
import { watchLobby, watchMe } from "./live.js";

const refresh = refresher(location.pathname === "/" ? "/lobby/fragment" : location.pathname + location.search);
watchLobby(({ within_seconds: seconds }) => refresh(1000 * seconds * Math.random()));
if (me) watchMe(() => refresh(100));

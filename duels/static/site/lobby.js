import { me } from "./dom.js";
import { refresher } from "./fragments.js";
import { watchMe } from "./live.js";

const refresh = refresher("/lobby/fragment");
if (me) watchMe(() => refresh(100));
document.addEventListener("visibilitychange", () => document.hidden || refresh(0));

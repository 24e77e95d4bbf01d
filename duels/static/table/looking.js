// Tells the server while this table is in sight, so that it sends no notification about it.

import { post, remove } from "../site/api.js";
import { $ } from "../site/dom.js";

const EVERY_MS = 20_000;
const path = `/duels/${$("#room").dataset.duel}/looking`;

const look = () => document.hidden || post(path).catch(() => {});

document.addEventListener("visibilitychange", () => (document.hidden ? remove(path, { keepalive: true }).catch(() => {}) : look()));
setInterval(look, EVERY_MS);
look();

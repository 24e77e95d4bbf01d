// Above the felt: who sits here, how far each has got, and anything that puts the duel in doubt.

import { $, element, fill, number } from "../site/dom.js";
import { line, update } from "./parts.js";

export function showSeats({ duel }) {
  const free = duel.status === "open" && element("span", { class: "seat" }, element("small", {}, gettext("Free seat")));
  update($("#seats"), [...duel.players.map((name) => seat(duel, name)), free]);
  const warning = gettext("A password link or token for %(name)s was issued or used during this duel. Someone else may have had that seat.");
  update($("#warnings"), duel.new_credentials.map((name) => line(fill(warning, { name }))));
}

function seat(duel, name) {
  const waiting = duel.server_seed ? gettext("did not play") : gettext("waiting");
  const words = { waiting, playing: gettext("playing"), finished: gettext("finished"), no_show: gettext("no-show") };
  const score = duel.result?.scores[name] ?? null;
  return element(
    "span",
    { class: `seat ${duel.games[name]}${duel.result?.winner === name ? " winner" : ""}` },
    element("a", { href: `/players/${encodeURIComponent(name)}` }, name),
    duel.bots.includes(name) && element("small", { class: "bot" }, "BOT"),
    element("small", {}, score === null ? words[duel.games[name]] : number(score)),
  );
}

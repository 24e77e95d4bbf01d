// What the table says when I am not playing: take a seat, start, wait, watch, or the result.

import { askToNotify, mayAskToNotify } from "../site/alerts.js";
import { $, element, fill, language, me, number } from "../site/dom.js";
import { button, countdown, heading, line, link, nextGame, row, update, wayOut } from "./parts.js";
import { whyUnrated } from "./rating.js";
import { gameEnding, result } from "./result.js";

export function showNotice(scene, actions) {
  $("#notice").hidden = Boolean(scene.mine);
  update($("#notice"), scene.mine ? [] : partsOf(scene, actions));
}

function partsOf(scene, actions) {
  const { duel, games, onFelt } = scene;
  if (duel.server_seed) return result(scene, actions);
  const isFree = duel.status === "open" && !duel.quick && (!duel.invited || !me || duel.invited === me);
  const isMyTurn = duel.games[me] === "waiting" && !Object.values(duel.games).includes("playing");
  const endings = games.filter((game) => game.end && (game.player === me || game === onFelt)).map(gameEnding);
  if (!duel.players.includes(me)) return [...(isFree ? offer(duel, actions) : [...progress(scene), ...endings]), commitment(scene)];
  if (scene.isReleased) return released(duel, isMyTurn, actions);
  return [...(isMyTurn ? myTurn(duel, actions) : [...endings, ...waiting(scene, actions)]), commitment(scene)];
}

function offer(duel, { ask }) {
  const next = `?next=/duels/${duel.id}`;
  return [
    heading(fill(gettext("%(name)s is looking for an opponent"), { name: duel.players[0] })),
    line(howItWorks(duel)),
    invitation(duel),
    me
      ? row(button(gettext("Take the seat"), () => ask("join"), "primary"), duel.invited && button(gettext("Decline"), () => ask("decline")))
      : row(link(gettext("Sign up to play"), `/signup${next}`, "primary"), link(gettext("Sign in"), `/login${next}`)),
  ];
}

const clientSeed = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

function myTurn(duel, { start, ask }) {
  const isOpen = duel.status === "open" && !duel.arena;
  return [
    heading(gettext("Your turn")),
    line(howItWorks(duel)),
    whyUnrated(duel),
    countdown(gettext("Time to start:"), duel.start_by),
    row(button(gettext("Start my game"), () => start(clientSeed()), "primary"), isOpen && button(gettext("Cancel the table"), () => ask("cancel"))),
    line(duel.status === "open" && gettext("You need not wait: your opponent can play afterwards.")),
    invitation(duel),
    ...address(duel),
  ];
}

function waiting(scene, actions) {
  const { duel } = scene;
  const isNext = duel.games[me] === "waiting";
  async function ask(pressed) {
    await askToNotify();
    pressed.remove();
    await import("./looking.js");
  }
  return [
    ...progress(scene),
    line(isNext && gettext("You are next. Keep this page open, and it will call you.")),
    row(isNext && mayAskToNotify() && button(gettext("Notify me"), ask), nextGame(scene, actions), !isNext && wayOut(duel)),
    scene.games.every((game) => game.first) && invitation(duel),
    ...address(duel),
  ];
}

function released(duel, isMyTurn, { start }) {
  return [
    heading(gettext("This duel no longer counts for the tournament")),
    line(gettext("You need not play it. Missing it shows as a loss on your profile, but does not change your rating.")),
    row(wayOut(duel, "primary"), isMyTurn && button(gettext("Start my game"), () => start(clientSeed()))),
  ];
}

function progress({ duel, onFelt }) {
  if (onFelt && !onFelt.end) return watching(onFelt);
  const [playing, late] = ["playing", "waiting"].map((status) => duel.players.filter((player) => duel.games[player] === status));
  if (playing.length) {
    const why = gettext("The first game stays hidden until the duel is over, because the same cards come again.");
    return [heading(fill(gettext("%(name)s is playing"), { name: playing[0] })), line(why), countdown(gettext("At most"), duel.playing_until)];
  }
  if (duel.status === "open" && duel.arena) return [heading(gettext("Someone will answer this game")), line(gettext("It counts once they have. You need not wait."))];
  if (duel.status === "open") return [heading(gettext("Waiting for an opponent"))];
  if (!late.length) return []; // the result is on its way
  return [heading(fill(gettext("Waiting for %(name)s to start"), { name: late.join(" / ") })), countdown(gettext("Time to start:"), duel.start_by)];
}

function watching({ player: name, away_until: awayUntil, deadline }) {
  if (!awayUntil) return [line(fill(gettext("You are watching %(name)s play."), { name }))];
  const endsAt = Date.parse(awayUntil) < Date.parse(deadline) ? awayUntil : deadline;
  return [countdown(fill(gettext("%(name)s has closed the window. Time to come back:"), { name }), endsAt)];
}

function howItWorks({ rules }) {
  const text = ngettext(
    "You both get the same cards: %(hands)s hand, %(points)s points and %(time)s each. The higher score wins.",
    "You both get the same cards: %(hands)s hands, %(points)s points and %(time)s each. The higher score wins.",
    rules.hands,
  );
  const [amount, unit] = rules.game_seconds % 60 ? [rules.game_seconds, "second"] : [rules.game_seconds / 60, "minute"];
  const time = amount.toLocaleString(language, { style: "unit", unit, unitDisplay: "long" });
  return fill(text, { hands: rules.hands, points: number(rules.starting_points), time });
}

function invitation({ invitation, status, players }) {
  if (!invitation) return undefined;
  const say = (text) => fill(text, { name: invitation.player });
  if (invitation.status === "pending") return countdown(say(gettext("The seat is held for %(name)s. Time to answer:")), invitation.until);
  const answers = {
    accepted: gettext("%(name)s accepted your invitation."),
    declined: gettext("%(name)s declined your invitation."),
    lapsed: gettext("%(name)s did not answer your invitation in time."),
  };
  const isOpen = status === "open" && ` ${gettext("Anyone may now take the seat.")}`;
  return players[0] === me && element("p", {}, say(answers[invitation.status]), isOpen);
}

function address(duel) {
  if (duel.status !== "open" || duel.quick || duel.arena) return [];
  const field = element("input", { readonly: "", value: location.origin + location.pathname, "aria-label": gettext("Link to this table") });
  field.onfocus = () => field.select();
  return [line(!duel.invited && gettext("Send this link to a friend:")), field];
}

// Only until there are cards to look at. It comes back beside the seed when the duel is over.
function commitment({ duel, onFelt }) {
  const text = gettext("Commitment, to check the deal against afterwards:");
  return !onFelt && element("p", { class: "commitment" }, `${text} `, element("code", {}, duel.commitment));
}

// What the table says when I am not playing: take a seat, start, wait, watch, or the result.

import { mayAskToNotify } from "../site/alerts.js";
import { post, serverNow, showProblem } from "../site/api.js";
import { $, element, fill, me, number } from "../site/dom.js";
import { countDown } from "./clock.js";

const line = (text) => text && element("p", {}, text);
const row = (...buttons) => element("div", { class: "buttons" }, ...buttons);
const link = (text, href, kind = "") => element("a", { class: `button ${kind}`, href }, text);

function button(text, action, kind = "") {
  const pressed = element("button", { class: `button ${kind}` }, text);
  pressed.onclick = async () => {
    pressed.disabled = true;
    await Promise.resolve(action(pressed)).catch(showProblem);
    pressed.disabled = false;
  };
  return pressed;
}

function countdown(text, until) {
  const clock = element("b", { class: "countdown", role: "timer" });
  return until && element("p", {}, `${text} `, countDown(clock, Date.parse(until) - serverNow() + Date.now()));
}

export function showNotice(duel, games, page) {
  const parts = duel.server_seed ? ending(duel, page) : duel.players.includes(me) ? seated(duel, games, page) : visiting(duel, page);
  $("#notice").replaceChildren(...parts.filter(Boolean));
}

function visiting(duel, page) {
  const [opener] = duel.players;
  if (duel.status !== "open" || duel.quick || (duel.invited && me && duel.invited !== me)) return watching(duel);
  const ask = (route) => () => post(`/duels/${duel.id}/${route}`).then(page.onDuel);
  const next = `?next=/duels/${duel.id}`;
  return [
    element("h2", {}, fill(gettext("%(name)s is looking for an opponent"), { name: opener })),
    line(howItWorks(duel)),
    line(duel.invited && fill(gettext("The seat is held for %(name)s."), { name: duel.invited })),
    me
      ? row(button(gettext("Take the seat"), ask("join"), "primary"), duel.invited && button(gettext("Decline"), ask("decline")))
      : row(link(gettext("Sign up to play"), `/signup${next}`, "primary"), link(gettext("Sign in"), `/login${next}`)),
  ];
}

function howItWorks({ rules }) {
  const text = gettext("You both get the same cards: %(hands)s hands, %(points)s points and %(minutes)s minutes each. The higher score wins.");
  return fill(text, { hands: rules.hands, points: number(rules.starting_points), minutes: number(Math.round(rules.game_seconds / 6) / 10) });
}

function watching(duel) {
  const name = duel.players.find((player) => duel.games[player] === "playing");
  if (name && name !== duel.first) return [line(fill(gettext("You are watching %(name)s play."), { name }))];
  if (name) {
    const why = gettext("The first game stays hidden until the duel is over, because the same cards come again.");
    return [element("h2", {}, fill(gettext("%(name)s is playing"), { name })), line(why), countdown(gettext("At most"), duel.playing_until)];
  }
  const late = duel.players.filter((player) => duel.games[player] === "waiting").join(" / ");
  const title = duel.status === "open" ? gettext("Waiting for an opponent") : fill(gettext("Waiting for %(name)s to start"), { name: late });
  return [element("h2", {}, title), countdown(gettext("Time to start:"), duel.start_by)];
}

function seated(duel, games, page) {
  const isMyTurn = duel.games[me] === "waiting" && !Object.values(duel.games).includes("playing");
  const notify = mayAskToNotify() && button(gettext("Notify me"), (pressed) => Notification.requestPermission().then(() => pressed.remove()));
  if (!isMyTurn) {
    const comingUp = duel.games[me] === "waiting" && line(gettext("You are next. Keep this page open, and it will call you."));
    return [myScore(games.get(me)), ...watching(duel), comingUp, ...invitation(duel), row(notify, !comingUp && elsewhere(duel))];
  }
  const clientSeed = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
  const start = () => post(`/duels/${duel.id}/start`, { client_seed: clientSeed }).then(page.onGame);
  const cancel = () => post(`/duels/${duel.id}/cancel`).then(page.onDuel);
  return [
    element("h2", {}, gettext("Your turn")),
    line(howItWorks(duel)),
    line(duel.status === "open" && gettext("You need not wait: your opponent can play afterwards.")),
    countdown(gettext("Time to start:"), duel.start_by),
    ...invitation(duel),
    row(button(gettext("Start my game"), start, "primary"), duel.status === "open" && button(gettext("Cancel the table"), cancel)),
  ];
}

function invitation(duel) {
  if (duel.status !== "open" || duel.quick) return [];
  const address = element("input", { readonly: "", value: location.origin + location.pathname, "aria-label": gettext("Link to this table") });
  address.onfocus = () => address.select();
  const held = duel.invited && fill(gettext("The seat is held for %(name)s."), { name: duel.invited });
  return [line(held || gettext("Send this link to a friend:")), address];
}

function myScore(game) {
  const reasons = { timeout: gettext("Time ran out."), left: gettext("You left."), broke: gettext("You ran out of points.") };
  return game?.end && element("p", {}, reasons[game.end], " ", element("b", {}, fill(gettext("Your score: %(score)s"), { score: number(game.score) })));
}

const elsewhere = (duel, kind) =>
  duel.tournament ? link(gettext("Back to the tournament"), `/tournaments/${duel.tournament}`, kind) : link(gettext("Lobby"), "/");

function ending(duel, page) {
  const opponent = duel.players.includes(me) && duel.players.find((player) => player !== me);
  const rematch = () => post("/duels", { opponent }).then(({ id }) => location.assign(`/duels/${id}`));
  const scores = Object.entries(duel.result?.scores ?? {}).map(([name, score]) => `${name} ${score === null ? gettext("no-show") : number(score)}`);
  return [
    element("h2", {}, verdict(duel)),
    line(scores.join("  ·  ")),
    row(
      opponent && button(gettext("Rematch"), rematch, duel.tournament ? "" : "primary"),
      duel.first && button(gettext("Replay"), page.replay),
      duel.first && link(gettext("Both games"), "#aftermath"),
      elsewhere(duel, "primary"),
    ),
  ];
}

function verdict({ result }) {
  if (!result) return gettext("This duel was cancelled");
  if (result.winner === me) return gettext("You win!");
  if (result.winner) return fill(gettext("%(name)s wins"), { name: result.winner });
  return Object.values(result.scores).includes(null) ? gettext("Nobody turned up") : gettext("A draw");
}

export function showSeats(duel) {
  const words = { waiting: gettext("waiting"), playing: gettext("playing"), finished: gettext("finished"), no_show: gettext("no-show") };
  const seats = duel.players.map((name) => {
    const score = duel.result?.scores[name] ?? null;
    return element(
      "span",
      { class: `seat ${duel.games[name]}${duel.result?.winner === name ? " winner" : ""}` },
      element("a", { href: `/players/${encodeURIComponent(name)}` }, name),
      duel.bots.includes(name) && element("small", { class: "bot" }, "BOT"),
      element("small", {}, score === null ? words[duel.games[name]] : number(score)),
    );
  });
  const free = duel.status === "open" && element("span", { class: "seat" }, element("small", {}, gettext("Free seat")));
  $("#seats").replaceChildren(...seats, free || "");
}

// The public API, signed in by the page's session.

import { $, language } from "./dom.js";

const ANSWER_MS = 8000;
const DATE_HEADER_ERROR_MS = 2500;
let problemTimer;

export class Problem extends Error {
  constructor(fields) {
    super(fields.detail);
    Object.assign(this, fields);
  }
}

// The server's time, for a device whose own clock is wrong. It is kept as an offset from that clock,
// which goes on running while a phone sleeps or the page is put away.
const pageAgeMs = performance.now() - (performance.getEntriesByType("navigation")[0]?.responseStart || performance.now());
let skewMs = Date.parse(document.body.dataset.now) + pageAgeMs - Date.now();
let lastSeenMs = skewMs;

export const serverNow = () => Date.now() + skewMs;

// A message that was held up makes the server seem behind, so that is believed only when two in a row agree.
export function noteServerTime(time) {
  const seenMs = Date.parse(time) - Date.now();
  const isBehind = skewMs - seenMs > DATE_HEADER_ERROR_MS && Math.abs(seenMs - lastSeenMs) < DATE_HEADER_ERROR_MS;
  if (seenMs > skewMs || isBehind) skewMs = seenMs;
  lastSeenMs = seenMs;
}

export const get = (path) => call("GET", path);
export const post = (path, body, options) => call("POST", path, body, options);

async function call(method, path, body, options = {}) {
  let response, answer;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", "X-CSRFToken": document.body.dataset.csrf },
      signal: options.keepalive ? undefined : AbortSignal.timeout?.(ANSWER_MS),
      ...options,
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Problem({ code: "offline" });
  }
  noteServerTime(response.headers.get("Date"));
  if (!response.ok) throw new Problem(answer);
  return answer;
}

// The API's details are exact but English, so other languages get a sentence for the code.
function wording(problem) {
  const sentences = {
    offline: gettext("The server cannot be reached. Check your connection."),
    unavailable: gettext("The server is busy. Try again in a moment."),
    rate_limited: gettext("Too many requests. Wait a moment."),
    unauthenticated: gettext("Sign in first."),
    forbidden: gettext("You are not allowed to do that."),
    invalid_request: gettext("That was not accepted. Check what you typed."),
    invalid_bet: gettext("Bet on at least one box, and on none more than the table's limit."),
    insufficient_points: gettext("You do not have enough points for these bets."),
    illegal_action: gettext("You cannot do that now."),
    game_over: gettext("Your game is over."),
    not_your_turn: gettext("Your opponent is playing. Wait for your turn."),
    seat_taken: gettext("That seat is taken."),
    wrong_status: gettext("That is not possible at this point."),
    tournament_full: gettext("The tournament is full."),
    too_many_duels: gettext("You have too many unfinished duels. Finish one first."),
  };
  const detail = problem.errors ? Object.values(problem.errors).flat().join(" ") : problem.detail;
  const isOurs = !detail || problem.code === "unauthenticated" || language !== "en";
  return (isOurs && sentences[problem.code]) || detail || String(problem);
}

export function showProblem(problem) {
  const box = $("#problem");
  box.hidden = !problem;
  box.textContent = problem ? wording(problem) : "";
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => (box.hidden = true), 7000);
}

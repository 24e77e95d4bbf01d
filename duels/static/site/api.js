// The public API, signed in by the page's session.

import { $, visit } from "./dom.js";
import { wording } from "./refusals.js";

const ANSWER_MS = 8000;
const PROBLEM_MS = 7000;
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
let skewMs = Date.parse(visit.now) + pageAgeMs - Date.now();
let lastSeenMs = skewMs;

export const serverNow = () => Date.now() + skewMs;

// A message that was held up makes the server seem behind, so that is believed only when two in a row agree.
export function noteServerTime(time) {
  const seenMs = Date.parse(time) - Date.now();
  const isBehind = skewMs - seenMs > DATE_HEADER_ERROR_MS && Math.abs(seenMs - lastSeenMs) < DATE_HEADER_ERROR_MS;
  if (seenMs > skewMs || isBehind) skewMs = seenMs;
  lastSeenMs = seenMs;
}

// Read at each use, since signing in changes it for every tab.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

export const get = (path) => call("GET", path);
export const post = (path, body, options) => call("POST", path, body, options);
export const patch = (path, body) => call("PATCH", path, body);
export const remove = (path, options) => call("DELETE", path, undefined, options);

async function call(method, path, body, options = {}) {
  let response, answer;
  try {
    response = await fetch(`/api/v1${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      signal: options.keepalive ? undefined : AbortSignal.timeout?.(ANSWER_MS),
      ...options,
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Problem({ code: "offline" });
  }
  noteServerTime(response.headers.get("Date"));
  if (response.status === 401) dispatchEvent(new Event("signedout"));
  if (!response.ok) throw new Problem({ ...answer, path, body });
  return answer;
}

export function showProblem(problem) {
  const box = $("#problem");
  box.hidden = !problem;
  box.textContent = problem ? wording(problem) : "";
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => (box.hidden = true), PROBLEM_MS);
}

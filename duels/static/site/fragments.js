// Keeps the page's [data-live] elements as the server would draw them now. Each change fires "redrawn".

import { $$, showLocalTimes } from "./dom.js";
import { patch } from "./patch.js";

const ANSWER_MS = 15000;
const RETRY_MS = 3000;
const [LEAST_GAP_MS, GAP_MS_FOR_A_PLAYER, LONGEST_GAP_MS] = [2000, 4, 30000];

// A bigger field has more results and more readers, so each of its pages asks less often.
export const gapFor = (players) => Math.min(LONGEST_GAP_MS, LEAST_GAP_MS + GAP_MS_FOR_A_PLAYER * players);

// Each part as the server last drew it. One that is the same is left alone, without being compared.
showLocalTimes();
const drawn = new Map($$("[data-live]").map((part) => [part.id, part.innerHTML]));

function swap(html, prepare) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  showLocalTimes(parsed);
  for (const fresh of $$("[data-live]", parsed)) {
    if (drawn.get(fresh.id) === fresh.innerHTML) continue;
    drawn.set(fresh.id, fresh.innerHTML);
    const focused = document.activeElement;
    prepare(fresh);
    patch(document.getElementById(fresh.id), fresh);
    // An element loses the focus when it is moved, as a line of a table may be.
    if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
    dispatchEvent(new Event("redrawn"));
  }
}

// Gives a function that asks for a refresh. A burst of calls makes one request, and only one runs at a time.
// `prepare` does to a fresh part whatever the page's script has done to the one on show.
export function refresher(url, prepare = () => {}) {
  let timer, dueAt, isFetching;
  let askedAt = Date.now();

  async function load() {
    dueAt = undefined;
    if (document.hidden) return; // it catches up when it is seen again
    isFetching = true;
    askedAt = Date.now();
    let html;
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout?.(ANSWER_MS) });
      if (response.status === 404) return location.reload();
      if (response.ok) html = await response.text();
    } catch {
      // The page keeps what it has until the retry.
    }
    isFetching = false;
    if (dueAt) timer = setTimeout(load, dueAt - Date.now());
    if (html === undefined) return refresh(RETRY_MS * (1 + Math.random()));
    swap(html, prepare);
  }

  // The random part keeps a room full of phones from asking in the same instant.
  function refresh(afterMs = 400 + 600 * Math.random()) {
    if (dueAt && dueAt <= Date.now() + afterMs) return;
    clearTimeout(timer);
    dueAt = Date.now() + afterMs;
    if (!isFetching) timer = setTimeout(load, afterMs);
  }

  // For changes that may never stop coming: no sooner than this long after the last request.
  refresh.paced = (gapMs) => {
    if (!dueAt) refresh(Math.max(400, askedAt + gapMs - Date.now()) + (gapMs / 2) * Math.random());
  };

  const catchUp = () => refresh(0);
  addEventListener("acted", catchUp);
  addEventListener("online", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("pageshow", (event) => event.persisted && catchUp());
  return refresh;
}

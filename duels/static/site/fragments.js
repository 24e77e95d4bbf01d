// Keeps the page's [data-live] elements as the server would draw them now. Each change fires "redrawn".

import { $$, showLocalTimes } from "./dom.js";

const ANSWER_MS = 15000;
const RETRY_MS = 3000;
const FOCUSABLE = "a, button, [tabindex]";

// Each part as the server last drew it. One that is the same is left alone, so no click or selection is lost.
showLocalTimes();
const drawn = new Map($$("[data-live]").map((part) => [part.id, part.innerHTML]));

const meaningOf = (control) => `${control?.textContent} ${control?.dataset.post}`;

function swap(html) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  showLocalTimes(parsed);
  for (const fresh of $$("[data-live]", parsed)) {
    if (drawn.get(fresh.id) === fresh.innerHTML) continue;
    drawn.set(fresh.id, fresh.innerHTML);
    const part = document.getElementById(fresh.id);
    const top = scrollY;
    const lefts = $$(".scrolls", part).map((box) => box.scrollLeft);
    const focused = $$(FOCUSABLE, part).indexOf(document.activeElement);
    const meaning = meaningOf(document.activeElement);
    part.replaceChildren(...fresh.childNodes);
    dispatchEvent(new Event("redrawn"));
    $$(".scrolls", part).forEach((box, index) => (box.scrollLeft = lefts[index] ?? 0));
    // Only onto the same control, or the next key press could do something else.
    const successor = $$(FOCUSABLE, part)[focused];
    if (successor && meaningOf(successor) === meaning) successor.focus({ preventScroll: true });
    if (scrollY !== top) scrollTo(scrollX, top);
  }
}

// Gives a function that asks for a refresh. A burst of calls makes one request, and only one runs at a time.
export function refresher(url) {
  let timer, dueAt, isFetching;

  async function load() {
    dueAt = undefined;
    if (document.hidden) return; // it catches up when it is seen again
    isFetching = true;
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
    if (html === undefined) return refresh(RETRY_MS);
    swap(html);
  }

  // The random part keeps a room full of phones from asking in the same instant.
  function refresh(afterMs = 400 + 600 * Math.random()) {
    if (dueAt && dueAt <= Date.now() + afterMs) return;
    clearTimeout(timer);
    dueAt = Date.now() + afterMs;
    if (!isFetching) timer = setTimeout(load, afterMs);
  }

  const catchUp = () => refresh(0);
  addEventListener("acted", catchUp);
  addEventListener("online", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("pageshow", (event) => event.persisted && catchUp());
  return refresh;
}

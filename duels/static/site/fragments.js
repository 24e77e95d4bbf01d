// Keeps the page's [data-live] elements as the server would draw them now.

import { $$, showLocalTimes } from "./dom.js";

const ANSWER_MS = 15000;
const RETRY_MS = 3000;
const FOCUSABLE = "a, button, [tabindex]";
const drawn = new Map();

function swap(html, onSwap) {
  const parsed = new DOMParser().parseFromString(html, "text/html");
  for (const fresh of $$("[data-live]", parsed)) {
    if (drawn.get(fresh.id) === fresh.innerHTML) continue;
    drawn.set(fresh.id, fresh.innerHTML);
    const part = document.getElementById(fresh.id);
    const top = scrollY;
    const lefts = $$(".scrolls", part).map((box) => box.scrollLeft);
    const focused = $$(FOCUSABLE, part).indexOf(document.activeElement);
    const label = document.activeElement?.textContent;
    part.replaceChildren(...fresh.childNodes);
    showLocalTimes(part);
    onSwap(part);
    $$(".scrolls", part).forEach((box, index) => (box.scrollLeft = lefts[index] ?? 0));
    // Only onto the same control, or the next key press could do something else.
    const successor = $$(FOCUSABLE, part)[focused];
    if (successor && successor.textContent === label) successor.focus({ preventScroll: true });
    if (scrollY !== top) scrollTo(scrollX, top);
  }
}

// Gives a function that asks for a refresh. A burst of calls makes one request, and only one runs at a time.
export function refresher(url, onSwap = () => {}) {
  let timer, dueAt, isFetching, isStale;

  async function load() {
    [timer, isFetching, isStale] = [undefined, true, false];
    let html;
    try {
      const response = await fetch(url, { signal: AbortSignal.timeout?.(ANSWER_MS) });
      if (response.ok) html = await response.text();
    } catch {
      // The page keeps what it has until the retry.
    }
    isFetching = false;
    if (html === undefined) return refresh(RETRY_MS);
    if (isStale) refresh();
    swap(html, onSwap);
  }

  // The random part keeps a room full of phones from asking in the same instant.
  function refresh(afterMs = 400 + 600 * Math.random()) {
    isStale = true;
    if (isFetching || (timer && dueAt <= Date.now() + afterMs)) return;
    clearTimeout(timer);
    dueAt = Date.now() + afterMs;
    timer = setTimeout(load, afterMs);
  }

  addEventListener("acted", () => refresh(0));
  return refresh;
}

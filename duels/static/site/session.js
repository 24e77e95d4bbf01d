// A page is drawn for one player, but its session can end, or change in another tab.

import { csrfToken, get } from "./api.js";
import { $, element, me } from "./dom.js";
import { watchMe, watchOpening } from "./live.js";

const PATIENCE_MS = 3000;
const RESEND_MS = 10000;
const sentAt = new Map();
const here = () => location.pathname + location.search;
let doubt;

function showSignedOut() {
  const link = element("a", { href: `/login?next=${encodeURIComponent(here())}` }, gettext("Sign in again"));
  $("#signed-out").replaceChildren(gettext("You are signed out."), " ", link);
  $("#signed-out").hidden = false;
}

function onMe({ username }) {
  clearTimeout(doubt);
  $("#signed-out").hidden = true;
  // Not a reload, which would send a form again. An error page does not know whom it was drawn for.
  if (me !== undefined && username !== me) location.replace(here());
}

// The server closes a stream when its session ends, and the next one has no `me` event.
function expectMe() {
  clearTimeout(doubt);
  doubt = setTimeout(() => get("/me").then(onMe, () => {}), PATIENCE_MS);
}

function renewToken({ target: form }) {
  const field = form.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken() || field.value;
}

// The second of a double tap would drop the answer to the first, such as the cookie that signs a newcomer in.
function sendOnce(event) {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (performance.now() - sentAt.get(form) < RESEND_MS) event.preventDefault();
  else sentAt.set(form, performance.now());
}

watchMe(onMe);
addEventListener("submit", sendOnce);
addEventListener("pageshow", () => sentAt.clear());
addEventListener("submit", renewToken, { capture: true });
if (me) {
  watchOpening(expectMe);
  addEventListener("signedout", showSignedOut);
}

// The list of my tokens, and the form that makes one.

import { get, post, remove, serverNow, showProblem } from "./api.js";
import { $, element, fill, localTime } from "./dom.js";

const DAY_MS = 86_400_000;
const form = $("#make-token");

function row({ id, name, scope, created_at: madeAt, expires_at: expiresAt }) {
  const facts = [
    $(`option[value=${scope}]`, form).textContent,
    fill(gettext("made %(time)s"), { time: localTime(madeAt) }),
    expiresAt && fill(gettext("expires %(time)s"), { time: localTime(expiresAt) }),
  ];
  const revoke = element("button", { class: "button" }, gettext("Revoke"));
  // The second of a double click could land on the next row's button.
  revoke.onclick = ({ detail: clicks }) => clicks < 2 && remove(`/me/tokens/${id}`).then(show).catch(showProblem);
  const about = element("small", { class: "quiet" }, facts.filter(Boolean).join(" · "));
  return element("li", {}, element("span", {}, element("b", {}, name || gettext("No name")), about), revoke);
}

async function show(made) {
  $("#new-token").hidden = !made;
  $("#new-token code").textContent = made?.token ?? "";
  $("#tokens").replaceChildren(...(await get("/me/tokens?limit=500")).results.map(row));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, scope, days } = Object.fromEntries(new FormData(form));
  const expiresAt = days ? new Date(serverNow() + days * DAY_MS).toISOString() : null;
  $("button", form).disabled = true;
  try {
    await show(await post("/me/tokens", { name, scope, expires_at: expiresAt }));
    form.reset();
    form.closest("details").open = false;
  } catch (problem) {
    showProblem(problem);
  }
  $("button", form).disabled = false;
});

show().catch(showProblem);

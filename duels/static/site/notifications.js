// The page on which a player chooses what to be told of, and how.

import { Problem, get, remove, showProblem } from "./api.js";
import { $, $$ } from "./dom.js";
import { canPush, saveChoices, subscriptionId, turnOff, turnOn } from "./push.js";

let elsewhere = [];
let saving = Promise.resolve();

async function show(hasFailed) {
  const [{ subscriptions }, id] = await Promise.all([get("/me/notifications"), subscriptionId()]);
  const usable = subscriptions.includes(id) ? "on" : hasFailed ? "failed" : "off";
  const state = !canPush ? "unsupported" : Notification.permission === "denied" ? "blocked" : usable;
  for (const part of $$("#device [data-if]")) part.hidden = !part.dataset.if.split(" ").includes(state);
  elsewhere = subscriptions.filter((other) => other !== id);
  $("#elsewhere").hidden = !elsewhere.length;
}

function onPress(button, action) {
  button?.addEventListener("click", async ({ detail: clicks }) => {
    if (clicks > 1) return; // the second of a double click could land on the opposite button
    button.disabled = true;
    const error = await action().then(() => null, (error) => error);
    if (error instanceof Problem) showProblem(error);
    await show(error && !(error instanceof Problem)).catch(showProblem);
    button.disabled = false;
  });
}

async function save() {
  const form = $("#topics");
  const ways = ["by_push", "by_email"].filter((way) => form.elements[way]);
  $("#saved").textContent = "";
  await saveChoices(Object.fromEntries(ways.map((way) => [way, new FormData(form).getAll(way)])));
  $("#saved").textContent = gettext("Saved.");
}

onPress($("#turn-on"), turnOn);
onPress($("#turn-off"), turnOff);
onPress($("#elsewhere button"), () => Promise.all(elsewhere.map((id) => remove(`/me/subscriptions/${id}`))));
onPress($("#remove-email"), () => remove("/me/email").then(() => location.reload()));
$("#topics").addEventListener("change", () => (saving = saving.then(save).catch(showProblem)));
if ($("#remove-email")) saveChoices().catch(() => {}); // so that mails have this device's time zone
show().catch(showProblem);

// A button or form with data-post="/path" calls the API. With data-opens-duel, it then goes to that duel.

import { post, showProblem } from "./api.js";
import { me } from "./dom.js";

const RESUME = "#resume";
const SETTLE_MS = 500;
const [TRIES, RETRY_MS] = [5, 1000];

// While this lasts the page takes no clicks, so a second one cannot land on whatever has replaced the button.
const isBusy = () => document.body.classList.contains("acting");
const setBusy = (busy) => document.body.classList.toggle("acting", busy);

// A server that is overloaded turns these away, and they are safe to repeat.
async function postPatiently(path, body, triesLeft = TRIES) {
  try {
    return await post(path, body);
  } catch (problem) {
    if (problem.code !== "unavailable" || !triesLeft) throw problem;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + 2 * Math.random())));
    return postPatiently(path, body, triesLeft - 1);
  }
}

async function act({ path, body, opensDuel }) {
  setBusy(true);
  showProblem(null);
  try {
    const answer = await (opensDuel ? post(path, body) : postPatiently(path, body));
    if (opensDuel) return location.assign(`/duels/${answer.id}`);
  } catch (problem) {
    showProblem(problem);
  }
  setTimeout(() => setBusy(false), SETTLE_MS);
  dispatchEvent(new Event("acted"));
}

function ask({ dataset }, body) {
  if (isBusy() || (dataset.confirm && !confirm(dataset.confirm))) return;
  const wish = { path: dataset.post, body, opensDuel: "opensDuel" in dataset };
  if (me) return act(wish);
  // Kept in the tab and not in the address, so that no link can make a player act.
  sessionStorage.setItem("wish", JSON.stringify(wish));
  location.assign(`/signup?next=${encodeURIComponent(location.pathname + RESUME)}`);
}

addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button[data-post]");
  if (button && clicks < 2) ask(button, button.name ? { [button.name]: button.value } : {});
});

addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  const fields = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
  if (fields.every(([, value]) => value)) ask(event.target, Object.fromEntries(fields));
});

addEventListener("pageshow", (event) => event.persisted && setBusy(false));

// Back from signing up, a visitor gets what they had asked for.
if (me && location.hash === RESUME) {
  const wish = sessionStorage.getItem("wish");
  sessionStorage.removeItem("wish");
  history.replaceState(null, "", location.pathname);
  if (wish) act(JSON.parse(wish));
}

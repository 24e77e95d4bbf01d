// Reporting a duel that is over to the site's operators.

import { post, showProblem } from "../site/api.js";
import { $ } from "../site/dom.js";

const form = $("#report form");
const send = $("button", form);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  send.disabled = true;
  try {
    const { is_new: isNew } = await post(`/duels/${$("#room").dataset.duel}/report`, { text: form.elements.text.value });
    form.hidden = true;
    $("#reported").textContent = isNew
      ? gettext("Thank you. The operators have your report.")
      : gettext("You have already reported this duel, so this report was not sent.");
  } catch (problem) {
    showProblem(problem);
    send.disabled = false;
  }
});

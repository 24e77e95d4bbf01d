// A password is typed only once, so its owner may look at it.

import { $$ } from "./dom.js";

for (const button of $$("[data-reveals]")) {
  const field = document.getElementById(button.dataset.reveals);
  button.onclick = () => {
    field.type = field.type === "password" ? "text" : "password";
    [button.textContent, button.dataset.other] = [button.dataset.other, button.textContent];
  };
}

// A tournament in another site's frame. It only watches.

import { $, language } from "./dom.js";
import { gapFor, refresher } from "./fragments.js";
import { Stream } from "./stream.js";

const refresh = refresher(location.href);
const stream = new Stream((type, data) => type === "tournament" && refresh.paced(gapFor(data.players)));
stream.watch([`tournament=${$("#board").dataset.tournament}`]);

// No other page of the site can be shown in a frame. A link to another part of this one keeps its language.
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  if (!link) return;
  if (link.pathname !== location.pathname) link.target = "_blank";
  else if (!new URLSearchParams(link.search).has("lang")) link.search += `&lang=${language}`;
});

import { lineChart } from "./chart.js";
import { $ } from "./dom.js";

function drawRatings() {
  const box = $("[data-ratings]");
  if (!box) return;
  const { ratings, description } = box.dataset;
  box.replaceChildren(lineChart([{ name: description, values: ratings.split(",").map(Number) }], { description }));
}

drawRatings();
addEventListener("redrawn", drawRatings);

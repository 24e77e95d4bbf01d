import { lineChart } from "./chart.js";
import { $ } from "./dom.js";

const box = $("[data-ratings]");
const { ratings, description } = box.dataset;
box.append(lineChart([{ name: description, values: ratings.split(",").map(Number) }], { description }));

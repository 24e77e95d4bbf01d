// Small helpers. Text only ever enters a page as a text node, so a name can never become markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const visit = $("#strips")?.dataset ?? {}; // for whom, and when, the server drew this page
export const me = visit.me;
export const language = document.documentElement.lang;

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

// fill(gettext("Hand %(number)s"), { number: 2 })
export const fill = (text, values) => interpolate(text, values, true);
export const number = (value) => value.toLocaleString(language, { useGrouping: "always" }).replace("-", "−");
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const signed = (value) => (value > 0 ? "+" : "") + number(value);

// In the reader's own zone, and as their country writes it if the page is in their language.
export function localTime(time) {
  const style = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  const moment = new Date(time);
  if (moment.getFullYear() !== new Date().getFullYear()) style.year = "numeric";
  const regional = navigator.languages.find((tag) => tag.length === 5 && tag.startsWith(`${language}-`));
  return moment.toLocaleString(regional ?? language, style);
}

export function showLocalTimes(within = document) {
  for (const time of $$("time[datetime]", within)) time.textContent = localTime(time.dateTime);
}

// The server reads this, so that the admin shows and takes times in the operator's own zone.
document.cookie = `timezone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/admin; SameSite=Lax`;

const formats = [...document.querySelectorAll("select[name^=stages_][name$=_format]")];
const field = (name) => document.querySelector(`.field[data-name="${name}"]`);
const input = (name) => field(name)?.querySelector("input, select");
const valueOf = (name) => (field(name)?.hidden ? "" : input(name)?.value);
const suits = (element, format) => element.dataset.formats?.split(" ").includes(format) ?? true;

// What is hidden is not sent. A box is, or a tick that is there by default would be lost.
function show(name, applies) {
  if (!field(name)) return;
  field(name).hidden = !applies;
  for (const each of field(name).querySelectorAll("input, select")) each.disabled = !applies && each.type !== "checkbox";
}

// Offers one more list than is filled in, and in each only what the format has and no earlier list took.
function tidyTiebreaks(name, format) {
  const lists = [...field(name).querySelectorAll("select")];
  const left = [...lists[0].options].filter((option) => option.value && suits(option, format)).map(({ value }) => value);
  const chosen = [...new Set(lists.map(({ value }) => value))].filter((value) => left.includes(value));
  lists.forEach((list, place) => {
    list.value = chosen[place] ?? "";
    list.hidden = place > chosen.length || place >= left.length;
    for (const option of list.options) {
      const isOffered = left.includes(option.value) && !chosen.slice(0, place).includes(option.value);
      option.hidden = option.disabled = Boolean(option.value) && !isOffered;
    }
  });
}

// Shows only the stages in use, and of each only the options that its format has.
function tidyStage(select, index) {
  const stage = select.closest("fieldset");
  const own = (option) => `stages_${index}_${option}`;
  stage.hidden = formats.slice(0, index).some((earlier) => !earlier.value);
  const format = stage.hidden ? "" : select.value;
  for (const { dataset: { name } } of stage.querySelectorAll(".field")) {
    if (name !== select.name) show(name, format && suits(input(name), format));
  }
  show(own("advance"), format && formats[index + 1]?.value);
  if (valueOf(own("round_seconds"))) show(own("break_seconds"), false);
  if (!field(own("tiebreaks")).hidden) tidyTiebreaks(own("tiebreaks"), format);
}

function tidyDefinition() {
  formats.forEach(tidyStage);
  // Only those who enter themselves meet conditions. One that is set stays in sight, so that it is not lost.
  for (const name of ["entry_code", "min_rating", "max_rating"]) {
    show(name, valueOf("entry") !== "staff" || input(name).value || input(name) === document.activeElement);
  }
  const repeats = valueOf("repeats");
  if (repeats) {
    show("days", repeats === "weekly");
    show("day", repeats === "monthly");
    show("at", repeats !== "cron");
    show("cron", repeats === "cron");
    show("promote", input("carry_over").checked && valueOf("stages_0_grouping") === "tiers");
  } else {
    show("timezone", formats.some((_, index) => valueOf(`stages_${index}_round_seconds`)));
  }
}

if (formats.length) {
  formats[0].form.addEventListener("input", tidyDefinition);
  addEventListener("pageshow", tidyDefinition); // after Back, the browser fills the form in again
  tidyDefinition();
}

// Once a field changes, the consequences shown are no longer those of the form, so Review comes back.
const consequences = document.querySelector(".consequences");
consequences?.closest("form").addEventListener("input", ({ target }) => {
  if (consequences.contains(target)) return;
  const reviewing = document.querySelector(".reviewing");
  reviewing.before(...consequences.querySelectorAll(".field"));
  reviewing.hidden = false;
  // It keeps its place, or the field would jump from under the operator's finger.
  consequences.classList.add("outdated");
  consequences.querySelector("h2").textContent = "You changed the form. Press Review, below, to see what it will do";
  for (const input of consequences.querySelectorAll("input")) input.disabled = true;
});

// Django labels its search box with a picture, which is not shown on a phone.
document.querySelector("#searchbar")?.setAttribute("aria-label", "Search");

// The server reads this, so that the admin shows and takes times in the operator's own zone.
document.cookie = `timezone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/admin; SameSite=Lax`;

const formats = [...document.querySelectorAll("select[name^=stages_][name$=_format]")];

// Shows only the stages in use, and of each only the options that its format has.
function tidyStages() {
  formats.forEach((select, index) => {
    const stage = select.closest("fieldset");
    stage.hidden = formats.slice(0, index).some((earlier) => !earlier.value);
    for (const field of stage.querySelectorAll(".field")) {
      const option = field.dataset.name.replace(/^stages_\d+_/, "");
      const input = field.querySelector("input, select");
      const isOwn = input.dataset.formats?.split(" ").includes(select.value) ?? true;
      const applies = option === "advance" ? formats[index + 1]?.value : isOwn;
      field.hidden = option !== "format" && !(select.value && applies);
      input.disabled = field.hidden && input.type !== "checkbox"; // or a tick that is there by default would be lost
    }
  });
}

for (const select of formats) select.addEventListener("change", tidyStages);
tidyStages();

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

// A form with a builder is kept in its tab as it is typed, and so is there after a reload or Back.
// The browser cannot do that itself, since the rows that were added are not in the page it loads.
// Another preset's page is handed the same, and takes only what the user has changed.

const builder = document.querySelector(".builder:not(:disabled *)");
const form = builder?.closest("form");
const notice = document.getElementById("brought-back");
const keyOf = ({ pathname, search }) => `builder ${pathname}${search}`;

// The values of the settings that the user has changed, by name. A row has its own mark, `typed`.
let changed = {};

function keep(address, more = {}) {
  const data = new FormData(form);
  const values = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  sessionStorage.setItem(keyOf(address), JSON.stringify({ values, changed, ...more }));
}

function noteInput({ target }) {
  const row = target.closest(".built");
  if (row) row.querySelector("[name$='-typed']").value = "yes";
  else changed[target.name] = new FormData(form).getAll(target.name);
  keep(location);
}

/** The settings are filled in here, and the server makes the rows. */
function bringBack(kept) {
  changed = kept.changed;
  for (const control of form.querySelectorAll("[name]:not(.builder *)")) {
    const values = changed[control.name];
    if (!values) continue;
    if (control.type === "checkbox") control.checked = values.includes(control.value);
    else control.value = values[0];
    control.closest("details")?.setAttribute("open", "");
  }
  const values = { ...kept.values, csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value, do: kept.isHanded ? "carry" : "show" };
  htmx.ajax("POST", builder.getAttribute("hx-post"), { source: document.body, target: "#preview", values });
  notice.hidden = false;
}

const isEdited = () => Object.keys(changed).length || form.querySelector("[name$='-typed'][value='yes']");

if (form) {
  form.addEventListener("input", noteInput);
  form.addEventListener("htmx:afterSettle", () => keep(location));
  // The browser cannot point at a field in a closed group.
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  for (const link of document.querySelectorAll(".presets a")) {
    link.addEventListener("click", () => isEdited() && keep(link, { isHanded: true }));
  }
  notice.querySelector("button").addEventListener("click", () => {
    sessionStorage.removeItem(keyOf(location));
    location.replace(location.pathname + location.search);
  });
  addEventListener("pageshow", ({ persisted }) => {
    const isReturn = persisted || performance.getEntriesByType("navigation")[0].type !== "navigate";
    const kept = JSON.parse(sessionStorage.getItem(keyOf(location)));
    if (kept && (isReturn || kept.isHanded)) bringBack(kept);
    else sessionStorage.removeItem(keyOf(location));
  });
}

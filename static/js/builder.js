// A form with a builder is kept in its tab as it is typed, and so is there after a reload or Back.
// The browser cannot do that itself, since the rows that were added are not in the page it loads.

const builder = document.querySelector(".builder:not(:disabled *)");
const form = builder?.closest("form");
const notice = document.getElementById("brought-back");
const address = location.pathname + location.search;
const key = `builder ${address}`;

const keep = () => sessionStorage.setItem(key, new URLSearchParams(new FormData(form)));

/** The settings are filled in here, and the server makes the rows. */
function bringBack(typed) {
  typed.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (const control of form.querySelectorAll("[name]:not(.builder *)")) {
    if (control.type === "checkbox") control.checked = typed.getAll(control.name).includes(control.value);
    else if (typed.has(control.name)) control.value = typed.get(control.name);
  }
  const values = Object.fromEntries([...typed.keys()].map((name) => [name, typed.getAll(name)]));
  htmx.ajax("POST", address, { source: document.body, target: "#preview", values: { ...values, do: "show" } });
  notice.hidden = false;
}

if (form) {
  form.addEventListener("input", keep);
  form.addEventListener("htmx:afterSettle", keep);
  notice.querySelector("button").addEventListener("click", () => {
    sessionStorage.removeItem(key);
    location.replace(address);
  });
  addEventListener("pageshow", ({ persisted }) => {
    const isReturn = persisted || performance.getEntriesByType("navigation")[0].type !== "navigate";
    const typed = sessionStorage.getItem(key);
    if (isReturn && typed) bringBack(new URLSearchParams(typed));
    else sessionStorage.removeItem(key);
  });
}

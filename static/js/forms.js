// Sends each form that changes something, and leaves the page as it is if that is refused, so what
// was typed, ticked and chosen stays. The server's side is causalweb/web/refusals.py.

const TOKEN = "csrfmiddlewaretoken";
const ROWS = ":is(.controls, .actions, .search, .map-form)";
const NO_REPLY = "The server did not answer. It is safe to send this again.";

// On the window, so that a page's own script has had its say.
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  const question = submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (!form.elements[TOKEN]) return;
  event.preventDefault();
  send(form, submitter);
});

// A reply can come between the two clicks of a double click, and put another button there.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.elements[TOKEN]) event.preventDefault();
});

addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.ariaBusy = null;
});

document.addEventListener("htmx:configRequest", ({ detail: { formData } }) => formData.has(TOKEN) && renewToken(formData));

// Part of a form is renewed, as a preview is by another column. What it was refused for may be gone.
document.addEventListener("htmx:afterSettle", ({ target }) => target.closest("form")?.querySelector(".refusal[data-field='']")?.remove());

showRefusalsOfAddress();

async function send(form, submitter) {
  form.ariaBusy = "true";
  let page;
  try {
    const reply = await post(form, submitter);
    if (reply.status === 204) return go(reply.headers.get("Location"));
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (reply.ok) return show(page);
  } catch {
    // There is no page to take a refusal from.
  }
  form.ariaBusy = null;
  const refusals = [...(page?.querySelectorAll("[data-error], .notice.error") ?? [])];
  if (!refusals.length) refusals.push(Object.assign(document.createElement("p"), { textContent: NO_REPLY }));
  showRefusals(refusals, form, submitter);
}

/** They replace what was said of any form before. */
export function showRefusals(refusals, form, submitter) {
  clearRefusals();
  refusals.forEach((refusal) => place(refusal, form, submitter));
  focusFirstRefusal();
}

// Signing in again, in another tab, has replaced the token that the page was given.
function renewToken(data) {
  data.set(TOKEN, document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? data.get(TOKEN));
}

function post(form, submitter) {
  const data = new FormData(form, submitter);
  const headers = { "Idempotency-Key": data.get(TOKEN) };
  renewToken(data);
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  return fetch(action, { method: "POST", headers, body });
}

function go(address) {
  const next = new URL(address, location.href);
  const onlyScrolls = next.hash && next.pathname + next.search === location.pathname + location.search;
  location.assign(next);
  if (onlyScrolls) location.reload();
}

// A reply with no address of its own, such as a link that is shown once. A reload sends nothing.
function show(page) {
  const main = page.querySelector("main");
  document.querySelector("main").replaceWith(main);
  document.title = page.title;
  htmx.process(main);
  main.tabIndex = -1;
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus();
}

// The server has shown this page without what it refused in the address, which is put back here.
function showRefusalsOfAddress() {
  const refusals = document.querySelectorAll("main > [data-field]");
  if (!refusals.length) return;
  const asked = new URLSearchParams(location.search);
  const forms = [...document.forms].filter(({ action }) => new URL(action).pathname === location.pathname);
  for (const control of forms.flatMap((form) => (form.method === "get" ? [...form.elements] : []))) {
    if (!asked.has(control.name) || control.matches("button, [type=hidden]")) continue;
    const values = asked.getAll(control.name);
    if (control.matches("[type=checkbox], [type=radio]")) control.checked = values.includes(control.value);
    else if (!control.options || [...control.options].some(({ value }) => value === values.at(-1))) control.value = values.at(-1);
  }
  for (const refusal of refusals) {
    const form = forms.find((each) => controlsFor(refusal, each).length);
    if (form) place(refusal, form);
  }
  focusFirstRefusal();
}

function controlsFor(refusal, form) {
  return [...form.elements].filter(({ name, type }) => name && name === refusal.dataset.field && !["hidden", "submit"].includes(type));
}

// Beside its field, or else beside the button that was pressed.
function place(refusal, form, submitter) {
  const controls = controlsFor(refusal, form);
  const control = controls[0] ?? submitter ?? form.lastElementChild;
  const group = controls.length > 1 && control.closest("fieldset, table");
  const legend = group && group.querySelector(":scope > legend");
  const inRow = control.closest(`${ROWS} > *`);
  const polled = form.closest("[hx-trigger^=every]");
  Object.assign(refusal, { className: "refusal", role: "alert", tabIndex: -1 });
  unfold(control);
  // The next poll would take it away, and the last may have replaced the form already.
  if (polled) document.getElementById(polled.id).before(refusal);
  else if (legend) legend.after(refusal);
  else if (group) (group.closest(".scroll") ?? group).before(refusal);
  else (inRow ? endOfLine(inRow) : (control.closest("label") ?? control)).after(refusal);
  if (!controls.length) return;
  refusal.querySelector("[data-label]")?.remove();
  refusal.id = `refusal-${refusal.dataset.field}`;
  for (const each of controls) {
    each.ariaInvalid = "true";
    each.setAttribute("aria-errormessage", refusal.id);
  }
}

// A row wraps on a narrow screen, and its end may then be far from the field.
function endOfLine(item) {
  const { top, bottom } = item.getBoundingClientRect();
  let end = [...item.parentElement.children].findLast((other) => {
    const box = other.getBoundingClientRect();
    return other === item || (box.height && box.top < bottom && box.bottom > top);
  });
  while (end.nextElementSibling?.matches(".refusal")) end = end.nextElementSibling;
  return end;
}

function unfold(element) {
  for (let group = element.closest("details"); group; group = group.parentElement.closest("details")) group.open = true;
}

// A confirmation is out of date too, but not a notice with a link or a token that is shown once.
function clearRefusals() {
  for (const old of document.querySelectorAll(".refusal, main > .notice.success:not(:has([data-copy]))")) old.remove();
  for (const control of document.querySelectorAll("[aria-errormessage]")) {
    control.ariaInvalid = null;
    control.removeAttribute("aria-errormessage");
  }
}

function focusFirstRefusal() {
  const first = document.querySelector(".refusal");
  if (!first) return;
  (document.querySelector(`[aria-errormessage="${CSS.escape(first.id)}"]`) ?? first).focus();
  first.scrollIntoView({ block: "nearest" });
}

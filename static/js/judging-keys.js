// A control names its keys in `data-key`. Where an item asks several things, a digit answers the
// question in turn and moves on to the next.

const all = (selector) => [...document.querySelectorAll(`#desk:not([inert]) ${selector}`)];

function groupInTurn() {
  const groups = all("[data-group]:enabled");
  return (
    groups.find((group) => group.contains(document.activeElement)) ??
    groups.find((group) => !group.querySelector(":checked"))
  );
}

/** Mark the question in turn, and put the chosen cause and effect into the tests' wording. */
export function refresh() {
  const inTurn = groupInTurn();
  for (const group of all("[data-group]")) group.classList.toggle("in-turn", group === inTurn);
  const chosen = document.querySelector("[name=answer]:checked")?.dataset ?? {};
  for (const legend of all("[data-frame]")) {
    legend.textContent = legend.dataset.frame.replace(/\[(cause|effect)\]/g, (slot, role) => chosen[role] ?? slot);
  }
}

function answerInTurn(key) {
  const group = groupInTurn() ?? all("[data-group]:enabled")[0];
  const radio = group?.querySelectorAll("input")[Number(key) - 1];
  if (!radio) return false;
  radio.click();
  const groups = all("[data-group]");
  const next = groups[groups.indexOf(group) + 1];
  (next?.querySelector(":checked") ?? next?.querySelector("input") ?? all("[data-save]")[0]).focus();
  return true;
}

function press(key) {
  const control = all("[data-key]:not(:disabled)").find((each) => each.dataset.key.split(" ").includes(key));
  if (control?.matches("textarea")) control.focus();
  else control?.click();
  return Boolean(control);
}

function onKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches("textarea")) {
    if (key === "Escape") target.form.focus();
    return;
  }
  if (key === "Enter" && target.matches("a, button, summary")) return;
  if (key.startsWith("Arrow") && target.matches("[type=radio], .scroll")) return;
  // A key that is held down must not answer items unseen.
  const isHandled = !event.repeat && (answerInTurn(key) || press(key.length > 1 ? key : key.toLowerCase()));
  // Left to itself, Enter on a checkbox would press the form's first button.
  if (isHandled || key === "Enter") event.preventDefault();
}

export function listenForKeys() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("change", refresh);
  document.addEventListener("focusin", refresh);
}

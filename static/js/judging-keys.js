// A control names its keys in `data-key`, and an option of a question in `data-choose`. Where an
// item asks several things, a digit answers the question in turn and moves on to the next.

import { focusOn, openQuestions, questionInTurn } from "./questions.js";

const TYPED_IN = "textarea, input:not([type=radio], [type=checkbox], [type=range])";

const saveButton = () => document.querySelector("#desk [data-save]");
const questionAfter = (question) => openQuestions()[openQuestions().indexOf(question) + 1];

function withKey(root, attribute, key) {
  const controls = [...root.querySelectorAll(`[${attribute}]:not(:disabled, [hidden])`)];
  return controls.find((each) => each.getAttribute(attribute).toLowerCase().split(" ").includes(key.toLowerCase()));
}

function moveOn(question) {
  const next = questionAfter(question);
  if (next) focusOn(next);
  else saveButton().focus();
}

function answerInTurn(key) {
  const question = questionInTurn() ?? openQuestions()[0];
  const option = question && withKey(question, "data-choose", key);
  if (!option) return false;
  if (option.type === "checkbox") option.focus();
  option.click();
  if (option.type === "radio") moveOn(question);
  return true;
}

/** A digit for a slider or a text goes into its box. */
function startTyping(key) {
  const box = /^[\d-]$/.test(key) && questionInTurn()?.querySelector("[type=number], textarea");
  if (!box) return;
  box.focus();
  if (box.type === "number") box.select();
}

function press(key) {
  const control = withKey(document.getElementById("desk"), "data-key", key);
  if (control?.matches("textarea")) control.focus();
  else control?.click();
  return Boolean(control);
}

function onKeyInBox(event) {
  const { target, key } = event;
  if (key === "Escape") target.form.focus();
  if (key !== "Enter" || target.type !== "number") return;
  event.preventDefault();
  const question = target.closest("[data-question]");
  if (questionAfter(question)) moveOn(question);
  else saveButton().click();
}

function onKey(event) {
  const { target, key } = event;
  if (event.defaultPrevented || event.altKey || event.isComposing || document.getElementById("desk").inert) return;
  // A key that is held down must not answer items unseen.
  if (event.repeat && key === "Enter" && !target.matches("textarea")) return event.preventDefault();
  if (event.ctrlKey || event.metaKey) {
    if (key === "Enter" && !event.repeat && target.closest("#sheet") && !target.matches("a")) saveButton()?.click();
    return;
  }
  if (target.matches(TYPED_IN)) return onKeyInBox(event);
  if (key === "Enter" && target.matches("a, button, summary")) return;
  if (key.startsWith("Arrow") && target.matches("[data-question] *, .scroll")) return;
  const isHandled = !event.repeat && (answerInTurn(key) || press(key));
  // Left to itself, Enter on a checkbox would press the form's first button.
  if (isHandled || key === "Enter") event.preventDefault();
  else startTyping(key);
}

export function listenForKeys() {
  document.addEventListener("keydown", onKey);
}

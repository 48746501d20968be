// The widgets of the questions in any [data-questions]: on the judge's page, and in a preview.

import { drawMarks, marksOf } from "./spans.js";

const QUESTION = "[data-questions] [data-question]";

const controlsOf = (question) => [...question.querySelectorAll("input[name], textarea[name]")];
const isTickable = (control) => control.matches("[type=radio], [type=checkbox]");
const isEntered = (control) => (isTickable(control) ? control.checked : Boolean(control.value.trim() || control.validity.badInput));
const isBegun = (question) => controlsOf(question).some(isEntered);

/** The questions that can be answered at the moment. */
export const openQuestions = () => [...document.querySelectorAll(`${QUESTION}:enabled`)];

/** What is wrong with what was entered, if anything. */
function faultOf(question) {
  const marker = question.querySelector(".marker");
  const unmarked = marker && ["cause", "effect"].find((role) => !marksOf(marker)[role]);
  if (unmarked) return `Mark the ${unmarked}.`;
  const number = question.querySelector("[type=number]");
  if (number && !(number.value && number.validity.valid)) {
    return `Give a number from ${+number.min} to ${+number.max}${+number.step === 1 ? ", without decimals" : `, in steps of ${+number.step}`}.`;
  }
  return isBegun(question) ? "" : "This question needs an answer.";
}

/** What keeps the form from being saved. An optional question may be left out, but not left half done. */
const lackOf = (question) => (question.matches("[data-required]") || isBegun(question) ? faultOf(question) : "");

/** The values of a question's answer. One that is hidden, or not answered soundly, has none. */
function answerTo(question) {
  if (!question || question.hidden || faultOf(question)) return [];
  return controlsOf(question).filter(isEntered).map((control) => control.value);
}

function holds({ answers, min, max }, values, isNumber) {
  const same = (one, other) => (isNumber ? +one === +other : one === other);
  const isWithin = (value) => (min === null || +value >= min) && (max === null || +value <= max);
  return values.some((value) => isWithin(value) && (!answers.length || answers.some((each) => same(each, value))));
}

function drawSlider(slider) {
  const [range, number] = slider.querySelectorAll("input");
  const isSet = number.value !== "";
  slider.classList.toggle("unset", !isSet);
  range.value = isSet ? number.value : (+range.min + +range.max) / 2;
  range.setAttribute("aria-valuetext", isSet ? number.value : "No answer yet");
}

/** The question that a digit answers: the one with the focus, or else the first without an answer. */
export function questionInTurn() {
  const open = openQuestions();
  return open.find((each) => each.contains(document.activeElement)) ?? open.find(faultOf);
}

function markTurn() {
  const inTurn = questionInTurn();
  for (const question of document.querySelectorAll(QUESTION)) question.classList.toggle("in-turn", question === inTurn);
}

/** Bring every widget, and which questions are asked, into line with what is entered. */
export function refresh() {
  for (const root of document.querySelectorAll("[data-questions]")) {
    const earlier = new Map();
    for (const question of root.querySelectorAll("[data-question]")) {
      if (question.dataset.condition) {
        const condition = JSON.parse(question.dataset.condition);
        const source = earlier.get(condition.question);
        question.hidden = !holds(condition, answerTo(source), source?.dataset.type === "slider");
        question.disabled = question.hidden || question.matches("[data-final]"); // so it sends nothing
      }
      earlier.set(question.dataset.question, question);
      question.querySelectorAll(".slider").forEach(drawSlider);
      question.querySelectorAll(".marker").forEach(drawMarks);
      question.querySelector("[data-clear]")?.toggleAttribute("disabled", !isBegun(question));
      if (!lackOf(question)) question.querySelector(".lack")?.remove();
    }
    // CARMA's tests are worded with the cause and the effect that the judge chose.
    const chosen = root.querySelector("[data-cause]:checked")?.dataset ?? {};
    for (const prompt of root.querySelectorAll("[data-frame]")) {
      const worded = prompt.dataset.frame.replace(/\[(cause|effect)\]/g, (slot, role) => chosen[role] ?? slot);
      if (prompt.textContent !== worded) prompt.textContent = worded;
    }
  }
  markTurn();
}

export function focusOn(question) {
  const stops = ["[type=number], textarea", ".word[tabindex='0']", ":checked", "input, button"];
  stops.map((selector) => question.querySelector(selector)).find(Boolean)?.focus();
}

/** Say under each question what it lacks, and go to the first. Gives whether there was any. */
export function showWhatLacks() {
  const lacking = openQuestions().filter(lackOf);
  for (const question of lacking) {
    question.querySelector(".lack")?.remove();
    const message = Object.assign(document.createElement("p"), { className: "lack", textContent: lackOf(question) });
    message.setAttribute("role", "alert");
    question.append(message);
  }
  if (lacking.length) {
    focusOn(lacking[0]);
    lacking[0].scrollIntoView({ block: "nearest" });
  }
  return lacking.length > 0;
}

function clear(question) {
  for (const control of controlsOf(question)) control[isTickable(control) ? "checked" : "value"] = "";
  question.querySelector(".marker")?.setAttribute("data-role", "cause");
  question.querySelector("[type=range], textarea, .word[tabindex='0'], input:not([type=hidden])").focus();
  question.dispatchEvent(new Event("input", { bubbles: true }));
}

function takeFromRange(range) {
  range.closest(".slider").querySelector("[type=number]").value = range.value;
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest(QUESTION)) return;
  if (target.type === "range") takeFromRange(target);
  refresh();
});

// A press on the very middle of an unanswered slider changes nothing, so the browser tells of no input.
function answerWithMiddle({ target, key = " " }) {
  if (key === " " && target.matches(`${QUESTION} .unset :enabled[type=range]`)) target.dispatchEvent(new Event("input", { bubbles: true }));
}
document.addEventListener("pointerup", answerWithMiddle);
document.addEventListener("keyup", answerWithMiddle);

document.addEventListener("click", ({ target }) => {
  const question = target.closest(QUESTION);
  if (!question) return;
  if (target.matches("[data-clear]")) clear(question);
  const pressed = target.closest("button[name]");
  if (pressed) for (const option of question.querySelectorAll("button[name]")) option.setAttribute("aria-pressed", option === pressed);
});

document.addEventListener("focusin", markTurn);
document.addEventListener("htmx:afterSettle", refresh);
refresh();

// The widget that marks a cause and an effect, a word at a time: selecting text is hard on a phone.
// Offsets count code points, as the server does, and not the UTF-16 units of a JavaScript string.

const ROLES = ["cause", "effect"];
const LONGEST_WORD = 30;
// Scripts that put no spaces between their words are picked a character at a time.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const BETWEEN_WORDS = /^(?!%)[\s\p{P}]+$/u;

const cut = (text, granularity) => Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (each) => each.segment);
const wordsOf = (marker) => [...marker.querySelectorAll(".word")];
const rangeOf = ({ dataset }) => ({ start: Number(dataset.start), end: Number(dataset.end) });
const overlap = (one, other) => one.start < other.end && other.start < one.end;

/** The spans that are marked so far, by role. */
export function marksOf(marker) {
  try {
    const stored = JSON.parse(marker.querySelector("input").value);
    const marked = ROLES.filter((role) => stored[role]?.start < stored[role]?.end);
    return Object.fromEntries(marked.map((role) => [role, { start: stored[role].start, end: stored[role].end }]));
  } catch {
    return {};
  }
}

function layOut(marker, text) {
  const pieces = cut(text, "word").flatMap((word) => (UNSPACED.test(word) || word.length > LONGEST_WORD ? cut(word, "grapheme") : word));
  let offset = 0;
  const elements = pieces.map((piece) => {
    const element = document.createElement("span");
    element.textContent = piece;
    Object.assign(element.dataset, { start: offset, end: (offset += [...piece].length) });
    if (!BETWEEN_WORDS.test(piece)) Object.assign(element, { className: "word", tabIndex: -1 }).setAttribute("role", "button");
    return element;
  });
  marker.querySelector(".words").replaceChildren(...elements);
  wordsOf(marker)[0]?.setAttribute("tabindex", "0");
}

export function drawMarks(marker) {
  const text = JSON.parse(marker.dataset.text);
  if (!marker.querySelector(".words > span")) layOut(marker, text);
  const marks = marksOf(marker);
  for (const piece of marker.querySelectorAll(".words > span")) {
    const range = rangeOf(piece);
    const roles = ROLES.filter((role) => marks[role] && overlap(marks[role], range));
    for (const role of ROLES) piece.classList.toggle(role, roles.includes(role));
    piece.dataset.tag = roles.filter((role) => marks[role].start >= range.start).join(", ");
    if (piece.matches(".word")) piece.setAttribute("aria-label", [piece.textContent, ...roles].join(", "));
  }
  for (const button of marker.querySelectorAll(".roles button")) {
    const mark = marks[button.value];
    const words = mark ? [...text].slice(mark.start, mark.end).join("") : "";
    if (button.lastElementChild.textContent !== words) button.lastElementChild.textContent = words;
    button.setAttribute("aria-pressed", button.value === marker.dataset.role);
  }
}

/** A word outside the mark stretches it. One inside starts it anew, or removes a mark of one word. */
function pick(marker, word) {
  const { role } = marker.dataset;
  const marks = marksOf(marker);
  const [mark, { start, end }] = [marks[role], rangeOf(word)];
  if (mark && !overlap(mark, { start, end })) marks[role] = { start: Math.min(mark.start, start), end: Math.max(mark.end, end) };
  else if (mark?.start === start && mark.end === end) delete marks[role];
  else marks[role] = { start, end };
  const input = marker.querySelector("input");
  input.value = Object.keys(marks).length ? JSON.stringify(marks) : "";
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function moveTo(marker, word) {
  for (const each of wordsOf(marker)) each.tabIndex = each === word ? 0 : -1;
  word.focus();
}

document.addEventListener("click", ({ target, detail }) => {
  const marker = target.closest("[data-questions] :enabled > .marker");
  if (!marker) return;
  const button = target.closest(".roles button");
  if (button) {
    marker.dataset.role = button.value;
    drawMarks(marker);
    if (!detail) marker.querySelector(".word[tabindex='0']")?.focus(); // it was chosen by a key
  } else if (target.matches(".word")) {
    moveTo(marker, target);
    pick(marker, target);
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches("[data-questions] .word") || event.ctrlKey || event.metaKey || event.altKey) return;
  const marker = target.closest(".marker");
  const words = wordsOf(marker);
  const [at, ahead] = [words.indexOf(target), getComputedStyle(target).direction === "rtl" ? -1 : 1];
  const goal = { ArrowRight: at + ahead, ArrowLeft: at - ahead, Home: 0, End: words.length - 1 }[key];
  if (goal !== undefined) moveTo(marker, words[goal] ?? target);
  else if (key !== " " && key !== "Enter") return;
  else if (!event.repeat) target.click();
  event.preventDefault();
});

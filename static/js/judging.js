// The judge's pages are plain forms and links. This sends them without a reload, and keeps what
// has not reached the server yet on the device until it has.

import { Draft, outcomeOf } from "./judging-drafts.js";
import { closeToInput, openOnceSeen } from "./judging-guard.js";
import { listenForKeys } from "./judging-keys.js";
import { held, hold, newId, reach, release } from "./judging-outbox.js";
import { focusOn, openQuestions, refresh, showWhatLacks } from "./questions.js";

const NO_CONTENT = 204;

const desk = () => document.getElementById("desk");
const addressOf = (url) => url.split("#")[0];
const connection = document.getElementById("connection");
const { home } = desk().dataset;

let shown = null; // the page's address, when it came, and the draft of its item if it has one
let journey = Promise.resolve();

function tell(text) {
  if (connection.textContent !== text) connection.textContent = text;
  connection.hidden = !text;
}

async function send(request) {
  const isForm = request.body !== undefined;
  const fate = isForm && hold(request) ? "What you entered is kept on this device, and will be saved" : "Keep this page open: it goes on";
  await shown.draft?.leave();
  const reply = await reach(request, () => tell(`The server cannot be reached. ${fate} as soon as it can.`));
  if (isForm) release(request);
  tell("");
  return reply;
}

/** One move at a time, in their order: the browser's Back can come while another is under way. */
function travel(move) {
  journey = journey.then(() => {
    desk().inert = true; // so that nothing is entered for an item that is about to go
    closeToInput();
    return move();
  }).catch(reportError);
}

const go = (request) => travel(async () => show(await send(request)));

function show({ url, text }, record = "pushState") {
  const page = new DOMParser().parseFromString(text, "text/html");
  const manual = document.getElementById("manual");
  const { open, scrollTop } = manual ?? {};
  const isNew = url !== shown.address;
  const next = page.getElementById("desk");
  if (next) desk().replaceWith(next);
  else desk().replaceChildren(...(page.querySelector("main") ?? page.body).children); // an error
  desk().inert = false;
  desk().classList.toggle("is-new", isNew);
  if (manual) Object.assign(document.getElementById("manual") ?? {}, { open, scrollTop });
  if (url !== addressOf(location.href)) history[record](null, "", url);
  begin();
  if (isNew || desk().querySelector("[role=alert]")) scrollTo(0, 0);
  else desk().querySelector(".scores")?.scrollIntoView({ block: "nearest" });
}

function begin() {
  const form = document.getElementById("sheet");
  refresh();
  shown = { address: addressOf(location.href), at: performance.now(), draft: form && new Draft(form) };
  const start = desk().querySelector("[data-focus]");
  const [first] = openQuestions();
  // Someone who begins to write must not set off shortcuts.
  if (start === form && first?.querySelector("textarea")?.value === "") focusOn(first);
  else start?.focus({ preventScroll: true });
  openOnceSeen();
}

const secondsTaken = () => ((performance.now() - shown.at) / 1000).toFixed(2);

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (desk().inert || (submitter?.matches("[data-save]") && showWhatLacks())) return;
  if (form.id === "sheet") return go(shown.draft.request(submitter, { seconds: secondsTaken() }));
  go({ id: newId(), url: form.action, body: new URLSearchParams(new FormData(form, submitter)).toString() });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("#desk a[href]");
  if (!link?.pathname.startsWith(home) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({ url: link.href });
});

// Once an answer is changed, Enter saves it, and says what it lacks.
document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-question]")) return;
  desk().querySelector("[data-save]").hidden = false;
  const next = desk().querySelector("[name=do][value=next]");
  next?.classList.remove("primary");
  next?.querySelector("kbd").replaceChildren("→");
});

addEventListener("popstate", () => {
  const url = addressOf(location.href);
  if (url === shown.address && !desk().inert) return; // only the fragment has changed
  travel(async () => {
    const { draft } = shown;
    const hasChanges = draft?.isUnsaved || desk().querySelector("[data-save]:not([hidden])");
    const reply = hasChanges && (await send(draft.request(null, { do: "leave", seconds: secondsTaken() })));
    if (reply && reply.status !== NO_CONTENT) show(reply);
    else show(await send({ url }), "replaceState");
  });
});

document.addEventListener("visibilitychange", () => shown.draft?.save());
addEventListener("pagehide", () => shown.draft?.sendAtOnce());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Send what an earlier visit left on the device. The page is then shown as the server has it. */
async function catchUp(requests) {
  let [page, refusal] = [null, ""];
  for (const request of requests) {
    const reply = await send({ ...request, body: `${request.body}&late=` });
    if (request.isDraft) refusal = outcomeOf(reply).detail ?? refusal;
    page = request.isDraft || reply.status === NO_CONTENT ? null : reply;
  }
  show(page ?? (await send({ url: shown.address })));
  if (refusal) tell(`Something that you had entered on this device could not be saved. ${refusal}`);
}

listenForKeys();
const unsent = held();
begin();
if (unsent.length) travel(() => catchUp(unsent));

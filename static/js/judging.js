// The judge's pages are plain forms and links. This sends them without a reload, and keeps what
// has not reached the server yet on the device until it has.

import { listenForKeys } from "./judging-keys.js";
import { refresh } from "./questions.js";

const TIMEOUT_MS = 15_000;
const RETRY_MS = 2_000;
const TOO_MANY_REQUESTS = 429;
const WITHOUT_REDIRECT = { Prefer: "return=representation" };

const desk = () => document.getElementById("desk");
const connection = document.getElementById("connection");
const { home } = desk().dataset;

let shownAt = performance.now();

// A browser may refuse storage. The page then still retries for as long as it stays open.
function kept(key, value) {
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(key));
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    return null;
  }
}

// Tabs share the storage, so each request has a key of its own.
const unsentKey = ({ id }) => `unsent ${home} ${id}`;
const draftKey = (url) => `comment ${new URL(url, location).pathname}`;

function unsentRequests() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(`unsent ${home} `)).sort().map((key) => kept(key));
  } catch {
    return [];
  }
}

/** The server's reply, however long it takes to get one. Sending an answer twice is harmless. */
async function reach({ url, body }) {
  for (;;) {
    try {
      const sent = body === undefined ? {} : { method: "POST", body: new URLSearchParams(body), headers: WITHOUT_REDIRECT };
      const response = await fetch(url, { ...sent, signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.status < 500 && response.status !== TOO_MANY_REQUESTS) {
        const { href } = new URL(response.headers.get("Content-Location") ?? "", response.url);
        return { url: href, html: await response.text() };
      }
    } catch {
      // No connection, which is told below.
    }
    connection.textContent = `The server cannot be reached. ${
      body === undefined ? "This page goes on" : "What you entered is kept on this device, and will be saved"
    } as soon as it can.`;
    connection.hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function go(request) {
  desk().inert = true; // so that nothing is entered for an item that is about to go
  if (request.body !== undefined) kept(unsentKey(request), request);
  const reply = await reach(request);
  if (request.body !== undefined) {
    kept(unsentKey(request), null);
    kept(draftKey(request.url), null);
  }
  connection.hidden = true;
  show(reply);
}

function show({ url, html }) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const manual = document.getElementById("manual");
  const { open, scrollTop } = manual ?? {};
  const isNew = url !== location.href;
  const next = page.getElementById("desk");
  if (next) desk().replaceWith(next);
  else desk().replaceChildren(...(page.querySelector("main") ?? page.body).children); // an error
  desk().inert = false;
  desk().classList.toggle("is-new", isNew);
  if (manual) Object.assign(document.getElementById("manual") ?? {}, { open, scrollTop });
  if (isNew) {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  }
  begin();
  if (!isNew) desk().querySelector(".scores")?.scrollIntoView({ block: "nearest" });
}

function begin() {
  shownAt = performance.now();
  const draft = kept(draftKey(location.href));
  const comment = document.getElementById("comment");
  if (comment && draft !== null) comment.value = draft;
  desk().querySelector("[data-focus]")?.focus({ preventScroll: true });
  refresh();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const data = new FormData(form, submitter);
  data.set("seconds", ((performance.now() - shownAt) / 1000).toFixed(2));
  go({ id: Date.now(), url: form.action, body: new URLSearchParams(data).toString() });
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("#desk a[href]");
  if (!link?.pathname.startsWith(home) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go({ url: link.href });
});

// Next would leave a changed answer unsaved, so Save takes its place.
document.addEventListener("change", ({ target }) => {
  if (target.type !== "radio") return;
  target.form.querySelector("[value=next]")?.remove();
  const save = target.form.querySelector("[data-save]");
  save.className = "primary";
  save.dataset.key = "Enter";
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "comment") kept(draftKey(location.href), target.value);
});

addEventListener("popstate", () => {
  if (!location.hash) location.reload();
});

listenForKeys();
begin();
for (const request of unsentRequests()) await go(request);

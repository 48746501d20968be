// Says so when an htmx request finds the sign-in ended or the server gone, and keeps the page as it
// is. Polling then pauses. The notices are in web/_unanswered.html.

const MOST_TRIES = 7; // each after twice the wait, so about two minutes in all
const signIn = document.querySelector("[data-unanswered=signin] a").pathname;
let failures = 0;
let nextPoll = 0;

function troubleOf({ status, responseURL }) {
  if (status === 403 || (responseURL && new URL(responseURL).pathname === signIn)) return "signin";
  return status === 0 || status >= 500 ? "server" : "";
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[hx-trigger^=every]") && Date.now() < nextPoll) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (troubleOf(event.detail.xhr)) event.preventDefault();
});

for (const ending of ["beforeOnLoad", "sendError", "timeout"]) {
  document.addEventListener(`htmx:${ending}`, ({ detail }) => report(troubleOf(detail.xhr)));
}

// The user may have signed in, or started the server, in another window.
addEventListener("focus", () => (nextPoll = 0));

function report(trouble) {
  failures = trouble ? failures + 1 : 0;
  if (trouble) nextPoll = trouble === "server" && failures <= MOST_TRIES ? Date.now() + 500 * 2 ** failures : Infinity;
  for (const notice of document.querySelectorAll("[data-unanswered]")) notice.hidden = notice.dataset.unanswered !== trouble;
  for (const bar of document.querySelectorAll("progress")) bar.hidden = Boolean(trouble);
}

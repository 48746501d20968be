// The adjudication queue. A card is replaced only by a card, which the server marks with HX-Reswap,
// also where it refuses a ruling. After any other reply, or none, what was typed stays.

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  detail.shouldSwap = detail.xhr.getResponseHeader("HX-Reswap") !== null;
  detail.isError = !detail.shouldSwap;
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const notice = detail.requestConfig.elt.querySelector(".unsaved");
  if (notice) notice.hidden = false;
});

// A card can be replaced between the two clicks of a double click, and another button lie there.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches(".dispute button")) event.preventDefault();
});

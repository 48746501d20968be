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

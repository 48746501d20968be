// A hidden button with data-back does what the browser's Back does, where there is a page before.

for (const button of document.querySelectorAll("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

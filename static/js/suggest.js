// Suggests terms or concepts under each input with `data-suggest`, as an ARIA combobox. The forms
// work without.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function suggestFor(input, number) {
  const list = element("ul", { id: `suggestions-${number}`, role: "listbox", ariaLabel: "Suggestions" });
  const note = element("p", { role: "status" });
  const popup = element("div", { className: "suggestions", hidden: true }, note, list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  Object.assign(input, { autocomplete: "off", autocapitalize: "none", spellcheck: false });
  input.setAttribute("aria-controls", list.id);
  input.after(popup);
  let request;

  const selected = () => list.querySelector('[aria-selected="true"]');

  function select(option) {
    selected()?.removeAttribute("aria-selected");
    option?.setAttribute("aria-selected", "true");
    input.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  function close() {
    request?.abort();
    select(null);
    popup.hidden = true;
    input.ariaExpanded = "false";
  }

  function pick(option) {
    input.value = option.firstChild.textContent;
    close();
    if ("submitOnPick" in input.dataset) input.form.requestSubmit();
  }

  function show(typed, { missing = [], results }) {
    select(null);
    const found = results.map((one) => [one.text ?? one.term, one.documents ?? one.count]);
    const options = found.map(([text, count], place) =>
      element(
        "li",
        { id: `${list.id}-${place}`, role: "option" },
        element("span", {}, text),
        element("small", {}, count.toLocaleString("en")),
      ),
    );
    list.replaceChildren(...options);
    // Half a word is no term either, but that needs no saying while it can still become one.
    const unfinished = found.some(([text]) => text.startsWith(typed.toLowerCase()));
    const problems = missing.map(({ word, reason }) => `“${word}” is ${reason}.`);
    note.textContent = unfinished ? "" : problems.join(" ");
    list.hidden = !options.length;
    popup.hidden = list.hidden && !note.textContent;
    input.ariaExpanded = String(!list.hidden);
  }

  input.addEventListener("input", async () => {
    const typed = input.value.trim();
    if (!typed || /->|→/.test(typed)) return close();
    request?.abort();
    request = new AbortController();
    try {
      const address = `${input.dataset.suggest}?${new URLSearchParams({ q: typed })}`;
      const reply = await fetch(address, { signal: request.signal });
      reply.ok ? show(typed, await reply.json()) : close();
    } catch (error) {
      if (error.name !== "AbortError") close();
    }
  });

  input.addEventListener("keydown", (event) => {
    if (popup.hidden) return;
    const option = selected();
    if (event.key === "ArrowDown") select(option ? option.nextSibling : list.firstChild);
    else if (event.key === "ArrowUp") select(option ? option.previousSibling : list.lastChild);
    else if (event.key === "Enter" && option) pick(option);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });

  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close); // or it would cover a refusal
  popup.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("click", ({ target }) => target.closest("li") && pick(target.closest("li")));
}

document.querySelectorAll("input[data-suggest]").forEach(suggestFor);

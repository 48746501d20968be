// Small behaviours that any page asks for by attribute. The content security policy allows no
// inline script.

document.querySelector("form[data-submit-on-load]")?.requestSubmit();

document.addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

// A form can send along a control that stands in another: data-with names its id.
document.addEventListener("formdata", ({ target, formData }) => {
  const control = document.getElementById(target.dataset.with);
  if (control) formData.set(control.name, control.value);
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  } else {
    // Browsers keep the clipboard from plain HTTP, which is how a lab's own network is reached.
    prompt("Copy this:", button.dataset.copy);
  }
});

// Takes a map's steps without leaving the page, and lights up what is pointed at. The map works
// without.

import { showRefusals } from "./forms.js";

const map = document.getElementById("map");
const canvas = map.querySelector(".map-canvas");
const fit = map.querySelector(".map-fit");
const status = document.getElementById("map-status");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const nodes = () => [...canvas.querySelectorAll(".node")];
const selected = () => canvas.querySelector('.node[aria-current="true"]');
let request;
let shown = location.search;

// Resolves to whether the step was taken. `remember` puts the new address into the history, and
// `form` is the one that asked for the step, if any did.
async function go(address, remember, form) {
  request?.abort();
  request = new AbortController();
  map.ariaBusy = "true";
  let reply, page;
  try {
    reply = await fetch(address, { signal: request.signal });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch (error) {
    if (error.name === "AbortError") return false;
  }
  map.ariaBusy = "false";
  if (!page?.getElementById("map")) {
    location.assign(address);
    return false;
  }
  // A step that is taken leads on to another address. One that is not stays at its own.
  const isStep = /[?&](concept|cause|expand)=/.test(reply.url);
  if (!isStep && reply.url !== location.href) remember?.call(history, null, "", reply.url);
  shown = location.search;
  show(page);
  showRefusals(form ? [...page.querySelectorAll("main > [data-field]")] : [], form);
  return !isStep;
}

function show(page) {
  const places = new Map(nodes().map((node) => [node.dataset.concept, node.getBoundingClientRect()]));
  const focused = document.activeElement;
  document.title = page.title;
  for (const part of page.querySelectorAll("[data-part]")) {
    document.getElementById(part.id).replaceWith(part);
  }
  // The same page in another network has the new map too.
  document.querySelector(".switch")?.replaceWith(page.querySelector(".switch"));
  if (!focused.isConnected) {
    const twin = document.getElementById(focused.id) ?? document.getElementById("map-bar");
    const node = nodes().find((node) => node.dataset.concept === focused.dataset.concept);
    (node ?? twin).focus({ preventScroll: true });
  }
  status.textContent = (map.querySelector(".notice") ?? document.getElementById("map-summary")).textContent;
  offerFit();
  if (nodes().length !== places.size) {
    centre();
    selected()?.scrollIntoView({ block: "nearest" });
  }
  if (!calm.matches) glide(places);
}

function offerFit() {
  fit.hidden = fit.ariaPressed === "false" && canvas.scrollWidth <= canvas.clientWidth;
}

function centre() {
  const box = (selected() ?? nodes()[0]).getBoundingClientRect();
  const frame = canvas.getBoundingClientRect();
  canvas.scrollLeft += box.left + box.width / 2 - (frame.left + frame.width / 2);
}

// Concepts move from where they were, so the eye can follow them. Then the rest appears.
function glide(places) {
  const svg = canvas.querySelector("svg");
  const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
  const moves = nodes().map((node) => {
    const [from, to] = [places.get(node.dataset.concept), node.getBoundingClientRect()];
    return [node, from && [(from.x - to.x) / scale, (from.y - to.y) / scale]];
  });
  if (moves.every(([, by]) => by && Math.hypot(...by) < 3)) return;
  const appear = (shape) => shape.animate({ opacity: [0, 0, 1] }, 500);
  for (const [node, by] of moves) {
    if (by) node.animate({ translate: [`${by[0]}px ${by[1]}px`, "0 0"] }, { duration: 350, easing: "ease" });
    else appear(node);
  }
  canvas.querySelectorAll(".arrow").forEach(appear);
}

function light(shape) {
  const { concept, cause, effect } = shape?.dataset ?? {};
  const near = new Set([concept]);
  for (const arrow of canvas.querySelectorAll(".arrow")) {
    const ends = [arrow.dataset.cause, arrow.dataset.effect];
    const isNear = ends.includes(concept) || (ends[0] === cause && ends[1] === effect);
    if (arrow.classList.toggle("near", isNear)) ends.forEach((end) => near.add(end));
  }
  for (const node of nodes()) node.classList.toggle("near", near.has(node.dataset.concept));
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-step], a.node");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // The second click of a double click would land on the map that the first one made.
  if (event.detail > 1) return;
  const isNode = link.matches(".node");
  const taken = await go(link.getAttribute("href"), isNode ? history.replaceState : history.pushState);
  // The keyboard goes on to what can be done with the concept, and Escape leads back.
  if (taken && isNode && !event.detail) map.querySelector(".map-selected a").focus();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-step]")) return;
  event.preventDefault();
  if (await go(`?${new URLSearchParams(new FormData(form))}`, history.pushState, form)) {
    for (const input of form.querySelectorAll("[required]")) input.value = "";
  }
});

map.addEventListener("keydown", ({ key }) => key === "Escape" && selected()?.focus());
addEventListener("popstate", () => location.search !== shown && go(location.href));

canvas.addEventListener("pointerover", ({ target }) => light(target.closest(".node, .arrow")));
canvas.addEventListener("pointerleave", () => light(null));
canvas.addEventListener("focusin", ({ target }) => target.matches(".node:focus-visible") && light(target));
canvas.addEventListener("focusout", () => light(null));

// A mouse can drag a wide map sideways, as a finger does.
canvas.addEventListener("pointermove", ({ pointerType, buttons, movementX }) => {
  if (pointerType === "mouse" && buttons === 1) canvas.scrollLeft -= movementX;
});

fit.addEventListener("click", () => {
  fit.ariaPressed = String(fit.ariaPressed === "false");
  centre();
});
new ResizeObserver(offerFit).observe(canvas);
centre();

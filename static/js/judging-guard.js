// The second half of a double tap, or of a double press of a key, must not land on the page that the
// first half brought. So a page takes no input until it can have been seen.

const UNSEEN_MS = 350;
// The same press again within this time is part of one burst, all of which is ignored.
const BURST_MS = 280;

let readyAt = Infinity;
let timer = null;
let lastPress = null;
let pressedAt = -Infinity; // of the last press that counted
let isTapEarly = false;

function holdUntil(time) {
  const desk = document.getElementById("desk");
  readyAt = time;
  desk.setAttribute("aria-busy", "true");
  clearTimeout(timer);
  if (time < Infinity) timer = setTimeout(() => desk.setAttribute("aria-busy", "false"), time - performance.now() + 1);
}

export const closeToInput = () => holdUntil(Infinity);
export const openOnceSeen = () => holdUntil(seenAt(pressedAt, performance.now()));

/**
 * A page that comes at once is timed from the press that brought it, so a quick judge loses no press.
 * A slow one is held for as long as it took, up to the whole time, since its judge may press again.
 */
export const seenAt = (pressed, shown) => Math.max(pressed + UNSEEN_MS, shown + Math.min(shown - pressed, UNSEEN_MS));

/** By the time of the press itself, which a busy device may tell of much later. */
function isEarly({ timeStamp }, press) {
  const [early, isRepeated] = [timeStamp < readyAt, press === lastPress];
  if (early && isRepeated) holdUntil(Math.max(readyAt, timeStamp + BURST_MS));
  if (!early) pressedAt = timeStamp;
  lastPress = press;
  return early;
}

function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("pointerdown", (event) => (isTapEarly = isEarly(event, "tap")), true);
// While the server is awaited the desk is inert, and the rest of the page stays usable.
addEventListener("click", (event) => event.detail && isTapEarly && readyAt < Infinity && ignore(event), true);
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab" || event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key)) return;
    if (isEarly(event, event.key) && readyAt < Infinity) ignore(event);
  },
  true,
);

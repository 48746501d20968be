// Saves an item's flag, comment and answers while they are entered, and says how far that has got.

import { hold, newId, reach, release } from "./judging-outbox.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 5_000;

const tidied = (values) => values.map((value) => value.replaceAll("\r\n", "\n").trim()).filter(Boolean).sort();
const isSame = (one, other) => Object.keys(one).every((field) => JSON.stringify(tidied(one[field])) === JSON.stringify(tidied(other[field])));

/** The server's reply to a save. Any page in its place means that the judge's part is over. */
export function outcomeOf({ text }) {
  try {
    return JSON.parse(text);
  } catch {
    return { detail: "This is not saved. Load the page again." };
  }
}

export class Draft {
  #id = newId();
  #form;
  #status;
  #saved;
  /** The states in which the server may have the form: the last that it confirmed, and any sent since. */
  #shown;
  #timer = null;
  #dueAt = null;
  #flight = null;
  #isOnDevice = false;
  #isOffline = false;
  #isLeft = false;

  constructor(form) {
    this.#form = form;
    this.#status = form.querySelector("#saved");
    this.#saved = this.#status.textContent;
    this.#shown = [JSON.parse(form.elements.shown.value)];
    form.addEventListener("input", ({ target }) => this.#changed(target.name === "flagged" ? 0 : PAUSE_MS));
    if (this.isUnsaved) this.#changed(0); // a refusal has kept what was entered
  }

  get isUnsaved() {
    const state = this.#state();
    return !this.#shown.every((each) => isSame(each, state));
  }

  /** The request that a button of the form would send. */
  request(submitter, more = {}) {
    const data = new URLSearchParams(new FormData(this.#form, submitter));
    data.delete("shown");
    for (const state of this.#shown) data.append("shown", JSON.stringify(state));
    for (const [name, value] of Object.entries(more)) data.set(name, value);
    return { id: this.#id, url: this.#form.action, body: data.toString() };
  }

  /** Stop saving, since the form itself is being sent. That must not overtake a save under way. */
  async leave() {
    this.#isLeft = true;
    clearTimeout(this.#timer);
    await this.#flight;
  }

  /** The tab is closing. The device keeps its copy, since no reply will come. */
  sendAtOnce() {
    if (!this.#isLeft && this.isUnsaved) navigator.sendBeacon(this.#form.action, new URLSearchParams(this.#saving().body));
  }

  save() {
    clearTimeout(this.#timer);
    this.#dueAt = null;
    if (this.#isLeft || this.#flight) return;
    if (this.isUnsaved) this.#flight = this.#send();
    else this.#showProgress();
  }

  #state() {
    const data = new FormData(this.#form);
    return Object.fromEntries(Object.keys(this.#shown[0]).map((field) => [field, tidied(data.getAll(field))]));
  }

  #saving() {
    return { ...this.request(null, { do: "save" }), isDraft: true };
  }

  #changed(pause) {
    // After the widgets have dealt with the input, since it may hide a question.
    setTimeout(() => {
      if (this.#isLeft) return;
      this.#showProgress();
      this.#dueAt ??= Date.now() + LONGEST_WAIT_MS;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.save(), Math.min(pause, this.#dueAt - Date.now()));
    });
  }

  async #send() {
    const [request, sent] = [this.#saving(), this.#state()];
    this.#shown = [this.#shown[0], sent];
    const reply = await reach(request, () => {
      this.#isOffline = true;
      if (!this.#isLeft) this.#showProgress();
    });
    [this.#flight, this.#isOffline] = [null, false];
    if (this.#isLeft) return;
    const { detail, saved, texts } = outcomeOf(reply);
    if (detail && isSame(sent, this.#state())) {
      release(request);
      return this.#say(`Not saved. ${detail}`, true);
    }
    if (!detail) {
      this.#saved = saved;
      this.#shown = [sent];
      for (const [field, stored] of Object.entries(texts)) this.#takeText(field, stored);
    }
    this.#changed(PAUSE_MS);
  }

  /** The server keeps what was written in another tab, and so must the box. */
  #takeText(field, stored) {
    const [box, sent] = [this.#form.elements[field], this.#shown[0][field]?.join("")];
    if (stored === sent || box.matches(":disabled")) return;
    this.#shown[0][field] = [stored];
    if (box.value.trim() === sent && !stored.endsWith(sent)) box.value = stored;
    else box.setRangeText(sent && stored.endsWith(sent) ? stored.slice(0, -sent.length) : `${stored}\n`, 0, 0, "preserve");
  }

  #showProgress() {
    if (!this.isUnsaved && !this.#flight) {
      release({ id: this.#id });
      return this.#say(this.#saved);
    }
    this.#isOnDevice = hold(this.#saving());
    if (!this.#isOffline) this.#say("Saving…");
    else this.#say(this.#isOnDevice ? "No connection. Kept only on this device for now." : "No connection, and not saved. Keep this page open.", true);
  }

  #say(text, isWarning = false) {
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#status.classList.toggle("unsaved", isWarning);
  }
}

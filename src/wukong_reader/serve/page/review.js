// The review screen: going from document to document, finishing, undo, and what the header says of saving.

import { json } from "./api.js";
import { showHistory, warnOfConflict } from "./dialogs.js";
import { byId, say } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { isWaiting, waitingFor } from "./intent.js";
import { showNotices } from "./notices.js";
import { STATES, cellTitle, problemText, sentence } from "./wording.js";

const MOST_STEPS = 200;
const UNSEEN_FOR = 400; // For these milliseconds, a document that has replaced another cannot have been looked at.

export class Review {
  #steps = []; // Each has a draft, its correction before the step, the value that was in hand, and `what` was done.
  #work = Promise.resolve();
  #seenAt = 0;
  #knownOriginal = null;

  // `onShown` is called when this screen takes the place of the inbox.
  constructor(onShown) {
    this.onShown = onShown;
    this.editor = new Editor((what) => this.#noteStep(what), () => this.#showProgress());
    for (const name of ["undo", "skip", "finish"]) byId(name).onclick = () => isWaiting() || this[name]();
    byId("inbox-undo").onclick = () => isWaiting() || this.undo();
    byId("keys").onclick = () => byId("help").showModal();
    byId("show-history").onclick = () => this.showHistory();
    byId("history").onclose = () => this.draft && this.editor.focus();
    byId("ask").onsubmit = (event) => {
      event.preventDefault();
      this.#ask(byId("question").value.trim());
    };
  }

  get draft() {
    return this.editor.draft;
  }

  get isUnseen() {
    return performance.now() < this.#seenAt && !this.editor.isEdited;
  }

  get hasUnsavedWork() {
    return Boolean(this.draft) && (this.draft.saver.unsaved || this.editor.isEdited || Boolean(this.#refusedCell));
  }

  get #refusedCell() {
    return this.draft.cells().find((cell) => cell.problem);
  }

  // Whatever may change the document on the screen waits for the server, and takes no input meanwhile.
  whileWaiting(action) {
    const screen = byId("review").querySelector("main");
    const earlier = this.#work;
    const attempt = async () => {
      await earlier;
      screen.inert = true;
      try {
        await action();
      } catch (error) {
        say(sentence(error.message), true);
      }
      screen.inert = false;
      if (this.draft && !document.querySelector("dialog[open]")) this.editor.focus();
    };
    this.#work = waitingFor(attempt);
    return this.#work;
  }

  // Undo needs the draft that made a step, so that one is kept for as long as nobody else has changed the document.
  async open(id, key) {
    const stored = await json("GET", `/${id}?hold=true`);
    if (!stored.reading) throw new Error(`${stored.name} has not been read.`);
    const known = this.#steps.find((step) => step.draft.stored.id === id)?.draft;
    const isCurrent = known?.stored.revision === stored.revision && !known.saver.conflict;
    if (!isCurrent) this.#forget(id);
    this.#show(isCurrent ? known : new Draft(stored, (draft, refused) => this.#onSave(draft, refused)), key);
  }

  close() {
    this.editor.draft = null;
    byId("review").hidden = true;
    this.#showUndo();
  }

  #show(draft, key) {
    const address = `#/documents/${draft.stored.id}`;
    if (location.hash !== address) history[byId("review").hidden ? "pushState" : "replaceState"](null, "", address);
    byId("review").hidden = false;
    this.onShown();
    byId("name").textContent = draft.stored.name;
    document.title = `${draft.stored.name} · Wukong-Reader`;
    this.#showNotices(draft);
    this.editor.show(draft, key);
  }

  #showNotices(draft) {
    this.#knownOriginal = draft.stored.duplicate_of;
    showNotices(draft.stored, () => this.#delete());
  }

  // Return whether the document may be left: all that was typed is valid, and saved.
  async settle() {
    if (!this.draft) return true;
    this.editor.commitTyped();
    const { saver } = this.draft;
    if (!(await saver.settled())) {
      if (saver.failure) say(`This document is not saved yet. ${sentence(saver.failure.message)}`, true);
      return false;
    }
    const refused = this.#refusedCell;
    if (refused) this.editor.activate(refused.key);
    return !refused;
  }

  // The last save is made even if nothing has changed, so that a stale tab learns that it is stale.
  finish() {
    if (this.isUnseen) return;
    const { draft } = this;
    const original = this.#knownOriginal;
    this.whileWaiting(async () => {
      if (draft !== this.draft || !(await this.settle())) return;
      if (draft.stored.duplicate_of && draft.stored.duplicate_of !== original) return;
      if (!draft.correction.done) this.#noteStep("finishing");
      draft.set({ ...draft.correction, done: true });
      this.editor.refresh();
      if (await this.settle()) await this.openNext(`${draft.stored.name} is done.`);
    });
  }

  skip() {
    if (!this.isUnseen) this.whileWaiting(async () => (await this.settle()) && this.openNext());
  }

  async openNext(news = "") {
    const earlier = this.draft;
    const { document: next } = await json("POST", `/next${earlier ? `?after=${earlier.stored.id}` : ""}`);
    if (next) await this.open(next.id);
    else location.hash = "#/review";
    if (earlier) this.#hideFromHaste();
    if (news || !next) say(next ? news : `${news} No other document needs review.`.trim());
  }

  #hideFromHaste() {
    this.#seenAt = performance.now() + UNSEEN_FOR;
    byId("finish").ariaDisabled = "true";
    setTimeout(() => (byId("finish").ariaDisabled = null), UNSEEN_FOR + 1);
  }

  undo() {
    const step = this.#steps.at(-1);
    if (this.editor.isEdited) this.editor.dropTyped();
    else if (!step) say("There is nothing to undo.");
    else if (step.draft === this.draft) this.#takeBack(step, "");
    else this.whileWaiting(async () => (await this.settle()) && step === this.#steps.at(-1) && this.#takeBack(step, ` in ${step.draft.stored.name}`));
  }

  #takeBack({ draft, correction, key, what }, where) {
    this.#steps.pop();
    draft.set(correction);
    this.#show(draft, key);
    say(what === "finishing" ? `Undid finishing ${draft.stored.name}, which is open again.` : `Undid ${what}${where}.`);
  }

  showHistory() {
    this.whileWaiting(async () => {
      await this.draft.saver.settled();
      await showHistory(this.draft.stored);
    });
  }

  #ask(question) {
    const { id } = this.draft.stored;
    const button = byId("ask").querySelector("button");
    this.whileWaiting(async () => {
      if (!question || !(await this.settle())) return;
      button.ariaBusy = "true";
      await json("POST", `/${id}/questions`, { questions: [question] }, 0).finally(() => (button.ariaBusy = null));
      byId("question").value = "";
      await this.open(id, JSON.stringify(["answer", null, null, question]));
    });
  }

  #delete() {
    const { id, name } = this.draft.stored;
    if (!confirm(`Delete ${name}, with its file and its corrections?`)) return;
    this.whileWaiting(async () => {
      await this.draft.saver.settled();
      await json("DELETE", `/${id}`);
      this.#forget(id);
      this.editor.draft = null;
      await this.openNext(`${name} is deleted.`);
      this.#hideFromHaste();
    });
  }

  #noteStep(what) {
    const { draft, key } = this.editor;
    this.#steps = [...this.#steps.slice(-MOST_STEPS), { draft, correction: draft.correction, key, what }];
  }

  #forget(id) {
    this.#steps = this.#steps.filter((step) => step.draft.stored.id !== id);
  }

  // A refused value must not take the focus from a box that is being typed in.
  #onSave(draft, refusedEntry) {
    if (draft !== this.draft) return;
    if (draft.saver.conflict) return this.#giveWay(draft);
    if (draft.stored.duplicate_of !== this.#knownOriginal) {
      this.#showNotices(draft);
      if (draft.stored.duplicate_of) say("With this change, the document has the sender and the number of another.", true);
    }
    this.editor.refresh();
    const refused = refusedEntry && draft.cells().find((cell) => cell.checked === refusedEntry);
    if (refused && this.editor.key === null) this.editor.activate(refused.key);
    else if (refused && refused.key !== this.editor.key) say(`${cellTitle(refused)} is not saved. ${problemText(refused)}`, true);
  }

  // Nothing goes on until the warning has been closed. Then the other version is shown.
  async #giveWay(draft) {
    const { id } = draft.stored;
    this.editor.commitTyped();
    this.#forget(id);
    this.editor.refresh();
    await warnOfConflict(draft);
    this.editor.draft = null;
    this.whileWaiting(() =>
      this.open(id).catch((error) => {
        location.hash = "#/";
        if (error.status !== 404) throw error;
      }),
    );
  }

  #showProgress() {
    const { draft } = this;
    if (!draft) return;
    const left = draft.cells().filter((cell) => cell.doubtful || cell.problem).length + draft.doubtfulTables.length;
    const { state } = draft.stored;
    Object.assign(byId("state"), { className: `badge ${left ? "review" : state}`, textContent: left ? `${left} to check` : STATES[state] });
    const isLacking = Boolean(draft.saver.failure || draft.saver.conflict || this.#refusedCell);
    Object.assign(byId("saved"), { className: isLacking ? "error" : "quiet", textContent: isLacking ? "Not saved" : this.#saving() });
    byId("unsaved").hidden = !draft.saver.failure;
    byId("unsaved").textContent = draft.saver.failure ? `Your changes are not saved yet, so keep this tab open. ${sentence(draft.saver.failure.message)}` : "";
    byId("finish-text").textContent = left ? "Confirm all and finish" : "Finish";
    this.#showUndo();
  }

  #saving() {
    if (this.draft.saver.unsaved) return "Saving…";
    if (this.editor.isEdited) return "Enter saves it";
    return this.draft.stored.correction || this.#steps.some((step) => step.draft === this.draft) ? "Saved" : "";
  }

  #showUndo() {
    byId("undo").disabled = !this.#steps.length;
    byId("inbox-undo").hidden = !this.#steps.length;
  }
}

// Checking one document: which value is in hand, what a person can do with it, and undo.

import { json } from "./api.js";
import { byId, html, say } from "./dom.js";
import { Draft } from "./draft.js";
import { Form } from "./form.js";
import { Viewer } from "./viewer.js";
import { ITEMS, STATES, cellTitle, counted, percent, reasonFor, rowName, sentence, tableTitle } from "./wording.js";

const SECONDS_TO_RETRY = 3;

export class Review {
  draft = null;
  #key = null; // It names the value in hand.
  #picked = null;
  #tablesSeen = new Set(); // The person has said that these lack no row.
  #history = []; // Each step has a draft, its correction before the step, and the value that was in hand.
  #work = Promise.resolve();

  constructor() {
    this.viewer = new Viewer((place) => this.#onPick(place));
    this.form = new Form({
      addRow: (table) => this.run(() => this.addRow(table)),
      removeRow: (table, index) => this.run(() => this.removeRow(table, index)),
      confirmRows: (table) => this.run(() => this.confirmRows(table)),
    });
    for (const name of ["undo", "skip", "finish"]) byId(name).onclick = () => this.run(this[name]);
    byId("keys").onclick = () => byId("help").showModal();
    byId("review").addEventListener("focusin", ({ target }) => {
      if (target.dataset.key) this.run(() => document.activeElement === target && target.dataset.key !== this.#key && this.goTo(target.dataset.key));
    });
  }

  // Actions take turns, so that a quick second key waits for the server's answer to the first.
  run(action) {
    const done = this.#work.then(() => action.call(this));
    this.#work = done.catch((error) => say(sentence(error.message), true));
    return this.#work;
  }

  get cell() {
    return this.draft?.cells().find((cell) => cell.key === this.#key);
  }

  get isEdited() {
    return this.form.isEdited(this.#key);
  }

  // Return the names of the tables that may lack a row.
  get #doubtfulTables() {
    const { reading, audit } = this.draft.stored;
    const isDoubtful = (table) => (audit || !reading.complete_tables.includes(table)) && !this.#tablesSeen.has(table);
    return this.draft.correction.done ? [] : this.draft.tables.map((table) => table.name).filter(isDoubtful);
  }

  get #tableInHand() {
    const focused = document.activeElement.closest("[data-table]")?.dataset.table;
    return focused ?? this.cell?.table ?? this.draft.tables[0]?.name;
  }

  async open(id) {
    const stored = await json("GET", `/${id}`);
    if (!stored.reading) throw new Error(`${stored.name} has not been read.`);
    this.#show(new Draft(stored));
  }

  #show(draft, key) {
    const isAnother = draft !== this.draft;
    this.draft = draft;
    this.#key = null;
    this.#tablesSeen.clear();
    const address = `#/documents/${draft.stored.id}`;
    if (location.hash !== address) history[byId("review").hidden ? "pushState" : "replaceState"](null, "", address);
    [byId("inbox").hidden, byId("review").hidden] = [true, false];
    byId("name").textContent = draft.stored.name;
    document.title = `${draft.stored.name} · Wukong-Reader`;
    this.form.build(draft);
    if (isAnother) byId("items").scrollTop = byId("values").scrollTop = 0;
    this.viewer.open(draft.stored);
    const cells = draft.cells();
    const first = cells.find((cell) => cell.key === key) ?? cells.find((cell) => cell.doubtful);
    this.#activate((first ?? (this.#doubtfulTables.length ? null : cells[0]))?.key);
  }

  // Return whether the document may be left: what was typed is valid, and all is saved.
  async settle() {
    if (!this.draft) return true;
    return (await this.#commitTyped()) && (await this.#save());
  }

  async goTo(key) {
    if (await this.#commitTyped()) this.#activate(key);
  }

  async step(direction) {
    const cells = this.draft.cells();
    const here = this.cell;
    const at = here ? cells.findIndex((cell) => cell.key === here.key) : cells.length;
    const inColumn = here?.kind === "item" && cells.find((cell) => cell.table === here.table && cell.row === here.row + direction && cell.name === here.name);
    const next = inColumn || cells[at + direction];
    if (next) await this.goTo(next.key);
  }

  async confirm() {
    const { cell } = this;
    if (!cell) return;
    if (this.isEdited ? !(await this.#commitTyped()) : cell.kind === "class" && !cell.current.value) return;
    if (!this.cell.checked) this.#change(this.draft.withValue(cell, cell.current));
    this.#advance();
  }

  take(value) {
    if (!this.cell || !value || this.cell.kind === "class") return;
    this.form.reset(this.#key);
    this.#change(this.draft.withValue(this.cell, value));
    this.#advance();
  }

  candidates() {
    const { found, others = [], current, isFigure } = this.cell ?? {};
    // Text that is no date or number is offered as one only if the model gives it a real chance.
    const isPlausible = (it) => !isFigure || /^[\d.-]+$/.test(it.value) || it.confidence >= 0.01;
    return this.cell?.kind === "class" ? [] : [found, ...others].filter((it) => it?.value && it.value !== current.value && isPlausible(it));
  }

  confirmRows(table) {
    this.#tablesSeen.add(table);
    this.#advance();
  }

  async addRow(table = this.#tableInHand) {
    if (table === undefined || !(await this.#commitTyped())) return;
    const rows = this.draft.rows(table);
    const at = this.cell?.table === table ? this.cell.row + 1 : rows.length;
    this.#changeRows(table, [...rows.slice(0, at), { row: null, cells: {} }, ...rows.slice(at)], at);
  }

  async removeRow(table = this.cell?.table, index = this.cell?.row) {
    const isInHand = table === this.cell?.table && index === this.cell?.row;
    if (index === undefined || (!isInHand && !(await this.#commitTyped()))) return;
    const rows = this.draft.rows(table).filter((_, at) => at !== index);
    this.#changeRows(table, rows, Math.min(index, rows.length - 1));
    say(`Removed ${rowName(table, index)}.`);
  }

  dropTyped() {
    if (this.cell) this.form.reset(this.#key);
    this.#activate(this.#key);
  }

  async undo() {
    if (this.isEdited) return this.dropTyped();
    if (!this.#history.length || (this.#history.at(-1).draft !== this.draft && !(await this.#save()))) return;
    const { draft, correction, key } = this.#history.pop();
    draft.correction = correction;
    this.#show(draft, key);
    this.#save();
  }

  async finish() {
    if (!(await this.#commitTyped())) return;
    const { draft } = this;
    if (!draft.correction.done) this.#change({ ...draft.correction, done: true });
    if (await this.#save()) await this.openNext(`${draft.stored.name} is done.`);
  }

  async skip() {
    if (await this.settle()) await this.openNext();
  }

  async openNext(news = "") {
    const { document: next } = await json("POST", `/next${this.draft ? `?after=${this.draft.stored.id}` : ""}`);
    if (next) await this.open(next.id);
    else location.hash = "#/review";
    if (news || !next) say(next ? news : `${news} No other document needs review.`.trim());
  }

  // Only the server can tell whether typed text is a date or a number, so this waits for it.
  async #commitTyped() {
    if (!this.isEdited) return true;
    const { cell, draft } = this;
    const text = this.form.input(cell.key).value.trim();
    const before = draft.correction;
    this.#change(draft.withValue(cell, cell.kind === "class" ? { value: text } : { ...(this.#picked ?? cell.current), value: null, text }), false);
    if (await this.#save(true).catch((error) => this.#refuse(error, before))) {
      this.form.input(cell.key).dataset.shown = this.form.input(cell.key).value;
      this.#refresh();
      return true;
    }
    return false;
  }

  #refuse(error, before) {
    this.draft.correction = before;
    this.#history.pop();
    this.#refresh();
    Object.assign(byId("problem"), { hidden: false, textContent: `${sentence(error.message.replace(`${this.cell.name}: `, "").replace(/\.$/, ""))}.` });
    Object.assign(this.form.input(this.#key), { ariaInvalid: "true" }).focus();
    return false;
  }

  #change(correction, saving = true) {
    this.#history = [...this.#history.slice(-200), { draft: this.draft, correction: this.draft.correction, key: this.#key }];
    this.draft.correction = correction;
    if (saving) this.#save();
  }

  #changeRows(table, rows, focused) {
    this.#change(this.draft.withRows(table, rows));
    this.form.build(this.draft);
    this.#activate(this.draft.cells().find((cell) => cell.table === table && cell.row === focused)?.key);
  }

  // Return whether the draft is saved. With `strictly`, any failure but a conflict is thrown, and not tried again.
  async #save(strictly = false) {
    const { draft } = this;
    try {
      await draft.save();
      if (draft === this.draft) this.#showProgress();
      return true;
    } catch (error) {
      if (draft !== this.draft) return false;
      if (error.status === 409 || error.status === 404) return this.#giveWay(error.status === 404);
      if (strictly) throw error;
      Object.assign(byId("saved"), { textContent: "Not saved", className: "error" });
      say(`Your change is not saved yet. ${sentence(error.message)}`, true);
      setTimeout(() => draft === this.draft && this.run(this.#save), 1000 * SECONDS_TO_RETRY);
      return false;
    }
  }

  async #giveWay(isDeleted) {
    const { draft } = this;
    this.#history = this.#history.filter((step) => step.draft.stored.id !== draft.stored.id);
    [this.draft, this.#key] = [null, null];
    if (isDeleted) location.hash = "#/";
    else await this.open(draft.stored.id);
    const news = isDeleted ? "deleted this document." : "changed this document. This is their version, without your last change.";
    say(`Someone else has ${news}`, true);
    return false;
  }

  // In a row that a person has added, each cell is visited.
  #advance() {
    const cells = this.draft.cells();
    const at = cells.findIndex((cell) => cell.key === this.#key) + 1;
    const isInSameRow = (cell) => cell.table === cells[at - 1]?.table && cell.row === cells[at - 1]?.row;
    const next = [...cells.slice(at), ...cells.slice(0, at)].find((cell) => cell.doubtful || (!cell.found && !cell.checked && isInSameRow(cell)));
    this.#activate(next?.key);
  }

  #activate(key = null) {
    [this.#key, this.#picked] = [key, null];
    this.#refresh();
    this.viewer.show(this.cell?.current);
    const input = this.form.input(key) ?? this.form.completeButton(this.#doubtfulTables[0]) ?? byId("finish");
    if (document.activeElement !== input) {
      input.focus();
      input.select?.();
    }
  }

  #onPick(place) {
    if (!this.cell || this.cell.kind === "class") return;
    this.#picked = place;
    if (place) this.form.input(this.#key).value = place.text;
    else this.form.reset(this.#key);
  }

  #refresh() {
    const { cell } = this;
    this.form.update(this.draft, this.#key, this.#doubtfulTables);
    for (const input of byId("review").querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    byId("problem").hidden = true;
    this.#showProgress();
    const button = (action, keys, attributes, ...content) =>
      html("button", { ...attributes, click: () => this.run(action), mousedown: (event) => event.preventDefault() }, content, html("kbd", {}, keys));
    let [title, reason, choices] = ["Nothing left to check", "Finish this document to open the next.", []];
    if (cell) {
      title = cellTitle(cell);
      reason = reasonFor(cell, this.draft.stored);
      choices = [
        button(this.confirm, "Enter", { class: "primary" }, html("span", {}, "Confirm")),
        cell.kind !== "class" && button(() => this.take({}), "Alt 0", {}, html("span", {}, "There is none")),
        ...this.candidates().map((it, index) =>
          button(() => this.take(it), `Alt ${index + 1}`, { class: "candidate" }, html("span", {}, it.text), html("small", {}, it.confidence < 0.01 ? "under 1%" : percent(it.confidence))),
        ),
      ];
    } else if (this.#doubtfulTables.length) {
      const [table] = this.#doubtfulTables;
      const rows = counted(this.draft.rows(table).length, table === ITEMS ? "line item" : "row");
      title = table === ITEMS ? "Is a row missing?" : `Is a row of ${tableTitle(table)} missing?`;
      reason = `The list has ${rows}. Compare it with the page, and add any that it lacks.`;
    }
    byId("helper-title").textContent = title;
    byId("reason").textContent = reason;
    byId("choices").replaceChildren(...choices.filter(Boolean));
  }

  #showProgress() {
    const { draft } = this;
    const left = draft.cells().filter((cell) => cell.doubtful).length + this.#doubtfulTables.length;
    const { state } = draft.stored;
    Object.assign(byId("state"), { className: `badge ${state}`, textContent: left ? `${left} to check` : STATES[state] });
    Object.assign(byId("saved"), { className: "quiet", textContent: draft.unsaved ? "Saving…" : draft.stored.revision > 1 ? "Saved" : "" });
    byId("finish-text").textContent = left ? "Confirm all and finish" : "Finish";
    byId("undo").disabled = !this.#history.length;
  }
}

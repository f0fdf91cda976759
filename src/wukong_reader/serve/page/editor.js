// Checking one document's values: which is in hand, and what a person can do with it. Nothing here waits for the server.

import { byId, say } from "./dom.js";
import { Form } from "./form.js";
import { Helper, offersFor } from "./helper.js";
import { NONE, SEVERAL_MARK, partsOf, typedValue } from "./values.js";
import { Viewer } from "./viewer.js";
import { cellTitle, hasNoType, rowName, tableTitle } from "./wording.js";

export class Editor {
  draft = null;
  key = null; // It names the value in hand.
  #picked = null;
  #beforePicking = null; // A field of several values keeps this text, and gains the picked words.

  // `onStep` gets a few words about each change before it is made, and `onShown` is called once the screen has changed.
  constructor(onStep, onShown) {
    this.onStep = onStep;
    this.onShown = onShown;
    this.viewer = new Viewer((place) => this.#onPick(place));
    this.form = new Form({
      addRow: (table) => this.addRow(table),
      removeRow: (table, index) => this.removeRow(table, index),
      confirmRows: (table) => this.confirmRows(table),
    });
    this.helper = new Helper({
      confirm: () => this.confirm(),
      keep: () => this.keep(),
      take: (value) => this.take(value),
      removePart: (index) => this.removePart(index),
      showPart: (index) => this.viewer.show(partsOf(this.cell.current), index),
    });
    this.#listen(byId("review"));
  }

  // With keys, a list's option changes at each letter, so only one that was pointed at is taken without Enter.
  #listen(screen) {
    let isPointing = false;
    screen.addEventListener("pointerdown", () => (isPointing = true));
    screen.addEventListener("keydown", () => (isPointing = false));
    screen.addEventListener("change", ({ target }) => isPointing && target.matches("select") && target.dataset.key === this.key && this.confirm());
    screen.addEventListener("input", () => this.onShown());
    screen.addEventListener("focusin", ({ target }) => target.dataset.key && target.dataset.key !== this.key && this.goTo(target.dataset.key));
  }

  get cell() {
    return this.draft?.cells().find((cell) => cell.key === this.key);
  }

  get isEdited() {
    return Boolean(this.draft) && (this.form.isEdited(this.key) || this.#picked !== null);
  }

  get #tableInHand() {
    const focused = document.activeElement.closest("[data-table]")?.dataset.table;
    return focused ?? this.cell?.table ?? this.draft.tables[0]?.name;
  }

  show(draft, key) {
    const isAnother = draft !== this.draft;
    this.draft = draft;
    this.key = null;
    this.form.build(draft);
    if (isAnother) {
      for (const scrolled of byId("review").querySelectorAll("main, #items, #values")) scrolled.scrollTop = 0;
      this.viewer.open(draft.stored.reading.result.pages, (number) => ["GET", `documents/${draft.stored.id}/pages/${number}/image`]);
    }
    const cells = draft.cells();
    const first = cells.find((cell) => cell.key === key) ?? cells.find((cell) => cell.doubtful);
    this.activate((first ?? (draft.doubtfulTables.length ? null : cells[0]))?.key);
  }

  goTo(key) {
    this.commitTyped();
    this.activate(key);
  }

  step(direction) {
    const cells = this.draft.cells();
    const here = this.cell;
    const at = here ? cells.findIndex((cell) => cell.key === here.key) : cells.length;
    const inColumn = here?.kind === "item" && cells.find((cell) => cell.table === here.table && cell.row === here.row + direction && cell.name === here.name);
    const next = inColumn || cells[at + direction];
    if (next) this.goTo(next.key);
  }

  confirm() {
    this.commitTyped();
    const { cell } = this;
    if (!cell || cell.problem || (cell.kind === "class" && !cell.current.value)) return;
    if (!cell.checked) this.#change(this.draft.withValue(cell, cell.current), `your check of ${cellTitle(cell)}`);
    this.#advance();
  }

  // Save what is in the box, and stay there.
  keep() {
    this.goTo(this.key);
  }

  // Among several values, an option is added or taken away. Anything else replaces the value.
  take(value) {
    if (!this.cell || !value || (this.cell.kind === "class" && value === NONE)) return;
    if (this.cell.several && this.cell.options.length && value !== NONE) return this.#toggle(value);
    this.#replace(value);
    this.#advance();
  }

  takeOffer(index) {
    if (this.cell) this.take(offersFor(this.cell)[index]);
  }

  removePart(index) {
    const removed = partsOf(this.cell.current)[index];
    this.commitTyped();
    this.#replaceParts(partsOf(this.cell.current).filter((part) => part.value !== removed.value || part.text !== removed.text));
  }

  #toggle(option) {
    this.commitTyped();
    const parts = partsOf(this.cell.current);
    const others = parts.filter((part) => (part.value ?? part.text) !== option.value);
    this.#replaceParts(others.length < parts.length ? others : [...parts, option]);
  }

  #replaceParts(parts) {
    this.#replace({ parts });
    this.activate(this.key);
  }

  confirmRows(table) {
    this.commitTyped();
    if (!this.draft.correction.complete_tables.includes(table)) {
      this.#change(this.draft.withCompleteTable(table), `your check that no row of ${tableTitle(table)} is missing`);
    }
    this.#advance();
  }

  addRow(table = this.#tableInHand) {
    if (table === undefined) return;
    this.commitTyped();
    const rows = this.draft.rows(table);
    const at = this.cell?.table === table ? this.cell.row + 1 : rows.length;
    this.#changeRows(table, [...rows.slice(0, at), { row: null, cells: {} }, ...rows.slice(at)], at, `adding ${rowName(table, at)}`);
  }

  removeRow(table = this.cell?.table, index = this.cell?.row) {
    if (index === undefined) return;
    if (table !== this.cell?.table || index !== this.cell?.row) this.commitTyped();
    const rows = this.draft.rows(table).filter((_, at) => at !== index);
    this.#changeRows(table, rows, Math.min(index, rows.length - 1), `removing ${rowName(table, index)}`);
    say(`Removed ${rowName(table, index)}.`);
  }

  dropTyped() {
    const { cell } = this;
    if (cell?.problem && !this.isEdited) this.draft.set(this.draft.withoutRefusedValue(cell));
    if (cell) this.form.reset(this.key);
    this.activate(this.key);
    this.form.input(this.key)?.select?.();
  }

  // Only the server can tell whether text is a date or a number. If it objects, the box turns red and is visited again.
  commitTyped() {
    if (!this.isEdited) return;
    this.#replace(typedValue(this.cell, this.form.input(this.key).value.trim(), this.#picked));
    this.refresh();
  }

  #replace(value) {
    const { cell } = this;
    this.form.reset(this.key);
    this.#picked = null;
    this.#change(this.draft.withValue(cell, value), `the change to ${cellTitle(cell)}`);
  }

  #change(correction, what) {
    this.onStep(what);
    this.draft.set(correction);
  }

  #changeRows(table, rows, focused, what) {
    this.#change(this.draft.withRows(table, rows), what);
    this.key = null;
    this.form.build(this.draft);
    this.activate(this.draft.cells().find((cell) => cell.table === table && cell.row === focused)?.key);
  }

  // In a row that a person has added, each cell is visited.
  #advance() {
    const cells = this.draft.cells();
    const at = cells.findIndex((cell) => cell.key === this.key) + 1;
    const isInSameRow = (cell) => cell.table === cells[at - 1]?.table && cell.row === cells[at - 1]?.row;
    const isOpen = (cell) => cell.doubtful || cell.problem || (!cell.found && !cell.checked && isInSameRow(cell));
    this.activate([...cells.slice(at), ...cells.slice(0, at)].find(isOpen)?.key);
  }

  activate(key = null) {
    this.key = key;
    this.#picked = null;
    this.#beforePicking = null;
    this.refresh();
    this.viewer.show(this.cell ? partsOf(this.cell.current) : []);
    this.focus();
  }

  focus() {
    const input = this.form.input(this.key) ?? this.form.completeButton(this.draft.doubtfulTables[0]) ?? byId(hasNoType(this.draft.stored) ? "mend-cut" : "finish");
    if (document.activeElement === input) return;
    input.focus();
    input.select?.();
  }

  refresh() {
    this.form.update(this.draft, this.key);
    this.helper.show(this.draft, this.cell);
    this.onShown();
  }

  #onPick(place) {
    const { cell } = this;
    if (!cell || cell.options.length) {
      this.viewer.dropPicked();
      say(cell ? "Choose this value from its options." : "First click the value that these words are for.");
      return;
    }
    const input = this.form.input(this.key);
    if (!this.#picked) this.#beforePicking = input.value;
    this.#picked = place;
    const kept = cell.several || !place ? this.#beforePicking : "";
    input.value = [kept, place?.text].filter(Boolean).join(SEVERAL_MARK);
    // Enter must reach the value, whichever button was pressed before.
    if (document.activeElement !== byId("sheet")) input.focus({ preventScroll: true });
    this.onShown();
  }
}

// A document with its correction. A change shows at once, and never waits for the server.

import { KINDS } from "./kinds.js"; // The server writes this module.
import { Saver, rowsIn } from "./saver.js";
import { NONE, asEntry, own } from "./values.js";
import { ITEMS } from "./wording.js";

const UNCORRECTED = { fields: {}, items: null, tables: {}, complete_tables: [], answers: {}, label: null, done: false };

export class Draft {
  // `onChange` gets the draft after each attempt to save it, with any entry that the server has objected to.
  constructor(stored, onChange) {
    this.stored = stored;
    this.correction = stored.correction ?? UNCORRECTED;
    this.saver = new Saver(stored, this.correction, (refused) => onChange(this, refused));
  }

  set(correction) {
    this.correction = correction;
    this.saver.save(correction);
  }

  get tables() {
    return this.stored.model.tables;
  }

  // Return the names of the tables that may lack a row.
  get doubtfulTables() {
    const { reading, audit } = this.stored;
    const isDoubtful = (table) => (audit || !reading.complete_tables.includes(table)) && !this.correction.complete_tables.includes(table);
    return this.correction.done ? [] : this.tables.map((table) => table.name).filter(isDoubtful);
  }

  // Each row has the index of the model's `row`, and the `cells` that a person has checked.
  rows(table) {
    return rowsIn(this.correction, table) ?? (own(this.stored.reading.result.fields, table) ?? []).map((_, row) => ({ row, cells: {} }));
  }

  // Return all that a person can check, in order. `found` is the model's value, and `checked` the person's.
  cells() {
    return [...this.#classCells(), ...this.#fieldCells(), ...this.#answerCells(), ...this.tables.flatMap((table) => this.#tableCells(table))];
  }

  #classCells() {
    const { model, reading } = this.stored;
    const { label, verdict } = reading.result;
    if (!model.classes.length) return [];
    const found = { ...NONE, value: label?.name ?? null, confidence: label?.confidence ?? 0, accepted: verdict === "accept" };
    const checked = this.correction.label ? { ...NONE, value: this.correction.label } : undefined;
    return [{ ...this.#cell({ kind: "class", found, checked }, { name: "class", of: model.classes }), isChosen: true }];
  }

  #fieldCells() {
    const { model, reading } = this.stored;
    return model.fields.map((spec) => {
      const found = own(reading.result.fields, spec.name);
      const notes = reading.notes.filter((note) => note.table === null && note.name === spec.name);
      return this.#cell({ kind: "field", found, checked: own(this.correction.fields, spec.name), others: own(reading.candidates, spec.name), notes }, spec);
    });
  }

  #answerCells() {
    const { answers, verdict } = this.stored.reading.result;
    return [...new Map(answers.map((answer) => [answer.question, answer])).values()].map((answer) => {
      const found = { ...answer, value: answer.text, accepted: verdict === "accept" };
      return { ...this.#cell({ kind: "answer", found, checked: own(this.correction.answers, answer.question) }, { name: answer.question }), isFreeText: true };
    });
  }

  #tableCells({ name: table, columns }) {
    const { reading } = this.stored;
    const tableNotes = reading.notes.filter((note) => note.table === table);
    return this.rows(table).flatMap(({ row: source, cells }, row) =>
      columns.map((spec) => {
        const found = own(own(reading.result.fields, table)?.[source], spec.name);
        const others = own(own(reading.row_candidates, table)?.[source], spec.name);
        const notes = tableNotes.filter((note) => found && note.name === spec.name && (note.row ?? source) === source);
        return this.#cell({ kind: "item", table, row, found, checked: own(cells, spec.name), others, notes }, spec);
      }),
    );
  }

  // Where an e-invoice's XML and its page differ, the value is the XML's but its text is the page's. The box must show
  // the value that confirming keeps. The page's own is the first of the others.
  #cell({ kind, table, row, found: read, checked, others = [], notes = [] }, spec) {
    const isOpen = !this.correction.done && !checked;
    const differs = notes.some((note) => note.code === "differs_from_xml");
    const found = differs ? { ...read, text: read.value } : read;
    return {
      ...{ kind, table, row, found, checked, others, ...KINDS[spec.type] },
      key: JSON.stringify([kind, table, row, spec.name]),
      name: spec.name,
      onPage: differs ? others[0] : undefined,
      options: spec.of ?? [],
      several: Boolean(spec.several),
      hasLookup: Boolean(spec.lookup),
      current: checked ?? found ?? NONE,
      notes: isOpen ? notes : [],
      problem: this.saver.problemOf(checked),
      doubtful: isOpen && Boolean(found) && (this.stored.audit || !found.accepted),
    };
  }

  // Each of these returns a new correction, so that undo can keep the old one.
  withValue(cell, value) {
    if (cell.kind === "class") return { ...this.correction, label: value.value ?? value.text };
    const entry = asEntry(value);
    this.saver.noteReplacement(entry, cell.checked);
    return this.#withEntry(cell, entry);
  }

  withoutRefusedValue(cell) {
    return this.#withEntry(cell, this.saver.usable(cell.checked));
  }

  withRows(table, rows) {
    if (table === ITEMS) return { ...this.correction, items: rows };
    return { ...this.correction, tables: { ...this.correction.tables, [table]: rows } };
  }

  withCompleteTable(table) {
    return { ...this.correction, complete_tables: [...new Set([...this.correction.complete_tables, table])] };
  }

  #withEntry(cell, entry) {
    const changed = (cells) => Object.fromEntries(Object.entries({ ...cells, [cell.name]: entry }).filter(([, kept]) => kept));
    if (cell.kind === "field") return { ...this.correction, fields: changed(this.correction.fields) };
    if (cell.kind === "answer") return { ...this.correction, answers: changed(this.correction.answers) };
    const rows = this.rows(cell.table).map((row, index) => (index === cell.row ? { ...row, cells: changed(row.cells) } : row));
    return this.withRows(cell.table, rows);
  }
}

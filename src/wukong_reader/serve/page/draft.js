// A document with its correction. Each change shows at once, and is saved in order behind it.

import { json } from "./api.js";
import { KINDS } from "./kinds.js"; // The server writes this module.
import { ITEMS } from "./wording.js";

export class Draft {
  #saving = Promise.resolve();
  #saved;

  constructor(stored) {
    this.stored = stored;
    this.correction = this.#saved = stored.correction ?? { fields: {}, items: null, tables: {}, label: null, done: false };
  }

  get unsaved() {
    return this.correction !== this.#saved;
  }

  get tables() {
    return this.stored.model.tables;
  }

  // Each row has the index of the model's `row`, and the `cells` that a person has checked.
  rows(table) {
    const corrected = table === ITEMS ? this.correction.items : own(this.correction.tables, table);
    return corrected ?? (own(this.stored.reading.result.fields, table) ?? []).map((_, row) => ({ row, cells: {} }));
  }

  // Return all that a person can check, in order. `found` is the model's value, and `checked` the person's.
  cells() {
    const { model, reading, audit } = this.stored;
    const { result } = reading;
    const cell = (kind, spec, found, checked, others, table, row) => ({
      ...{ kind, name: spec.name, ...KINDS[spec.type], found, checked, others: others ?? [], table, row },
      key: JSON.stringify([kind, table, row, spec.name]),
      current: checked ?? found ?? { value: null, text: null },
      doubtful: !this.correction.done && !checked && Boolean(found) && (audit || !found.accepted),
    });
    const tableCells = ({ name: table, columns }) =>
      this.rows(table).flatMap(({ row, cells }, index) => {
        const found = own(result.fields, table)?.[row];
        const others = own(reading.row_candidates, table)?.[row];
        return columns.map((column) => cell("item", column, own(found, column.name), own(cells, column.name), own(others, column.name), table, index));
      });
    const asValue = (name) => name && { value: name, text: name };
    const foundClass = { value: null, text: null, ...asValue(result.label?.name), confidence: result.label?.confidence ?? 0 };
    return [
      ...(model.classes.length
        ? [cell("class", { name: "class" }, { ...foundClass, accepted: result.verdict === "accept" }, asValue(this.correction.label))]
        : []),
      ...model.fields.map((it) => cell("field", it, result.fields[it.name], own(this.correction.fields, it.name), own(reading.candidates, it.name))),
      ...this.tables.flatMap(tableCells),
    ];
  }

  // Each of these returns a new correction, so that undo can keep the old one.
  withValue(cell, given) {
    const { value = null, text = null, page = null, box = null } = given;
    if (cell.kind === "class") return { ...this.correction, label: value };
    const entry = { [cell.name]: { value, text, page, box } };
    if (cell.kind === "field") return { ...this.correction, fields: { ...this.correction.fields, ...entry } };
    const rows = this.rows(cell.table).map((row, index) => (index === cell.row ? { ...row, cells: { ...row.cells, ...entry } } : row));
    return this.withRows(cell.table, rows);
  }

  withRows(table, rows) {
    if (table === ITEMS) return { ...this.correction, items: rows };
    return { ...this.correction, tables: { ...this.correction.tables, [table]: rows } };
  }

  // Only the latest correction is sent, and the server's answer has its values parsed.
  save() {
    this.#saving = this.#saving.catch(() => {}).then(async () => {
      const sent = this.correction;
      if (!this.unsaved) return;
      const { correction, revision, state } = await json("PUT", `/${this.stored.id}/correction`, { ...sent, revision: this.stored.revision });
      Object.assign(this.stored, { revision, state });
      this.#saved = correction;
      if (this.correction === sent) this.correction = correction;
    });
    return this.#saving;
  }
}

// A field may be called "constructor".
const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);

// Saving a document's corrections in order, behind the person who makes them.

import { call, parsed } from "./api.js";
import { own } from "./values.js";
import { ITEMS } from "./wording.js";

const SECONDS_TO_ANSWER = 8;
const SECONDS_TO_RETRY = 2;
const REFUSALS = [400, 413, 422];

export class Saver {
  failure = null; // It says why the latest attempt failed.
  conflict = null; // It is the answer that said that the document was changed or deleted elsewhere.
  #wanted;
  #saved;
  #attempt = null;
  #isRunning = false;
  #waiters = [];
  #problems = new WeakMap(); // It has the server's objection to each refused entry.
  #replaced = new WeakMap(); // It has the entry that each one took the place of.

  constructor(stored, correction, onChange) {
    this.stored = stored;
    this.onChange = onChange;
    this.#wanted = correction;
    this.#saved = correction;
  }

  get unsaved() {
    return this.#wanted !== this.#saved || this.#attempt !== null;
  }

  save(correction) {
    this.#wanted = correction;
    if (!this.#isRunning) this.#run();
  }

  // Resolve to true once all is saved, or to false as soon as an attempt fails.
  settled() {
    if (this.conflict || !this.#isRunning) return Promise.resolve(!this.conflict && !this.unsaved);
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  isSaved(entry) {
    return entriesIn(this.#saved).includes(entry) && !this.problemOf(entry);
  }

  noteReplacement(entry, earlier) {
    this.#replaced.set(entry, earlier);
  }

  problemOf(entry) {
    return entry && this.#problems.get(entry);
  }

  // A refused entry stays on the screen, but the one before it is what is saved, so that it holds up no other.
  usable(entry) {
    return this.problemOf(entry) ? this.usable(this.#replaced.get(entry)) : entry;
  }

  async #run() {
    this.#isRunning = true;
    while (this.unsaved && !this.conflict) {
      const objection = await this.#send();
      this.onChange(objection);
      if (!this.failure) continue;
      this.#release(false);
      if (!this.#attempt) break; // The same request would be refused again.
      await new Promise((resolve) => setTimeout(resolve, 1000 * SECONDS_TO_RETRY));
    }
    this.#isRunning = false;
    this.#release(!this.conflict && !this.unsaved);
  }

  // An attempt with no answer may have been saved. So it is sent again with its key, before any later change.
  // Return the entry that the server has objected to, if any.
  async #send() {
    this.#attempt ??= this.#newAttempt();
    const { wanted, sent, options } = this.#attempt;
    try {
      const answer = await parsed(await call("PUT", `documents/${this.stored.id}/correction`, options));
      const { revision, state, duplicate_of, correction } = answer;
      Object.assign(this.stored, { revision, state, duplicate_of, correction });
      takeParsedValues(sent, answer.correction);
      this.#saved = wanted;
      this.#attempt = null;
      this.failure = null;
      return null;
    } catch (error) {
      const entry = error.place && entryAt(sent, error.place);
      const isConflict = error.status === 409 || error.status === 404;
      if (entry) this.#problems.set(entry, error.message.replace(`${error.place.name}: `, ""));
      if (isConflict) this.conflict = error;
      if (REFUSALS.includes(error.status)) this.#attempt = null;
      this.failure = entry || isConflict ? null : error;
      return entry;
    }
  }

  #newAttempt() {
    const wanted = this.#wanted;
    const usableCells = (cells) => Object.fromEntries(Object.entries(cells).map(([name, entry]) => [name, this.usable(entry)]).filter(([, entry]) => entry));
    const usableRows = (rows) => rows && rows.map(({ row, cells }) => ({ row, cells: usableCells(cells) }));
    const sent = {
      ...wanted,
      fields: usableCells(wanted.fields),
      answers: usableCells(wanted.answers),
      items: usableRows(wanted.items),
      tables: Object.fromEntries(Object.entries(wanted.tables).map(([name, rows]) => [name, usableRows(rows)])),
    };
    const body = JSON.stringify({ ...sent, revision: this.stored.revision });
    const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
    return { wanted, sent, options: { body, headers, seconds: SECONDS_TO_ANSWER } };
  }

  #release(isSaved) {
    for (const resolve of this.#waiters.splice(0)) resolve(isSaved);
  }
}

export const rowsIn = (correction, table) => (table === ITEMS ? correction.items : own(correction.tables, table));

function entriesIn({ fields, answers, items, tables }) {
  const rows = [items ?? [], ...Object.values(tables)].flat();
  return [fields, answers, ...rows.map((row) => row.cells)].flatMap(Object.values);
}

function entryAt(correction, { name, table, row }) {
  if (table === null) return own(correction.fields, name) ?? own(correction.answers, name);
  return own(rowsIn(correction, table)?.[row]?.cells, name);
}

// Later corrections and the steps of undo share these entries, so they all get the values.
function takeParsedValues(sent, saved) {
  if (!saved) return;
  const take = (cells, savedCells) => Object.entries(cells).forEach(([name, entry]) => Object.assign(entry, own(savedCells, name)));
  take(sent.fields, saved.fields);
  take(sent.answers, saved.answers);
  for (const table of [ITEMS, ...Object.keys(sent.tables)]) {
    rowsIn(sent, table)?.forEach((row, index) => take(row.cells, rowsIn(saved, table)[index].cells));
  }
}

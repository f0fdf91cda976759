// The boxes that hold a document's values. They are rebuilt only when rows come or go, so typing is never cut off.

import { byId, html } from "./dom.js";
import { partsOf, shownText, valueText } from "./values.js";
import { cellTitle, lookupText, noteText, percent, problemText, rowName, tableTitle, titled } from "./wording.js";

export class Form {
  #inputs = new Map();
  #tables = new Map(); // Each has its button that says that no row is missing, and the place for its notes.

  // `actions` has addRow(table), removeRow(table, index) and confirmRows(table).
  constructor(actions) {
    this.actions = actions;
  }

  input(key) {
    return this.#inputs.get(key);
  }

  completeButton(table) {
    return this.#tables.get(table)?.complete;
  }

  // Whether the box holds something that has not been confirmed.
  isEdited(key) {
    const input = this.input(key);
    return Boolean(input) && input.value !== input.dataset.shown;
  }

  reset(key) {
    this.input(key).value = this.input(key).dataset.shown;
  }

  build(draft) {
    const cells = draft.cells();
    this.#inputs = new Map(cells.map((cell, index) => [cell.key, box(cell, `cell-${index}`)]));
    const fields = cells.filter((cell) => cell.kind !== "item").map((cell) => field(cell, this.input(cell.key)));
    byId("fields").replaceChildren(...fields, ...otherResults(draft.stored.reading.result));
    this.#tables.clear();
    byId("items").hidden = !draft.tables.length;
    byId("items").replaceChildren(...draft.tables.map((table) => this.#table(table, draft, cells)));
  }

  #table({ name, columns }, draft, cells) {
    const ownCells = cells.filter((cell) => cell.table === name);
    const row = (_, index) => {
      const boxes = ownCells
        .slice(index * columns.length, (index + 1) * columns.length)
        .map((cell) => html("td", { class: cell.isFigure ? "figure" : cell.isFreeText ? "text" : "" }, this.input(cell.key)));
      const remove = html("button", { class: "plain", tabindex: -1, "aria-label": `Remove ${rowName(name, index)}`, click: () => this.actions.removeRow(name, index) }, "✕");
      return html("tr", {}, html("td", {}, index + 1), boxes, html("td", {}, remove));
    };
    const headings = [html("th", {}, "Row"), ...columns.map((column) => html("th", {}, titled(column.name))), html("td")];
    const add = html("button", { click: () => this.actions.addRow(name) }, "Add a row ", html("kbd", {}, "Alt A"));
    const complete = html("button", { class: "cell", click: () => this.actions.confirmRows(name) }, "No row is missing");
    const notes = html("p", { class: "flag" });
    this.#tables.set(name, { complete, notes });
    return html(
      "section",
      { "aria-label": tableTitle(name), "data-table": name },
      html("h2", { hidden: draft.tables.length === 1 }, tableTitle(name)),
      html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, draft.rows(name).map(row))),
      html("div", { class: "actions" }, add, complete, notes),
    );
  }

  update(draft, activeKey) {
    for (const cell of draft.cells()) this.#updateBox(cell, cell.key === activeKey, draft.correction.done);
    const { doubtfulTables, correction, stored } = draft;
    for (const [table, { complete, notes }] of this.#tables) {
      complete.classList.toggle("doubtful", doubtfulTables.includes(table));
      complete.classList.toggle("checked", correction.complete_tables.includes(table));
      const unplaced = correction.done ? [] : stored.reading.notes.filter((note) => note.table === table && note.name === null);
      notes.textContent = unplaced.map(noteText).join(" ");
    }
  }

  #updateBox(cell, isActive, isDone) {
    const input = this.input(cell.key);
    const shown = shownText(cell, cell.current);
    if ((input.dataset.shown === undefined || !this.isEdited(cell.key)) && input.value !== shown) {
      input.value = shown;
      if (document.activeElement === input) input.select?.();
    }
    input.dataset.shown = shown;
    const look = cell.problem ? "refused" : cell.doubtful ? "doubtful" : cell.checked ? "checked" : "";
    input.className = `cell ${look} ${cell.notes.length ? "flagged" : ""} ${isActive ? "active" : ""}`;
    input.ariaInvalid = cell.problem ? "true" : null;
    const state = cell.problem ? "Not saved" : cell.doubtful ? "To check" : cell.checked || isDone ? "✓ Checked" : "Accepted";
    const value = valueText(cell.current);
    const note = [value !== shown && value, state].filter(Boolean).join(" · ");
    const flag = cell.problem ? problemText(cell) : cell.notes.map(noteText).join(" ");
    if (cell.kind === "item") {
      input.title = [note, flag].filter(Boolean).join("\n");
      return;
    }
    byId(`${input.id}-note`).textContent = note;
    byId(`${input.id}-flag`).textContent = flag;
    byId(`${input.id}-lookup`).textContent = cell.hasLookup ? partsOf(cell.current).map(lookupText).filter(Boolean).join("\n") : "";
  }
}

function field(cell, input) {
  return html(
    "div",
    { class: "field" },
    html("label", { for: input.id }, cellTitle(cell)),
    html("small", { id: `${input.id}-note` }),
    input,
    html("p", { id: `${input.id}-lookup`, class: "lookup" }),
    html("p", { id: `${input.id}-flag`, class: "flag" }),
  );
}

function box(cell, id) {
  const isItem = cell.kind === "item";
  const attributes = { id, "data-key": cell.key, "aria-label": isItem && cellTitle(cell), "aria-describedby": isItem ? "reason" : `${id}-note reason` };
  if (!cell.options.length || cell.several) {
    return html("input", { ...attributes, placeholder: "None", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 10000 });
  }
  // A value that is no option must still show, or the box would look changed.
  const values = new Set([...(cell.kind === "class" ? [] : [""]), ...cell.options, shownText(cell, cell.current)]);
  return html("select", attributes, [...values].map((value) => html("option", { value }, value || "(none)")));
}

// Entities and regions are shown, but cannot be corrected here.
function otherResults({ entities, regions }) {
  const line = (name, text, confidence) =>
    html("dl", { class: "field" }, html("dt", {}, name), html("dt", {}, html("small", {}, percent(confidence))), html("dd", {}, text));
  return [
    ...entities.map((entity) => line(titled(entity.label), entity.text, entity.confidence)),
    ...regions.map((region) => line(titled(region.label), `Page ${region.page}`, region.confidence)),
  ];
}

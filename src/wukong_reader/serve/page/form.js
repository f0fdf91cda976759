// The boxes that hold a document's values. They are rebuilt only when rows come or go, so typing is never cut off.

import { byId, html } from "./dom.js";
import { cellTitle, pageNotices, percent, rowName, tableTitle, titled } from "./wording.js";

export class Form {
  #inputs = new Map();
  #completeButtons = new Map();

  // `actions` has addRow(table), removeRow(table, index) and confirmRows(table).
  constructor(actions) {
    this.actions = actions;
  }

  input(key) {
    return this.#inputs.get(key);
  }

  // Return the button that says that the table lacks no row.
  completeButton(table) {
    return this.#completeButtons.get(table);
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
    const { model, reading } = draft.stored;
    const cells = draft.cells();
    this.#inputs = new Map(cells.map((cell, index) => [cell.key, box(cell, `cell-${index}`, model.classes)]));
    byId("notices").replaceChildren(...pageNotices(draft.stored).map((text) => html("p", { class: "notice" }, text)));
    const field = (cell, input = this.input(cell.key)) =>
      html("div", { class: "field" }, html("label", { for: input.id }, titled(cell.name)), html("small", { id: `${input.id}-note` }), input);
    byId("fields").replaceChildren(...cells.filter((cell) => cell.kind !== "item").map((cell) => field(cell)), ...otherResults(reading.result));
    this.#completeButtons.clear();
    byId("items").hidden = !draft.tables.length;
    byId("items").replaceChildren(...draft.tables.map((table) => this.#table(table, draft, cells)));
  }

  #table({ name, columns }, draft, cells) {
    const row = (_, index) =>
      html(
        "tr",
        {},
        html("td", {}, index + 1),
        cells.filter((cell) => cell.table === name && cell.row === index).map((cell) => html("td", { class: cell.isFigure ? "figure" : cell.isFreeText ? "text" : "" }, this.input(cell.key))),
        html("td", {}, html("button", { class: "plain", tabindex: -1, "aria-label": `Remove ${rowName(name, index)}`, click: () => this.actions.removeRow(name, index) }, "✕")),
      );
    const headings = [html("th", {}, "Row"), ...columns.map((column) => html("th", {}, titled(column.name))), html("td")];
    const add = html("button", { click: () => this.actions.addRow(name) }, "Add a row ", html("kbd", {}, "Alt A"));
    const complete = html("button", { class: "cell", click: () => this.actions.confirmRows(name) }, "No row is missing");
    this.#completeButtons.set(name, complete);
    return html(
      "section",
      { "aria-label": tableTitle(name), "data-table": name },
      html("h2", { hidden: draft.tables.length === 1 }, tableTitle(name)),
      html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, draft.rows(name).map(row))),
      html("div", { class: "actions" }, add, complete),
    );
  }

  update(draft, activeKey, doubtfulTables) {
    for (const cell of draft.cells()) {
      const input = this.input(cell.key);
      const { value, text } = cell.current;
      if ((input.dataset.shown === undefined || !this.isEdited(cell.key)) && input.value !== (text ?? "")) input.value = text ?? "";
      input.dataset.shown = text ?? "";
      input.className = `cell ${cell.doubtful ? "doubtful" : cell.checked ? "checked" : ""} ${cell.key === activeKey ? "active" : ""}`;
      const state = cell.doubtful ? "To check" : cell.checked || draft.correction.done ? "✓ Checked" : "Accepted";
      const note = [value !== text && !cell.isFreeText && value, state].filter(Boolean).join(" · ");
      if (cell.kind === "item") input.title = note;
      else byId(`${input.id}-note`).textContent = note;
    }
    for (const [table, button] of this.#completeButtons) button.classList.toggle("doubtful", doubtfulTables.includes(table));
  }
}

function box(cell, id, classes) {
  const attributes = { id, "data-key": cell.key, "aria-describedby": cell.kind === "item" ? "reason" : `${id}-note reason` };
  if (cell.kind === "class") return html("select", attributes, classes.map((name) => html("option", { value: name }, name)));
  const label = cell.kind === "item" && cellTitle(cell);
  return html("input", { ...attributes, "aria-label": label, placeholder: "None", autocomplete: "off", spellcheck: "false", maxlength: 10000 });
}

// Answers, entities and regions are shown, but cannot be corrected here.
function otherResults({ answers, entities, regions }) {
  const line = (name, text, confidence) =>
    html("dl", { class: "field" }, html("dt", {}, name), html("dt", {}, html("small", {}, percent(confidence))), html("dd", {}, text));
  return [
    ...answers.map((it) => line(it.question, it.text ?? "None", it.confidence)),
    ...entities.map((it) => line(titled(it.label), it.text, it.confidence)),
    ...regions.map((it) => line(titled(it.label), `Page ${it.page}`, it.confidence)),
  ];
}

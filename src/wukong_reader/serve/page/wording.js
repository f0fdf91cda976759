// What the page says about states, values and reasons, in a clerk's words.

import { partsOf, shownText, valueText } from "./values.js";

export const ITEMS = "items";

export const STATES = { review: "To review", accepted: "Accepted", done: "Done", failed: "Failed", queued: "Reading" };

const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

export const when = (moment) => WHEN.format(new Date(moment));

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

// It rounds down, so that nothing short of certain reads as 100%.
export const percent = (share, digits = 0) => `${Math.floor(share * 100 * 10 ** digits + 1e-6) / 10 ** digits}%`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const titled = (name) => sentence(name.replaceAll("_", " "));

export const tableTitle = (table) => (table === ITEMS ? "Line items" : titled(table));

// A row of the line items needs no table's name beside it.
export const rowName = (table, index) => `row ${index + 1}${table === ITEMS ? "" : ` of ${tableTitle(table)}`}`;

export function cellTitle(cell) {
  if (cell.kind === "answer") return cell.name;
  return titled(cell.name) + (cell.kind === "item" ? `, ${rowName(cell.table, cell.row)}` : "");
}

export const acceptsNothing = (model) => !model.classes.length && !Object.keys(model.precision).length;

// Return the name under which a model's precision and its audit list a table.
export const cellsOf = (table) => (table === ITEMS ? "cells" : `${table}.cells`);

export const noteText = (note) => `${sentence(note.message)}.`;

export const problemText = (cell) => `${sentence(cell.problem.replace(/\.$/, ""))}.`;

export function lookupText({ lookup }) {
  const cells = Object.entries(lookup ?? {}).filter(([, cell]) => cell);
  return cells.map(([column, cell]) => `${titled(column)}: ${cell}`).join(" · ");
}

export const questionsIn = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

// Return "page 2", or "pages 1–4, 7".
export function pageList(numbers) {
  const runs = [];
  for (const number of [...numbers].sort((first, second) => first - second)) {
    if (runs.at(-1)?.last === number - 1) runs.at(-1).last = number;
    else runs.push({ first: number, last: number });
  }
  return `page${numbers.length > 1 ? "s" : ""} ${runs.map(({ first, last }) => (first === last ? first : `${first}–${last}`)).join(", ")}`;
}

export const typeName = (type) => (type === null ? "No type" : titled(type));

export const documentName = ({ name, is_part: isPart, page_numbers: numbers }) => (isPart ? `${name}, ${pageList(numbers)}` : name);

// Only a result from a folder of models has the key.
export const hasNoType = (stored) => stored.reading.result.type === null;

export function reasonFor(cell, stored) {
  const parts = partsOf(cell.current);
  const isUnplaced = cell.kind !== "class" && !cell.checked && parts.length > 0 && parts.every((part) => !part.box);
  const hint = cell.several && !cell.options.length ? " Click words to add a value, or type them with ; between." : "";
  return doubtAbout(cell, stored) + (isUnplaced ? " No words on the page are marked for it." : "") + hint;
}

function doubtAbout(cell, stored) {
  const { found, checked } = cell;
  if (!found) return "You added this row. If it stays empty, it is left out.";
  if (checked) {
    const read = shownText(cell, found);
    if (cell.onPage && valueText(checked) !== valueText(found)) return `This has been changed. The XML has “${read}”.`;
    return valueText(checked) === valueText(found) ? "This has been confirmed." : `This has been changed. The model read ${read ? `“${read}”` : "none"}.`;
  }
  if (cell.notes.length) return cell.notes.map(noteText).join(" ");
  const sure = `The model is ${percent(found.confidence ?? 0)} sure ${valueText(found) ? "of this" : "that there is none"}`;
  if (found.accepted) return cell.doubtful ? `${sure}, but an audit checks every value.` : `${sure}, so it was accepted.`;
  if (stored.reading.result.reasons.some((reason) => !reason.field)) return `${sure}, but there is a doubt about the page itself.`;
  if (cell.kind === "class" || cell.kind === "answer") return `${sure}.`;
  if (!stored.model.precision[cell.kind === "field" ? "values" : cellsOf(cell.table)]) {
    return `${sure}. It has not been shown to be reliable enough to go unchecked.`;
  }
  return `${sure}, which is not enough to accept it unchecked.`;
}

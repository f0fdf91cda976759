// What the page says about states, values and reasons, in a clerk's words.

export const ITEMS = "items";

export const STATES = { review: "To review", accepted: "Accepted", done: "Done", failed: "Failed", queued: "Reading" };

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

// It rounds down, so that nothing short of certain reads as 100%.
export const percent = (share, digits = 0) => `${Math.floor(share * 100 * 10 ** digits + 1e-6) / 10 ** digits}%`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const titled = (name) => sentence(name.replaceAll("_", " "));

export const tableTitle = (table) => (table === ITEMS ? "Line items" : titled(table));

// A row of the line items needs no table's name beside it.
export const rowName = (table, index) => `row ${index + 1}${table === ITEMS ? "" : ` of ${tableTitle(table)}`}`;

export const cellTitle = (cell) => titled(cell.name) + (cell.kind === "item" ? `, ${rowName(cell.table, cell.row)}` : "");

export const acceptsNothing = (model) => !model.classes.length && !Object.keys(model.precision).length;

export function pageNotices(stored) {
  const { reasons, verdict } = stored.reading.result;
  const notices = reasons
    .filter((reason) => !reason.field || reason.code === "items_need_training")
    .map((reason) => {
      if (reason.code === "items_need_training") return "This model cannot read line items. Add them by hand.";
      if (reason.code === "unfamiliar") return `Page ${reason.page} is unlike the documents that the model learned from.`;
      if (reason.code === "new_sender") return "This sender is new to the model, so check every value.";
      if (reason.code === "several_documents") return `Another document seems to start on page ${reason.page}, so the values may be mixed.`;
      return `Page ${reason.page}: ${reason.message}.`;
    });
  if (verdict === "uncalibrated") notices.push("This model cannot tell when a document is of a new kind, so look it over.");
  if (stored.audit && !acceptsNothing(stored.model)) notices.push("This is a random audit. Please check every value.");
  return [...new Set(notices)];
}

export function reasonFor(cell, stored) {
  const { found, checked } = cell;
  if (!found) return "You added this row.";
  if (checked) {
    return checked.value === found.value ? "You have confirmed this." : `You changed this. The model read ${found.text ? `“${found.text}”` : "none"}.`;
  }
  const reasons = stored.reading.result.reasons;
  const own = reasons.find((reason) => reason.field === cell.name && cell.kind === "field" && reason.code !== "uncertain_field");
  if (own) return `${sentence(own.message.replaceAll("_", " "))}.`;
  const sure = `The model is ${percent(found.confidence)} sure ${found.value === null ? "that there is none" : "of this"}`;
  if (found.accepted) return cell.doubtful ? `${sure}, but an audit checks every value.` : `${sure}, so it was accepted.`;
  if (reasons.some((reason) => !reason.field)) return `${sure}, but there is a doubt about the page itself.`;
  if (cell.kind === "class") return `${sure}.`;
  if (!stored.model.precision[cell.kind === "field" ? "values" : "cells"]) {
    return `${sure}. It has not been shown to be reliable enough to go unchecked.`;
  }
  return `${sure}, which is not enough to accept it unchecked.`;
}

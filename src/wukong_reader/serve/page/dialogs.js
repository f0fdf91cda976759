// The dialogs of the review screen: a document's history, and the warning that it was changed elsewhere.

import { json } from "./api.js";
import { byId, html } from "./dom.js";
import { ignoreKeysUntilAPause } from "./intent.js";
import { shownText } from "./values.js";
import { cellTitle, documentName, pageList, rowName, titled, typeName, when } from "./wording.js";

const ACTIONS = {
  added: "Added",
  read: "Read by the model",
  failed: "Failed",
  asked: "Asked about",
  corrected: "Corrected",
  finished: "Finished",
  reopened: "Opened again",
  delivered: "Delivered",
  cut: "Pages or type changed",
};

export function confirmDeletion(summary) {
  const question = summary.is_part ? "with its corrections? The file goes with its last document." : "with its file and its corrections?";
  return confirm(`Delete ${documentName(summary)}, ${question}`);
}

export async function showHistory(stored) {
  const { events } = await json("GET", `/${stored.id}/history`);
  byId("history-title").textContent = `History of ${documentName(stored)}`;
  byId("events").replaceChildren(...events.map(eventLine));
  byId("history").showModal();
}

function eventLine({ at, action, person, changes, replaced }) {
  const what = html("b", {}, ACTIONS[action] + (person ? ` by ${person}` : ""));
  return html("li", {}, html("time", { class: "quiet" }, at ? when(at) : "Earlier"), html("div", {}, what, changes.map(changeLine), replaced.map(replacedLine)));
}

function replacedLine({ id, page_numbers: numbers, type, was_checked: wasChecked }) {
  return html("p", {}, `Replaces document ${id} (${pageList(numbers)}${type ? `, ${typeName(type)}` : ""})${wasChecked ? ", whose checks were dropped" : ""}.`);
}

function changeLine({ name, before, after, table, row }) {
  const place = table === null ? "" : rowName(table, row - 1);
  if (name === null) return html("p", {}, after === null ? `Removed ${place}: ${before}` : `Added ${place}: ${after}`);
  return html("p", {}, `${titled(name)}${place && `, ${place}`}: `, html("del", {}, before ?? "none"), " → ", html("ins", {}, after ?? "none"));
}

// Resolve once the person has closed it. They may be typing at speed, so Enter must not do that by accident.
export async function warnOfConflict(draft) {
  const { id } = draft.stored;
  const name = documentName(draft.stored);
  const { status, replacedBy } = draft.saver.conflict;
  const isDeleted = status === 404 && !replacedBy;
  const dialog = byId("conflict");
  const lost = isDeleted ? [] : draft.cells().filter((cell) => cell.checked && (replacedBy || !draft.saver.isSaved(cell.checked)));
  byId("conflict-title").textContent = `${name} has been ${isDeleted ? "deleted" : "changed"} elsewhere`;
  const outcome = isDeleted ? "" : " What you did last, even finishing it, is not saved.";
  const deed = isDeleted ? "deleted it" : replacedBy ? "changed its pages or its type" : "changed it";
  const describe = (who) => (byId("conflict-text").textContent = `${who} has ${deed}.${outcome}`);
  describe("Someone else, or another tab,");
  byId("conflict-lost").replaceChildren(...lost.map((cell) => html("li", {}, `${cellTitle(cell)}: ${shownText(cell, cell.current) || "none"}`)));
  dialog.querySelector("button").textContent = isDeleted ? "Back to the inbox" : "Show it as it is now";
  dialog.showModal();
  byId("conflict-title").focus();
  ignoreKeysUntilAPause();
  const namePerson = ({ events }) => {
    const { person, action } = events.findLast((event) => event.action !== "delivered") ?? {};
    if (person) describe(person);
    else if (action === "read") describe("The model, which has learned more since,");
  };
  if (status !== 404) json("GET", `/${id}/history`).then(namePerson, () => {});
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

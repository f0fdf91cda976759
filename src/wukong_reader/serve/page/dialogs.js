// The dialogs of the review screen: a document's history, and the warning that it was changed elsewhere.

import { json } from "./api.js";
import { byId, html } from "./dom.js";
import { ignoreKeysUntilAPause } from "./intent.js";
import { shownText } from "./values.js";
import { cellTitle, rowName, titled, when } from "./wording.js";

const ACTIONS = {
  added: "Added",
  read: "Read by the model",
  failed: "Failed",
  asked: "Asked about",
  corrected: "Corrected",
  finished: "Finished",
  reopened: "Opened again",
  delivered: "Delivered",
};

export async function showHistory({ id, name }) {
  const { events } = await json("GET", `/${id}/history`);
  byId("history-title").textContent = `History of ${name}`;
  byId("events").replaceChildren(...events.map(eventLine));
  byId("history").showModal();
}

function eventLine({ at, action, person, changes }) {
  const what = html("b", {}, ACTIONS[action] + (person ? ` by ${person}` : ""));
  return html("li", {}, html("time", { class: "quiet" }, at ? when(at) : "Earlier"), html("div", {}, what, changes.map(changeLine)));
}

function changeLine({ name, before, after, table, row }) {
  const place = table === null ? "" : rowName(table, row - 1);
  if (name === null) return html("p", {}, after === null ? `Removed ${place}: ${before}` : `Added ${place}: ${after}`);
  return html("p", {}, `${titled(name)}${place && `, ${place}`}: `, html("del", {}, before ?? "none"), " → ", html("ins", {}, after ?? "none"));
}

// Resolve once the person has closed it. They may be typing at speed, so Enter must not do that by accident.
export async function warnOfConflict(draft) {
  const { id, name } = draft.stored;
  const isDeleted = draft.saver.conflict.status === 404;
  const dialog = byId("conflict");
  const lost = isDeleted ? [] : draft.cells().filter((cell) => cell.checked && !draft.saver.isSaved(cell.checked));
  byId("conflict-title").textContent = `${name} has been ${isDeleted ? "deleted" : "changed"} elsewhere`;
  const outcome = isDeleted ? "" : " What you did last, even finishing it, is not saved.";
  const describe = (who) => (byId("conflict-text").textContent = `${who} has ${isDeleted ? "deleted" : "changed"} it.${outcome}`);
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
  if (!isDeleted) json("GET", `/${id}/history`).then(namePerson, () => {});
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

// What a person should know about a whole document.

import { json } from "./api.js";
import { byId, html } from "./dom.js";
import { acceptsNothing, documentName, hasNoType, pageList, sentence } from "./wording.js";

const MENDED_BY_CUTTING = ["several_documents", "uncertain_split", "uncertain_type", "unknown_type"];

export function showNotices(stored, onDelete, onPages) {
  const notices = generalNotices(stored).map((text) => html("p", { class: "notice" }, text));
  if (stored.reading.result.reasons.some(({ code }) => MENDED_BY_CUTTING.includes(code))) {
    notices.push(html("button", { id: "mend-cut", click: onPages }, hasNoType(stored) ? "Give it a type " : "Look at the file's pages ", html("kbd", {}, "Alt P")));
  }
  byId("notices").replaceChildren(...notices);
  // This one is in the header, where no scrolling hides it.
  byId("duplicate").hidden = !stored.duplicate_of;
  byId("duplicate").replaceChildren(...(stored.duplicate_of ? duplicateNotice(stored.duplicate_of, onDelete) : []));
}

function duplicateNotice(id, onDelete) {
  const link = html("a", { href: `#/documents/${id}` }, `document ${id}`);
  const showName = (original) => (link.textContent = documentName(original));
  const showLoss = (error) => error.status === 404 && link.replaceWith(`a document that has since been ${error.replacedBy ? "cut again" : "deleted"}`);
  json("GET", `/${id}`).then(showName, showLoss);
  const remove = html("button", { click: onDelete }, "Delete this one");
  return [html("span", {}, "This has the sender and the number of ", link, "."), remove];
}

// Like reasons on many pages make one notice.
function generalNotices(stored) {
  const { reasons, verdict } = stored.reading.result;
  const groups = new Map();
  for (const reason of reasons.filter(({ field, code }) => !field || code === "items_need_training")) {
    const key = `${reason.code} ${reason.message.replace(/[“"'].*[”"']|\d+/g, "")}`;
    groups.set(key, [...(groups.get(key) ?? []), reason]);
  }
  const notices = [...groups.values()].map(groupNotice);
  if (verdict === "uncalibrated") notices.push("This model cannot tell when a document is of a new kind, so look it over.");
  if (stored.audit && !acceptsNothing(stored.model)) notices.push("This is a random audit. Please check every value.");
  return [...new Set(notices)];
}

function groupNotice(reasons) {
  const [{ code, message }] = reasons;
  const numbers = [...new Set(reasons.map((reason) => reason.page))];
  const pages = pageList(numbers);
  if (code === "items_need_training") return "This model cannot read line items. Add them by hand.";
  if (code === "new_sender") return "This sender is new to the model, so check every value.";
  if (code === "unfamiliar") return `${sentence(pages)} ${numbers.length > 1 ? "are" : "is"} unlike the documents that the model learned from.`;
  if (code === "several_documents") return `Another document seems to start on ${pages}, so the values may be mixed.`;
  if (code === "unknown_type") return "This is like none of the models' documents, so no value was read.";
  if (code === "uncertain_type") return `The type is in doubt: ${message}.`;
  const others = new Set(reasons.map((reason) => reason.message)).size - 1;
  return `${sentence(pages)}: ${message}${others ? `, and ${others} more like it` : ""}.`;
}

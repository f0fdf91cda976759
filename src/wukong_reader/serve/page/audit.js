// The inbox's card about the audit: each model's figures, what they mean, and what to do.

import { html } from "./dom.js";
import { acceptsNothing, cellsOf, counted, percent, tableTitle } from "./wording.js";

const EARLIER_SHOWN = 2;

// The first of the `models` is the one that is served.
export function auditLines([served, ...earlier]) {
  const audited = earlier.filter(({ audit }) => Object.keys(audit).length).slice(0, EARLIER_SHOWN);
  const wasBroken = audited.length > 0 && Object.values(audited[0].audit).some(({ promise }) => promise === "broken");
  const whyNone = wasBroken ? "Acceptance has stopped, as accepted values were wrong too often. Check the accepted documents too." : "This model accepts no value by itself, so none is audited.";
  return [
    ...(acceptsNothing(served.model) ? [html("p", { class: "quiet" }, whyNone)] : figures(served)),
    !acceptsNothing(served.model) && html("p", { id: "audit-advice" }, advice(served)),
    ...audited.flatMap((entry) => [html("h3", {}, `Earlier model ${entry.id}`), ...figures(entry)]),
  ].filter(Boolean);
}

function partsOf(model) {
  const titles = new Map([["values", "Fields"], ["classes", "Classes"], ...model.tables.map(({ name }) => [cellsOf(name), tableTitle(name)])]);
  return (model.classes.length ? ["classes"] : Object.keys(model.precision)).map((part) => [part, titles.get(part) ?? part]);
}

function figures({ model, audit }) {
  return partsOf(model).map(([part, title]) => {
    const promised = model.precision[part];
    return html("p", { class: "quiet" }, `${title}: `, promised && [html("b", {}, `${percent(promised, 1)} promised`), ", "], audit[part] ? measured(audit[part]) : "not audited yet.");
  });
}

function measured({ measured: share, low, high, right, accepted, documents, promise }) {
  const range = `likely ${percent(low)} to ${Math.ceil(100 * high - 1e-6)}%`;
  const counts = `${right} of ${accepted} right, in ${counted(documents, "document")}`;
  return [html("b", { class: promise === "broken" && "short" }, `${percent(share, 1)} measured`), `, ${range} (${counts}).`];
}

function advice({ model, audit }) {
  const promises = partsOf(model).map(([part]) => audit[part]?.promise);
  if (!Object.keys(audit).length) return "Some documents are drawn at random to be checked in full. They will show how often accepted values are right.";
  if (promises.includes("broken")) return "Accepted values are wrong more often than promised. Check the accepted documents too.";
  if (promises.every((promise) => promise === "kept")) return "Accepted values are right as often as promised, so they need no check.";
  if (model.classes.length) return "This is how often an accepted class was right. If it is too low for you, have the model trained again.";
  return "The audits cannot tell yet whether accepted values are right as often as promised. Go on checking them.";
}

// The panel about the value in hand: why it is in doubt, and what may take its place.

import { byId, html } from "./dom.js";
import { NONE, partsOf, shownPart, shownText, valueText } from "./values.js";
import { ITEMS, cellTitle, counted, hasNoType, percent, problemText, reasonFor, tableTitle } from "./wording.js";

const MOST_KEYS = 9;

// Return what may replace a value. A choice offers all its options, always in the same order.
export function offersFor(cell) {
  const found = [cell.found, ...cell.others].filter((offer) => offer && valueText(offer));
  if (cell.options.length) return cell.options.map((value) => (!cell.several && found.find((offer) => offer.value === value)) || { value });
  // Text that is no date or number is offered as one only if the model gives it a real chance.
  const isPlausible = (offer) => !cell.isFigure || /^[\d.; -]+$/.test(valueText(offer)) || offer.confidence >= 0.01;
  const isDisputed = (offer) => cell.onPage && [cell.found, cell.onPage].includes(offer);
  return found.filter((offer) => isDisputed(offer) || (valueText(offer) !== valueText(cell.current) && isPlausible(offer)));
}

export class Helper {
  #drawn = null;

  // `actions` has confirm(), keep(), take(value), removePart(index) and showPart(index).
  constructor(actions) {
    this.actions = actions;
  }

  // The buttons are made again only if they differ, so that a save's answer cannot take one from under a click.
  show(draft, cell) {
    const [title, reason] = cell ? [cellTitle(cell), reasonFor(cell, draft.stored)] : withNoValue(draft);
    byId("helper-title").textContent = title;
    byId("reason").textContent = reason;
    byId("reason").hidden = Boolean(cell?.problem);
    byId("problem").hidden = !cell?.problem;
    byId("problem").textContent = cell?.problem ? `${problemText(cell)} Type it again, or press Esc to drop it.` : "";
    const drawn = JSON.stringify([draft.stored.id, cell?.key, cell && partsOf(cell.current).map((part) => [shownPart(cell, part), part.value, part.page])]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    byId("parts").replaceChildren(...(cell?.several ? partsOf(cell.current).map((part, index) => this.#part(cell, part, index)) : []));
    byId("choices").replaceChildren(...(cell ? this.#choices(cell) : []));
    byId("helper").scrollTop = 0;
  }

  #choices(cell) {
    const { confirm, keep, take } = this.actions;
    const offers = offersFor(cell).map((offer, index) => {
      const isTaken = partsOf(cell.current).some((part) => (part.value ?? part.text) === offer.value);
      const attributes = cell.options.length ? { class: "option", "aria-pressed": String(isTaken) } : { class: "candidate" };
      return button(() => take(offer), index < MOST_KEYS && `Alt ${index + 1}`, attributes, offerText(cell, offer), origin(cell, offer) || confidence(offer));
    });
    return [
      button(confirm, "Enter", { class: "primary" }, "Confirm"),
      cell.kind !== "class" && button(() => take(NONE), "Alt 0", {}, "There is none"),
      cell.several && !cell.options.length && button(keep, "Shift ↵", { class: "wide" }, "Keep, and pick another"),
      ...offers,
    ].filter(Boolean);
  }

  #part(cell, part, index) {
    const text = shownPart(cell, part);
    const where = html("small", {}, part.box ? `page ${part.page}` : "no place");
    const show = button(() => this.actions.showPart(index), false, { disabled: !part.box }, text, where);
    const remove = button(() => this.actions.removePart(index), false, { class: "plain", "aria-label": `Remove ${text}` }, "✕");
    return html("li", {}, show, remove);
  }
}

// The value's box keeps the focus.
function button(click, keys, attributes, text, extra) {
  const mousedown = (event) => event.preventDefault();
  return html("button", { ...attributes, click: () => click(), mousedown }, html("span", {}, text), extra, keys && html("kbd", {}, keys));
}

// Two readings of 03/04/21 have one text, so the value tells them apart.
function offerText(cell, offer) {
  const text = shownText(cell, offer);
  const hasTwin = [cell.found, ...cell.others].some((other) => other && other !== offer && shownText(cell, other) === text);
  return hasTwin || (cell.hasLookup && valueText(offer) !== text) ? `${text} → ${valueText(offer)}` : text;
}

function origin(cell, offer) {
  return cell.onPage && [cell.found, cell.onPage].includes(offer) && html("small", {}, offer === cell.onPage ? "on the page" : "in the XML");
}

function confidence(offer) {
  return offer.confidence !== undefined && html("small", {}, offer.confidence < 0.01 ? "under 1%" : percent(offer.confidence));
}

function withNoValue(draft) {
  const [table] = draft.doubtfulTables;
  if (hasNoType(draft.stored)) return ["This document has no type", "Give it one to have its values read, or finish it as it is."];
  if (table === undefined) return ["Nothing left to check", "Finish this document to open the next."];
  const rows = counted(draft.rows(table).length, table === ITEMS ? "line item" : "row");
  const title = table === ITEMS ? "Is a row missing?" : `Is a row of ${tableTitle(table)} missing?`;
  return [title, `The list has ${rows}. Compare it with the page, and add any that it lacks.`];
}

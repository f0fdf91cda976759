// Values as the server gives them. One of several values has `parts`, and any may have no text or no place.

export const SEVERAL_MARK = "; ";

export const NONE = Object.freeze({ value: null, text: null, page: null, box: null });

// A field may be called "constructor".
export const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);

export const partsOf = (value) => value.parts ?? (value.value || value.text ? [value] : []);

// A choice shows its option, since its text is only what speaks for that. Any other value shows what is printed.
// A box holds no line break, and would look changed if it lost one.
export const shownPart = (cell, part) => ((cell.isChosen ? part.value : part.text) ?? part.text ?? part.value ?? "").replace(/[\r\n]+/g, " ");

export const shownText = (cell, value) => partsOf(value).map((part) => shownPart(cell, part)).join(SEVERAL_MARK);

// A typed value has only its text until the server has parsed it.
export const valueText = (value) => partsOf(value).map((part) => part.value ?? part.text).join(SEVERAL_MARK);

// Return a value with only the keys that a correction takes.
export function asEntry({ value = null, text = null, page = null, box = null, lookup = null, parts }) {
  return parts ? { parts: parts.map(asEntry) } : { value, text, page, box, lookup };
}

// Return the value that a box's text stands for. Words that were `picked` on the page give it their place.
// Typed text has none, since the place of the value that it replaces would be wrong.
export function typedValue(cell, text, picked) {
  const placed = (part) => (picked?.text === part ? picked : { text: part });
  if (!cell.several) return text ? placed(text) : NONE;
  const kept = (part) => picked?.text !== part && partsOf(cell.current).find((known) => shownPart(cell, known) === part);
  const texts = text.split(SEVERAL_MARK.trim()).map((part) => part.trim());
  return { parts: texts.filter(Boolean).map((part) => kept(part) || placed(part)) };
}

// The keyboard. Letters are matched by their place on it, since Alt changes them on a Mac.

import { byId } from "./dom.js";
import { NONE } from "./values.js";

export function listenForKeys(review) {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.isComposing) return;
    const action = review.draft ? reviewAction(event, review) : inboxAction(event, review);
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not confirm values that nobody has seen.
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  });
}

const isUndo = (event) => (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";

function inboxAction(event, review) {
  if (event.target.matches("input, textarea")) return null;
  if (isUndo(event)) return () => review.undo();
  return event.key === "/" && (() => byId("search").focus());
}

function reviewAction(event, review) {
  const { key, target } = event;
  const { editor } = review;
  const { viewer } = editor;
  if (event.altKey) return event.ctrlKey || event.getModifierState("AltGraph") ? null : altAction(event.code, review);
  if (target === byId("question")) return null;
  if (isUndo(event)) return () => review.undo();
  if (event.ctrlKey || event.metaKey) return key === "Enter" && (() => review.finish());
  if (key === "PageUp" || key === "PageDown") return () => viewer.turn(key === "PageUp" ? -1 : 1);
  const confirm = () => (event.shiftKey ? editor.keep() : review.isUnseen || editor.confirm());
  if (target === byId("sheet")) {
    if (key.startsWith("Arrow")) return () => viewer.move(key);
    const take = () => {
      if (!viewer.hasPicked) viewer.pick();
      confirm();
    };
    return { " ": () => viewer.pick(), Enter: take, Escape: () => editor.dropTyped() }[key];
  }
  if (key === "Escape") return () => (editor.isEdited || editor.cell?.problem ? editor.dropTyped() : (location.hash = "#/"));
  // After a click on no control, Enter still means the value in hand.
  if (key === "Enter") return target.dataset.key || !target.matches("button, a") ? confirm : event.repeat && (() => {});
  if (target.matches("select")) return null;
  return { ArrowUp: () => editor.step(-1), ArrowDown: () => editor.step(1) }[key];
}

function altAction(code, review) {
  const { editor } = review;
  if (/^Digit[1-9]$/.test(code)) return () => editor.takeOffer(code.at(-1) - 1);
  return {
    Digit0: () => editor.take(NONE),
    KeyA: () => editor.addRow(),
    KeyH: () => review.showHistory(),
    KeyK: () => byId("help").showModal(),
    KeyP: () => review.showPages(),
    KeyR: () => editor.removeRow(),
    KeyS: () => review.skip(),
    KeyW: () => byId("sheet").focus(),
    KeyZ: () => editor.viewer.toggleZoom(),
  }[code];
}

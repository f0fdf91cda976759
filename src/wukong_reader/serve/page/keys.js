// The keyboard of the review screen. Letters are matched by their place on it, since Alt changes them on a Mac.

import { byId } from "./dom.js";

export function listenForKeys(review) {
  addEventListener("keydown", (event) => {
    if (byId("review").hidden || !review.draft || document.querySelector("dialog[open]") || event.isComposing) return;
    const action = actionFor(event, review);
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not confirm values that nobody has seen.
    if (!event.repeat || event.key.startsWith("Arrow")) review.run(action);
  });
}

function actionFor(event, review) {
  const { key, code, target } = event;
  const { viewer } = review;
  if (event.altKey) {
    if (event.ctrlKey || event.getModifierState("AltGraph")) return null;
    if (/^Digit[1-5]$/.test(code)) return () => review.take(review.candidates()[code.at(-1) - 1]);
    return {
      Digit0: () => review.take({}),
      KeyA: review.addRow,
      KeyK: () => byId("help").showModal(),
      KeyR: review.removeRow,
      KeyS: review.skip,
      KeyW: () => byId("sheet").focus(),
      KeyZ: () => viewer.toggleZoom(),
    }[code];
  }
  if (event.ctrlKey || event.metaKey) return { enter: review.finish, z: !event.shiftKey && review.undo }[key.toLowerCase()];
  if (key === "PageUp" || key === "PageDown") return () => viewer.turn(key === "PageUp" ? -1 : 1);
  if (target === byId("sheet")) {
    if (key.startsWith("Arrow")) return () => viewer.move(key);
    const take = () => {
      if (!viewer.hasPicked) viewer.pick();
      return review.confirm();
    };
    return { " ": () => viewer.pick(), Enter: take, Escape: review.dropTyped }[key];
  }
  if (key === "Escape") return () => (review.isEdited ? review.dropTyped() : (location.hash = "#/"));
  if (key === "Enter") return target.dataset.key ? review.confirm : event.repeat && (() => {});
  if (target.matches("select")) return null;
  return { ArrowUp: () => review.step(-1), ArrowDown: () => review.step(1) }[key];
}

// An action belongs to what was on the screen. So a double click counts once, and keys that were pressed for a screen
// that had not come yet reach none: the end of a value must not land in the next document's first box.

import { say } from "./dom.js";

const PAUSE = 700; // These milliseconds end a burst of typing.
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];

let waits = 0;
let deafUntil = 0;
let hasDroppedText = false;

export function guardIntent() {
  for (const name of ["mousedown", "click"]) addEventListener(name, dropRepeatedClick, true);
  addEventListener("keydown", dropEarlyKey, true);
}

export const isWaiting = () => waits > 0;

// Take no keys until the work is done, nor the rest of any typing that began meanwhile.
export async function waitingFor(work) {
  waits += 1;
  try {
    return await work();
  } finally {
    waits -= 1;
    if (hasDroppedText && !waits) say("What you typed while the page was waiting was not taken.", true);
    hasDroppedText = false;
  }
}

export function ignoreKeysUntilAPause() {
  deafUntil = performance.now() + PAUSE;
}

function dropRepeatedClick(event) {
  if (event.detail < 2 || !event.target.closest("button, a, svg") || event.target.closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

function dropEarlyKey(event) {
  const isForBrowser = /^F\d/.test(event.key) || MODIFIERS.includes(event.key);
  if (isForBrowser || event.target.closest("#sign-in") || !(waits || performance.now() < deafUntil)) return;
  event.preventDefault();
  event.stopPropagation();
  const isText = event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
  hasDroppedText ||= isText && waits > 0;
  if (isText || performance.now() < deafUntil) ignoreKeysUntilAPause();
}

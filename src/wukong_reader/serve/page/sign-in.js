// The token. It comes from the link that the server prints, or is asked for, and is kept until the tab closes.

import { html } from "./dom.js";

let asking = null;

export const token = () => sessionStorage.getItem("token");

// The token leaves the address at once, so that it is in no bookmark and no copied link.
export function takeTokenFromLink() {
  if (!location.hash.startsWith("#token=")) return;
  keep(new URLSearchParams(location.hash.slice(1)).get("token"));
  history.replaceState(null, "", "#/");
  document.getElementById("sign-in")?.close();
}

export function askForToken(refused) {
  if (refused !== token()) return null; // Another request has asked meanwhile.
  asking ??= new Promise((resolve) => {
    const input = html("input", { id: "token", type: "password", required: "", pattern: "\\s*[!-~]+\\s*", autocomplete: "current-password" });
    const note = refused ? "That token was wrong." : "Open the link that the server printed, or ask whoever runs it.";
    const close = () => {
      if (input.value) keep(input.value);
      dialog.remove();
      asking = null;
      resolve();
    };
    const form = html(
      "form",
      { method: "dialog" },
      html("h2", { id: "sign-in-title" }, "This server needs a token"),
      html("p", { class: "quiet" }, note),
      html("label", {}, "Token ", input),
      html("button", { class: "primary" }, "Continue"),
    );
    const dialog = html("dialog", { id: "sign-in", "aria-labelledby": "sign-in-title", close }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}

export function signOut() {
  sessionStorage.removeItem("token");
  location.reload();
}

function keep(given) {
  sessionStorage.setItem("token", given.replace(/[^!-~]/g, ""));
}

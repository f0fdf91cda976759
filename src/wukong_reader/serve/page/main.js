// The page has two screens, and the part of its address after # says which is shown.

import { byId, say } from "./dom.js";
import { Inbox } from "./inbox.js";
import { guardIntent } from "./intent.js";
import { listenForKeys } from "./keys.js";
import { Review } from "./review.js";
import { takeTokenFromLink } from "./sign-in.js";
import { sentence } from "./wording.js";

guardIntent();
const review = new Review(() => {
  inbox.close();
  byId("notices").before(byId("uploads")); // Files may be dropped on either screen, and a refusal must show on both.
});
const inbox = new Inbox(() => review.whileWaiting(() => review.openNext()));
listenForKeys(review);

async function route() {
  const [, place, id] = location.hash.split("/");
  if (!(await review.settle())) {
    if (review.draft) history.replaceState(null, "", `#/documents/${review.draft.stored.id}`);
    return;
  }
  if (place === "documents") {
    try {
      await review.open(Number(id));
      inbox.learnOfServer();
      return;
    } catch (error) {
      say(sentence(error.message), true);
      history.replaceState(null, "", "#/");
    }
  }
  review.close();
  byId("documents").before(byId("uploads"));
  inbox.open(place);
}

function onAddress() {
  takeTokenFromLink();
  review.whileWaiting(route);
}

addEventListener("hashchange", onAddress);
addEventListener("unhandledrejection", ({ reason }) => say(sentence(reason.message), true));
addEventListener("beforeunload", (event) => {
  if (inbox.uploads.busy || review.hasUnsavedWork) event.preventDefault();
});
onAddress();

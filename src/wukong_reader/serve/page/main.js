// The page has two screens, and the part of its address after # says which is shown.

import { byId, say } from "./dom.js";
import { Inbox } from "./inbox.js";
import { listenForKeys } from "./keys.js";
import { Review } from "./review.js";
import { sentence } from "./wording.js";

const review = new Review();
const inbox = new Inbox(() => review.run(review.openNext));
listenForKeys(review);

async function route() {
  const [, place, id] = location.hash.split("/");
  if (!(await review.settle())) {
    if (review.draft) history.replaceState(null, "", `#/documents/${review.draft.stored.id}`);
    return;
  }
  if (place === "documents") {
    try {
      return await review.open(Number(id));
    } catch (error) {
      say(sentence(error.message), true);
      history.replaceState(null, "", "#/");
    }
  }
  review.draft = null;
  byId("review").hidden = true;
  await inbox.open(place);
}

addEventListener("hashchange", () => review.run(route));
addEventListener("unhandledrejection", ({ reason }) => say(sentence(reason.message), true));
addEventListener("beforeunload", (event) => {
  if (inbox.uploads.busy || review.draft?.unsaved || (review.draft && review.isEdited)) event.preventDefault();
});
review.run(route);

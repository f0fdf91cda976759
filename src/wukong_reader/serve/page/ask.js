// Asking a question model about a file, on a server that keeps nothing.

import { call, parsed } from "./api.js";
import { byId, html } from "./dom.js";
import { takeTokenFromLink } from "./sign-in.js";
import { Viewer } from "./viewer.js";
import { percent, questionsIn, sentence } from "./wording.js";

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);
const viewer = new Viewer(() => viewer.dropPicked());

byId("asking").onsubmit = async (event) => {
  event.preventDefault();
  const button = byId("send");
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  byId("problem").hidden = true;
  const [file] = byId("file").files;
  try {
    const body = formWith(file);
    for (const question of questionsIn(byId("questions").value)) body.append("question", question);
    show(file, await parsed(await call("POST", "read", { body })));
  } catch (error) {
    Object.assign(byId("problem"), { hidden: false, textContent: sentence(error.message) });
    byId("answers").replaceChildren();
  }
  button.ariaBusy = null;
};

byId("questions").onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("asking").requestSubmit();
};

function formWith(file) {
  const form = new FormData();
  form.append("file", file, file.name);
  return form;
}

function show(file, { pages, answers }) {
  byId("viewer").classList.remove("blank");
  viewer.open(pages, (number) => ["POST", `draw?page=${number}`, { body: formWith(file) }]);
  const line = (answer, index) => {
    const text = html("button", { disabled: !answer.box, click: () => viewer.show(answers, index) }, answer.text ?? "The model finds no answer");
    return html("div", { class: "field answer" }, html("b", {}, answer.question), html("small", {}, `${percent(answer.confidence ?? 0)} sure`), text);
  };
  byId("answers").replaceChildren(...answers.map(line));
  viewer.show(answers);
}

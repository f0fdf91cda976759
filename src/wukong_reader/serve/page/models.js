// The dialog about learning: the share of values that needed no check, each model, and the way back.

import { call, parsed } from "./api.js";
import { byId, html, say, svg } from "./dom.js";
import { counted, percent, sentence, when } from "./wording.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [560, 170, 44, 8, 24];

export async function showModels(onChange) {
  const progress = await parsed(await call("GET", "models", { seconds: 30 }));
  const restore = async ({ id }) => {
    if (!confirm("Read new documents with this model again?")) return;
    await call("POST", `models/${id}/restore`, { seconds: 60 });
    say("The earlier model is in use again.");
    onChange();
    await showModels(onChange);
  };
  byId("learning").textContent = nextStep(progress);
  byId("chart").replaceChildren(...chart(progress.stretches));
  byId("versions").replaceChildren(...progress.versions.map((version, index) => versionLine(version, index === 0, restore)));
  if (!byId("models").open) byId("models").showModal();
}

function nextStep({ is_training: isTraining, documents_wanted: wanted, no_training: why }) {
  if (why) return `No new model is trained: ${why}.`;
  if (isTraining || !wanted) return "A new model is being trained now. It is taken only if it reads better.";
  return `A new model will be trained after ${counted(wanted, "more checked document")}.`;
}

function chart(stretches) {
  if (!stretches.length) return [];
  const step = (WIDTH - LEFT) / stretches.length;
  const level = (share) => TOP + (1 - share) * (HEIGHT - TOP - BOTTOM);
  const rule = (share) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: level(share), y2: level(share) }),
    svg("text", { x: LEFT - 6, y: level(share) + 4, "text-anchor": "end" }, percent(share)),
  ];
  const bar = ({ added, documents, values, unchecked }, index) => {
    const top = Math.min(level(unchecked / values), level(0) - 1);
    const title = svg("title", {}, `${percent(unchecked / values)} in ${counted(documents, "document")}, up to ${when(added)}`);
    return svg("rect", { x: LEFT + step * (index + 0.1), width: step * 0.8, y: top, height: level(0) - top }, title);
  };
  const latest = stretches.at(-1);
  const summary = `${percent(latest.unchecked / latest.values)} of the values in the latest ${counted(latest.documents, "document")} needed no check.`;
  const ends = [
    stretches.length > 1 && svg("text", { x: LEFT, y: HEIGHT - 6 }, when(stretches[0].added)),
    svg("text", { x: WIDTH, y: HEIGHT - 6, "text-anchor": "end" }, when(latest.added)),
  ];
  const drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary }, [0, 0.5, 1].flatMap(rule), stretches.map(bar), ends);
  return [html("p", {}, summary), drawing];
}

function versionLine(version, isServed, restore) {
  const isNew = ["given", "trained", "certified"].includes(version.outcome);
  const button = isNew && version.can_restore && html("button", { type: "button", click: () => restore(version) }, "Go back to it");
  const title = html("b", {}, headline(version), isServed && html("span", { class: "badge done" }, "In use"));
  return html("li", {}, html("time", { class: "quiet" }, when(version.at)), html("div", {}, title, html("p", { class: "quiet" }, details(version)), button));
}

function headline({ outcome, documents, folder }) {
  const checked = counted(documents, "checked document");
  return {
    given: "The model that the server was started with",
    trained: `A new model, from ${checked}`,
    certified: `The same model, tested again on ${checked}`,
    kept: `No better model came of ${checked}`,
    failed: "No new model could be trained",
    stopped: "Acceptance stopped",
    restored: folder ? "Back to an earlier model" : "Back to the model that the server was started with",
  }[outcome];
}

function details({ outcome, cause, compared, challenger_f1: challenger, serving_f1: serving, precision }) {
  if (outcome === "failed") return `${sentence(cause)}.`;
  if (outcome === "stopped") return "The audit showed that accepted values were wrong too often. Every value is checked until a model has passed the test again.";
  const isCompared = ["trained", "kept"].includes(outcome) && challenger !== null;
  const scores = isCompared && `On ${counted(compared, "document")} that neither had learned from, the new one scored ${challenger.toFixed(3)} and the one in use ${serving.toFixed(3)}. `;
  const promised = Math.min(...Object.values(precision));
  return (scores || "") + (Number.isFinite(promised) ? `It accepts values, of which ${percent(promised)} are promised to be right.` : "It accepts no value yet.");
}

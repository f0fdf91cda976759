// Sending dropped files to the server, and showing how far they have got.

import { blob, json } from "./api.js";
import { byId, html } from "./dom.js";
import { counted, sentence } from "./wording.js";

const AT_ONCE = 3;

export class Uploads {
  maxBytes = Infinity;
  #files = [];
  #sending = 0;

  constructor(onChange) {
    this.onChange = onChange;
    byId("choose").onclick = () => byId("files").click();
    byId("files").onchange = ({ target }) => {
      this.add([...target.files]);
      target.value = "";
    };
    byId("upload-clear").onclick = () => {
      this.#files = [];
      this.#show();
    };
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.add("dragging");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dragging"));
    addEventListener("drop", async (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.remove("dragging");
      const dropped = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
      this.add((await Promise.all(dropped.filter(Boolean).map(filesIn))).flat());
    });
  }

  get busy() {
    return this.#sending > 0;
  }

  add(files) {
    if (this.#files.every((it) => it.step === "ended")) this.#files = [];
    for (const file of files) this.#files.push({ file, step: "waiting", share: 0 });
    while (this.#sending < AT_ONCE && this.#files.some((it) => it.step === "waiting")) this.#sendAll();
    this.#show();
  }

  async #sendAll() {
    this.#sending += 1;
    for (let next; (next = this.#files.find((it) => it.step === "waiting")); this.#show()) {
      next.step = "sending";
      await this.#send(next).catch((error) => Object.assign(next, { step: "ended", problem: error.message }));
    }
    this.#sending -= 1;
    this.#show();
    this.onChange();
  }

  async #send(entry) {
    if (entry.file.size > this.maxBytes) throw new Error(`It is over the limit of ${this.maxBytes / 1e6} MB.`);
    const body = new FormData();
    body.append("file", entry.file, entry.file.name);
    const onProgress = (share) => {
      entry.share = share;
      this.#show();
    };
    for (;;) {
      try {
        const answer = await blob("POST", "", { body, onProgress });
        const stored = JSON.parse(await answer.response.text());
        const isKnown = answer.status === 200 && stored.state !== "queued";
        return Object.assign(entry, { id: stored.id, step: isKnown ? "ended" : "reading", copyOf: isKnown && stored.name });
      } catch (error) {
        if (error.status !== 429) throw error;
        await new Promise((resolve) => setTimeout(resolve, 1000 * (error.retryAfter || 5)));
      }
    }
  }

  // The queue is read in order, so only the oldest of ours need be asked about.
  async refresh() {
    const reading = this.#files.filter((it) => it.step === "reading");
    if (!reading.length) return;
    const first = reading.reduce((least, it) => Math.min(least, it.id), Infinity);
    const { documents, next } = await json("GET", `?after=${first - 1}&limit=500`);
    const known = new Map(documents.map((it) => [it.id, it]));
    for (const entry of reading.filter((it) => it.id <= (next ?? Infinity) && known.get(it.id)?.state !== "queued")) {
      Object.assign(entry, { step: "ended", problem: known.get(entry.id)?.error });
    }
    this.#show();
  }

  #show() {
    const files = this.#files;
    const ended = files.filter((it) => it.step === "ended").length;
    const sent = ended + files.filter((it) => it.step === "reading").length;
    const failed = files.filter((it) => it.problem).length;
    const all = counted(files.length, "file");
    byId("uploads").hidden = !files.length;
    byId("upload-clear").hidden = this.busy;
    byId("upload-status").textContent =
      (sent < files.length ? `Uploading: ${sent} of ${all} sent` : ended < sent ? `Reading: ${ended} of ${all}` : `Finished ${all}`) +
      (failed ? `, and ${failed} failed` : "");
    const steps = files.reduce((sum, it) => sum + ({ ended: 2, reading: 1 }[it.step] ?? it.share), 0);
    Object.assign(byId("upload-progress"), { max: 2 * files.length || 1, value: steps });
    const notable = files.filter((it) => it.problem || it.copyOf);
    if (notable.length !== byId("upload-problems").children.length) byId("upload-problems").replaceChildren(...notable.map(problemLine));
  }
}

function problemLine({ file, problem, copyOf }) {
  const badge = html("span", { class: problem ? "badge failed" : "badge" }, problem ? "Failed" : "Duplicate");
  const cause = problem ? sentence(problem.replace(`${file.name}: `, "")) : `It is here already, as ${copyOf}.`;
  return html("li", {}, badge, html("b", {}, file.name), ": ", cause);
}

async function filesIn(entry) {
  if (entry instanceof File) return [entry];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch.filter((it) => !it.name.startsWith("."))) files.push(...(await filesIn(inner)));
  }
  return files;
}

// Sending dropped files to the server, and showing how far they have got.

import { call, json, parsed } from "./api.js";
import { byId, html } from "./dom.js";
import { counted, questionsIn, sentence } from "./wording.js";

const AT_ONCE = 3;

export class Uploads {
  maxBytes = Infinity;
  #files = [];
  #sending = 0;
  #timer;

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

  // What went wrong with earlier files stays listed until the list is closed.
  add(files) {
    if (this.#files.every((entry) => entry.step === "ended")) this.#files = this.#files.filter(isNotable);
    const questions = questionsIn(byId("questions").value);
    for (const file of files) this.#files.push({ file, questions, step: "waiting", share: 0 });
    while (this.#sending < AT_ONCE && this.#files.some((entry) => entry.step === "waiting")) this.#sendAll();
    this.#show();
  }

  async #sendAll() {
    this.#sending += 1;
    for (let next; (next = this.#files.find((entry) => entry.step === "waiting")); this.#show()) {
      next.step = "sending";
      await this.#send(next).catch((error) => this.#refuse(next, error));
    }
    this.#sending -= 1;
    this.#show();
    this.onChange();
    this.#follow();
  }

  // The server lists the file under Failed, for everybody. If it cannot even do that, the file is still listed here.
  async #refuse(entry, error) {
    const { name, size } = entry.file;
    Object.assign(entry, { step: "ended", problem: error.message.replace(`${name}: `, "") });
    await json("POST", "/refused", { name: name.slice(-1000), size, cause: entry.problem.slice(0, 1000) }).catch(() => {});
  }

  async #send(entry) {
    if (entry.file.size > this.maxBytes) throw new Error(`is over the limit of ${this.maxBytes / 1e6} MB`);
    const body = new FormData();
    body.append("file", entry.file, entry.file.name);
    for (const question of entry.questions) body.append("question", question);
    const onProgress = (share) => {
      entry.share = share;
      this.#show();
    };
    for (;;) {
      try {
        const answer = await call("POST", "documents", { body, onProgress });
        const stored = await parsed(answer);
        const [first, ...others] = stored.members ?? [stored];
        const file = (summary) => (stored.members ? { name: summary.name } : entry.file);
        // From here on, each member of a mail or an archive is followed as a file of its own.
        const followed = (summary) => ({ file: file(summary), id: summary.id, step: summary.state === "queued" ? "reading" : "ended", problem: summary.error });
        if (answer.status === 200) return Object.assign(entry, followed(first), { file: entry.file, copyOf: stored.name });
        this.#files.push(...others.map(followed));
        return Object.assign(entry, followed(first));
      } catch (error) {
        if (error.status !== 429) throw error;
        await new Promise((resolve) => setTimeout(resolve, 1000 * (error.retryAfter || 5)));
      }
    }
  }

  async #follow() {
    clearTimeout(this.#timer);
    await this.#refresh().catch(() => {}); // The inbox says so if the server cannot be reached.
    clearTimeout(this.#timer);
    if (this.#files.some((entry) => entry.step === "reading")) this.#timer = setTimeout(() => this.#follow(), 1000);
  }

  // The queue is read in order, so only the oldest of ours need be asked about.
  async #refresh() {
    const reading = this.#files.filter((entry) => entry.step === "reading");
    if (!reading.length) return;
    const first = reading.reduce((least, entry) => Math.min(least, entry.id), Infinity);
    const { documents, next } = await json("GET", `?after=${first - 1}&limit=500`);
    const known = new Map(documents.map((summary) => [summary.id, summary]));
    for (const entry of reading.filter(({ id }) => id <= (next ?? Infinity) && known.get(id)?.state !== "queued")) {
      Object.assign(entry, { step: "ended", problem: known.get(entry.id)?.error });
    }
    this.#show();
  }

  #show() {
    const files = this.#files;
    const ended = files.filter((entry) => entry.step === "ended").length;
    const sent = ended + files.filter((entry) => entry.step === "reading").length;
    const failed = files.filter((entry) => entry.problem).length;
    const all = counted(files.length, "file");
    byId("uploads").hidden = !files.length;
    byId("upload-clear").hidden = this.busy;
    byId("upload-status").textContent =
      (sent < files.length ? `Uploading: ${sent} of ${all} sent` : ended < sent ? `Reading: ${ended} of ${all}` : `Finished ${all}`) +
      (failed ? `, and ${failed} failed` : "");
    const steps = files.reduce((sum, entry) => sum + ({ ended: 2, reading: 1 }[entry.step] ?? entry.share), 0);
    Object.assign(byId("upload-progress"), { max: 2 * files.length || 1, value: steps });
    const lines = files.filter(isNotable).map(problemLine);
    const list = byId("upload-problems");
    if (lines.map((line) => line.textContent).join("") !== list.textContent) list.replaceChildren(...lines);
  }
}

const isNotable = (entry) => entry.problem || entry.copyOf;

function problemLine({ file, problem, copyOf }) {
  const badge = html("span", { class: problem ? "badge failed" : "badge" }, problem ? "Failed" : "Repeat");
  const cause = problem ? sentence(problem) : `It was here already, as ${copyOf}.`;
  return html("li", {}, badge, html("b", {}, file.name), ": ", cause);
}

async function filesIn(entry) {
  if (entry instanceof File) return [entry];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesIn(inner)));
  }
  return files;
}

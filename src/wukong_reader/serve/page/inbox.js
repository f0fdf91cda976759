// The inbox: the counts, what is undelivered, and the list with its search.

import { json } from "./api.js";
import { auditLines } from "./audit.js";
import { byId, html } from "./dom.js";
import { showDownloads } from "./downloads.js";
import { showModels } from "./models.js";
import { signOut } from "./sign-in.js";
import { Uploads } from "./uploads.js";
import { STATES, acceptsNothing, counted, sentence, when } from "./wording.js";

const ALL = "all";
const EMPTY = {
  review: "Nothing needs review.",
  accepted: "No document has been accepted without a check.",
  done: "No document has been checked yet.",
  failed: "No file has failed.",
  queued: "No file is waiting to be read.",
};

export class Inbox {
  #state = "review";
  #searchesAll = true; // A search looks in every state, until a tab is chosen for it.
  #cursors = []; // Each earlier page of the list has left the id that the following one comes after.
  #next = null;
  #asked = 0;
  #shown = {};
  #knowsServer = false;
  #timer;

  constructor(onStart) {
    this.uploads = new Uploads(() => this.refresh());
    byId("start").onclick = onStart;
    byId("sign-out").onclick = signOut;
    byId("show-models").onclick = () => showModels(() => this.refresh());
    byId("deliver").onclick = () => json("POST", "/deliver");
    const tab = ([state, name]) => html("a", { href: `#/${state}`, "data-state": state, click: () => this.#chooseTab(state) }, name, html("span"));
    byId("tabs").append(...Object.entries({ ...STATES, [ALL]: "All" }).map(tab));
    byId("previous").onclick = () => this.#turnTo(this.#cursors.slice(0, -1));
    byId("following").onclick = () => this.#next !== this.#cursors.at(-1) && this.#turnTo([...this.#cursors, this.#next]);
    byId("search").oninput = () => {
      clearTimeout(this.#timer);
      this.#cursors = [];
      this.#searchesAll = true;
      this.#timer = setTimeout(() => this.refresh(), 200);
    };
  }

  get #search() {
    return byId("search").value.trim();
  }

  get #listedState() {
    return this.#search && this.#searchesAll ? ALL : this.#state;
  }

  async open(state) {
    const wasHidden = byId("inbox").hidden;
    if (Object.hasOwn(STATES, state) || state === ALL) {
      if (state !== this.#state) this.#cursors = [];
      this.#state = state;
    }
    byId("inbox").hidden = false;
    document.title = "Inbox · Wukong-Reader";
    await this.refresh();
    const isFocused = document.activeElement.closest("#inbox, dialog");
    if (wasHidden && !isFocused) byId(byId("start").disabled ? "choose" : "start").focus();
  }

  close() {
    byId("inbox").hidden = true;
  }

  // A link may open a document first, and that screen too needs the limit on files and whether questions can be asked.
  async learnOfServer() {
    if (!this.#knowsServer) this.#showOverview(await json("GET", "/overview"));
  }

  #chooseTab(state) {
    this.#searchesAll = false;
    this.#state = state;
    this.#turnTo([]);
  }

  #turnTo(cursors) {
    this.#cursors = cursors;
    this.refresh();
  }

  async refresh() {
    clearTimeout(this.#timer);
    if (byId("inbox").hidden) return;
    this.#asked += 1;
    const asked = this.#asked;
    const state = this.#listedState;
    const query = new URLSearchParams({ search: this.#search, order: ["review", "queued"].includes(state) ? "oldest" : "newest" });
    if (state !== ALL) query.set("state", state);
    if (this.#cursors.length) query.set("after", this.#cursors.at(-1));
    let isMoving = true;
    try {
      const [overview, listing] = await Promise.all([json("GET", "/overview"), json("GET", `?${query}`)]);
      if (asked !== this.#asked) return;
      // The last rows of a later page may have gone.
      if (!listing.documents.length && this.#cursors.length) return this.#turnTo(this.#cursors.slice(0, -1));
      this.#showOverview(overview);
      this.#showList(listing, overview);
      isMoving = this.uploads.busy || overview.counts.queued > 0 || overview.outbox?.waiting > 0;
    } catch (error) {
      showFault(error.message);
    }
    if (asked === this.#asked) this.#timer = setTimeout(() => this.refresh(), isMoving ? 1000 : 5000);
  }

  #showOverview({ counts, models, outbox, person, takes_questions: takesQuestions, max_bytes: maxBytes, fault }) {
    this.#knowsServer = true;
    showFault(fault);
    showOutbox(outbox);
    showDownloads([...new Set(models.flatMap(({ model }) => model.tables.map((table) => table.name)))]);
    this.uploads.maxBytes = maxBytes;
    byId("max-size").textContent = maxBytes / 1e6;
    byId("sign-out").hidden = !person;
    byId("sign-out").textContent = `Sign out ${person}`;
    byId("show-models").hidden = !models[0].model.fields.length && !models[0].model.tables.length;
    byId("ask").hidden = !takesQuestions;
    byId("upload-questions").hidden = !takesQuestions;
    byId("waiting").textContent = counts.review ? `${counted(counts.review, "document")} to review` : "Nothing to review";
    const note = counts.review ? "Finishing one opens the next." : "Documents that need a check will wait here.";
    byId("waiting-note").textContent = counts.queued ? `${counted(counts.queued, "file")} being read.` : note;
    byId("start").disabled = !counts.review;
    for (const tab of byId("tabs").children) {
      tab.lastChild.textContent = (counts[tab.dataset.state] ?? total(counts)).toLocaleString();
      tab.ariaCurrent = tab.dataset.state === this.#listedState ? "page" : null;
    }
    byId("audit").replaceChildren(...auditLines(models));
  }

  #showList({ documents, next }, { counts, models }) {
    this.#next = next;
    byId("list").hidden = !documents.length;
    byId("empty").hidden = documents.length > 0;
    byId("empty").textContent = this.#whyEmpty(counts);
    byId("paging").hidden = !this.#cursors.length && next === null;
    byId("previous").disabled = !this.#cursors.length;
    byId("following").disabled = next === null;
    // Rows that have not changed are left in place, so that the focus survives a refresh.
    const keys = documents.map((summary) => JSON.stringify(summary));
    const modelOf = (summary) => models.find(({ id }) => id === summary.model_id)?.model;
    const rows = documents.map((summary, index) => this.#shown[keys[index]] ?? this.#row(summary, modelOf(summary)));
    for (const row of [...byId("rows").children]) if (!rows.includes(row)) row.remove();
    rows.forEach((row, index) => byId("rows").children[index] === row || byId("rows").insertBefore(row, byId("rows").children[index]));
    this.#shown = Object.fromEntries(keys.map((key, index) => [key, rows[index]]));
  }

  #whyEmpty(counts) {
    if (!total(counts)) return "There are no documents yet. Drop some files on this page.";
    if (!this.#search) return EMPTY[this.#state];
    return this.#listedState === ALL ? "No document has those words." : "No document in this list has those words.";
  }

  #row(summary, model) {
    const { id, name, error } = summary;
    const remove = async () => {
      if (!confirm(`Delete ${name}, with its file and its corrections?`)) return;
      await json("DELETE", `/${id}`);
      this.refresh();
    };
    return html(
      "tr",
      {},
      html("td", { title: name }, summary.pages ? html("a", { href: `#/documents/${id}` }, name) : name),
      html("td", { class: error ? "cause" : "quiet" }, error ? sentence(error) : summary.preview),
      html("td", {}, html("span", { class: `badge ${summary.state}` }, stateOf(summary, model))),
      html("td", { class: "added quiet" }, when(summary.added)),
      html("td", {}, html("button", { class: "plain", "aria-label": `Delete ${name}`, click: remove }, "Delete")),
    );
  }
}

const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);

function stateOf(summary, model) {
  if (summary.state !== "review") return STATES[summary.state];
  if (summary.duplicate_of) return "Duplicate";
  if (summary.audit && model && !acceptsNothing(model)) return "Audit";
  return summary.to_check ? `${summary.to_check} to check` : "Look over";
}

function showFault(fault) {
  byId("fault").hidden = !fault;
  if (fault && byId("fault").textContent !== sentence(fault)) byId("fault").textContent = sentence(fault);
}

function showOutbox(outbox) {
  byId("outbox").hidden = !outbox?.failed;
  byId("delivery").textContent = !outbox ? "" : outbox.waiting ? `${counted(outbox.waiting, "document")} to deliver.` : "Every result has been delivered.";
  const drawn = JSON.stringify(outbox);
  if (!outbox?.failed || byId("outbox").dataset.drawn === drawn) return;
  byId("outbox").dataset.drawn = drawn;
  byId("outbox-title").textContent = `${counted(outbox.waiting, "document")} not delivered yet. The server keeps trying.`;
  const line = ({ id, name, attempts, error }) => html("li", {}, html("a", { href: `#/documents/${id}` }, name), `: ${error} (${counted(attempts, "attempt")})`);
  byId("outbox-failures").replaceChildren(...outbox.failures.map(line));
}

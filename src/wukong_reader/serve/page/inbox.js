// The inbox: the counts, the audit, the list with its search, and the downloads.

import { blob, json } from "./api.js";
import { byId, html, say } from "./dom.js";
import { Uploads } from "./uploads.js";
import { ITEMS, STATES, acceptsNothing, counted, percent, sentence, tableTitle } from "./wording.js";

const PARTS = { values: "Fields", cells: "Line items", classes: "Classes" };
const EMPTY = {
  review: "Nothing needs review.",
  accepted: "No document has been accepted without a check.",
  done: "No document has been checked yet.",
  failed: "No file has failed.",
  queued: "No file is waiting to be read.",
};
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });

export class Inbox {
  #state = "review";
  #cursors = []; // Each earlier page of the list has left the id that the following one comes after.
  #next = null;
  #asked = 0;
  #shown = {};
  #timer;

  constructor(onStart) {
    this.uploads = new Uploads(() => this.refresh());
    byId("start").onclick = onStart;
    byId("tabs").append(
      ...Object.entries({ ...STATES, all: "All" }).map(([state, name]) => html("a", { href: `#/${state}`, "data-state": state }, name, html("span"))),
    );
    byId("previous").onclick = () => this.#turnTo(this.#cursors.slice(0, -1));
    byId("following").onclick = () => this.#turnTo([...this.#cursors, this.#next]);
    byId("search").oninput = () => {
      clearTimeout(this.#timer);
      this.#cursors = [];
      this.#timer = setTimeout(() => this.refresh(), 200);
    };
    for (const button of document.querySelectorAll("[data-download]")) button.onclick = () => download(button);
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || byId("inbox").hidden || event.target.matches("input")) return;
      event.preventDefault();
      byId("search").focus();
    });
  }

  async open(state) {
    const wasHidden = byId("inbox").hidden;
    state = state in STATES || state === "all" ? state : this.#state;
    if (state !== this.#state) this.#cursors = [];
    this.#state = state;
    byId("inbox").hidden = false;
    document.title = "Inbox · Wukong-Reader";
    await this.refresh();
    if (wasHidden && document.activeElement.closest("#inbox") === null) byId(byId("start").disabled ? "choose" : "start").focus();
  }

  #turnTo(cursors) {
    this.#cursors = cursors;
    this.refresh();
  }

  async refresh() {
    clearTimeout(this.#timer);
    if (byId("inbox").hidden) return;
    const asked = ++this.#asked;
    const query = new URLSearchParams({ search: byId("search").value, order: ["review", "queued"].includes(this.#state) ? "oldest" : "newest" });
    if (this.#state !== "all") query.set("state", this.#state);
    if (this.#cursors.length) query.set("after", this.#cursors.at(-1));
    let isMoving = true;
    try {
      await this.uploads.refresh();
      const [overview, listing] = await Promise.all([json("GET", "/overview"), json("GET", `?${query}`)]);
      if (asked !== this.#asked) return;
      this.#showOverview(overview);
      this.#showList(listing, overview);
      isMoving = this.uploads.busy || overview.counts.queued > 0 || !byId("uploads").hidden;
    } catch (error) {
      showFault(error.message);
    }
    if (asked === this.#asked) this.#timer = setTimeout(() => this.refresh(), isMoving ? 1000 : 5000);
  }

  #showOverview({ counts, model, audit, max_bytes: maxBytes, fault }) {
    showFault(fault);
    this.uploads.maxBytes = maxBytes;
    byId("max-size").textContent = maxBytes / 1e6;
    showTableDownloads(model.tables.map((table) => table.name));
    byId("waiting").textContent = counts.review ? `${counted(counts.review, "document")} to review` : "Nothing to review";
    const note = counts.review ? "Finishing one opens the next." : "Documents that need a check will wait here.";
    byId("waiting-note").textContent = counts.queued ? `${counted(counts.queued, "file")} being read.` : note;
    byId("start").disabled = !counts.review;
    for (const tab of byId("tabs").children) {
      tab.lastChild.textContent = (counts[tab.dataset.state] ?? total(counts)).toLocaleString();
      tab.ariaCurrent = tab.dataset.state === this.#state ? "page" : null;
    }
    byId("audit").replaceChildren(...auditLines(model, audit));
  }

  #showList({ documents, next }, { counts, model }) {
    this.#next = next;
    byId("list").hidden = !documents.length;
    byId("empty").hidden = documents.length > 0;
    byId("empty").textContent = !total(counts)
      ? "There are no documents yet. Drop some files on this page."
      : byId("search").value.trim()
        ? "No document in this list has those words."
        : EMPTY[this.#state];
    byId("paging").hidden = !this.#cursors.length && next === null;
    byId("previous").disabled = !this.#cursors.length;
    byId("following").disabled = next === null;
    // Rows that have not changed are left in place, so that the focus survives a refresh.
    const keys = documents.map((it) => JSON.stringify(it));
    const rows = documents.map((it, index) => this.#shown[keys[index]] ?? this.#row(it, model));
    for (const row of [...byId("rows").children]) if (!rows.includes(row)) row.remove();
    rows.forEach((row, index) => byId("rows").children[index] === row || byId("rows").insertBefore(row, byId("rows").children[index]));
    this.#shown = Object.fromEntries(keys.map((key, index) => [key, rows[index]]));
  }

  #row(it, model) {
    const isAudit = it.audit && !acceptsNothing(model);
    const state = it.state !== "review" ? STATES[it.state] : isAudit ? "Audit" : it.to_check ? `${it.to_check} to check` : "Look over";
    const remove = async () => {
      if (!confirm(`Delete ${it.name}, with its file and its corrections?`)) return;
      await json("DELETE", `/${it.id}`);
      this.refresh();
    };
    return html(
      "tr",
      {},
      html("td", { title: it.name }, it.pages ? html("a", { href: `#/documents/${it.id}` }, it.name) : it.name),
      html("td", { class: it.error ? "cause" : "quiet" }, it.error ? sentence(it.error) : it.preview),
      html("td", {}, html("span", { class: `badge ${it.state}` }, state)),
      html("td", { class: "added quiet" }, WHEN.format(new Date(it.added))),
      html("td", {}, html("button", { class: "plain", "aria-label": `Delete ${it.name}`, click: remove }, "Delete")),
    );
  }
}

const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);

// The buttons are left in place while the tables stay the same, so that the focus survives a refresh.
function showTableDownloads(tables) {
  const place = byId("table-downloads");
  if (place.dataset.tables === JSON.stringify(tables)) return;
  place.dataset.tables = JSON.stringify(tables);
  const button = (table) => {
    const query = new URLSearchParams({ format: "csv", table });
    return html("button", { "data-download": query, "data-name": `${table}.csv`, click: ({ target }) => download(target) }, `${tableTitle(table)} CSV`);
  };
  place.replaceChildren(...tables.map(button));
}

function showFault(fault) {
  byId("fault").hidden = !fault;
  if (fault && byId("fault").textContent !== sentence(fault)) byId("fault").textContent = sentence(fault);
}

function auditLines(model, audit) {
  if (acceptsNothing(model)) return [html("p", { class: "quiet" }, "This model accepts no value by itself, so none is audited.")];
  const names = model.tables.every((table) => table.name === ITEMS) ? PARTS : { ...PARTS, cells: "Tables" };
  return (model.classes.length ? ["classes"] : Object.keys(model.precision)).map((part) => {
    const { accepted = 0, right = 0, documents = 0 } = audit[part] ?? {};
    const promised = model.precision[part];
    const measured = html("b", { class: right < accepted * promised && "short" }, `${percent(right / accepted, 1)} measured`);
    return html(
      "p",
      { class: "quiet" },
      `${names[part]}: `,
      promised && [html("b", {}, `${percent(promised, 1)} promised`), ", "],
      accepted ? [measured, ` (${right} of ${accepted} right, in ${counted(documents, "audited document")}).`] : "not audited yet.",
    );
  });
}

async function download(button) {
  say("Preparing the table…");
  const { response } = await blob("GET", `/export?${button.dataset.download}`);
  const link = html("a", { href: URL.createObjectURL(response), download: button.dataset.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The dialog with a file's pages in a row, in which a person splits and joins its documents and changes their types.

import { call, json } from "./api.js";
import { Cut, FIND } from "./cut.js";
import { byId, html } from "./dom.js";
import { STATES, counted, pageList, sentence, typeName } from "./wording.js";

const PICTURE_SIZE = 800;

export class Pages {
  #cut;
  #id;
  #at = 0; // It is the index of the page in hand.
  #sheets = []; // Each page's button outlasts a redrawing, so its picture is fetched once.
  #pictures = [];
  #isApplying = false;
  #watcher = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && this.#load(entry.target)), { root: byId("strip"), rootMargin: "0px 600px" });

  // `onCut` gets the ids of the documents that have gone, and that of the one to show.
  constructor(onCut) {
    this.onCut = onCut;
    const dialog = byId("pages");
    dialog.onkeydown = (event) => this.#onKey(event);
    dialog.oncancel = (event) => this.#isApplying && event.preventDefault();
    byId("pages-cancel").onclick = () => dialog.close();
    byId("pages-apply").onclick = () => this.#apply();
  }

  async open({ id, name, page_numbers: [first] }) {
    this.#id = id;
    this.#show(await json("GET", `/${id}/file`), first);
    byId("pages-title").textContent = `Pages of ${name}`;
    byId("pages-problem").hidden = true;
    byId("pages").showModal();
    this.#focus();
  }

  #show(file, number) {
    this.#watcher.disconnect();
    for (const url of this.#pictures.splice(0)) URL.revokeObjectURL(url);
    this.#cut = new Cut(file);
    this.#at = Math.max(this.#cut.pages.findIndex((page) => page.number === number), 0);
    this.#sheets = this.#cut.pages.map((page, index) => {
      const sheet = html("button", { class: "sheet", tabindex: -1, "data-repeats": "", click: () => this.#goTo(index) }, html("span", { class: "picture" }), `Page ${page.number}`);
      this.#watcher.observe(sheet);
      return sheet;
    });
    byId("pages-type-keys").replaceChildren(...typeKeys(file.types));
    this.#draw();
  }

  async #load(sheet) {
    this.#watcher.unobserve(sheet);
    const page = this.#cut.pages[this.#sheets.indexOf(sheet)];
    if (!page) return;
    try {
      const { response } = await call("GET", `documents/${page.owner.id}/pages/${page.number}/image?size=${PICTURE_SIZE}`);
      this.#pictures.push(URL.createObjectURL(response));
      sheet.firstChild.append(html("img", { src: this.#pictures.at(-1), alt: "" }));
    } catch {
      sheet.firstChild.append("No picture");
    }
  }

  #draw() {
    const cut = this.#cut;
    const strip = byId("strip");
    const { scrollLeft } = strip;
    const indexOf = new Map(cut.pages.map((page, index) => [page.number, index]));
    const group = (wanted, place) => {
      const indices = wanted.numbers.map((number) => indexOf.get(number));
      const sheets = indices.flatMap((index, within) => [within > 0 && this.#joint(index), this.#sheets[index]]);
      const section = html("section", { class: wanted.keeps ? "" : "changed", "aria-label": sentence(pageList(wanted.numbers)) }, this.#heading(wanted), html("div", {}, sheets));
      return place ? [this.#joint(indices[0]), section] : [section];
    };
    strip.replaceChildren(...cut.documents.flatMap(group));
    strip.scrollLeft = scrollLeft;
    const changed = cut.documents.filter(({ keeps }) => !keeps).length;
    byId("pages-apply").disabled = !changed;
    byId("pages-status").textContent = `${counted(cut.documents.length, "document")}${changed ? `, of which ${changed} will be read again` : ""}.`;
    byId("pages-warning").textContent = warningOf(cut.replaced);
    byId("pages-warning").hidden = !byId("pages-warning").textContent;
  }

  #heading({ numbers, type, keeps }) {
    const badge = html("span", { class: `badge ${keeps?.state ?? ""}` }, keeps ? STATES[keeps.state] : "Changed");
    const { types } = this.#cut;
    if (!types.length) return html("header", {}, badge);
    // A stored type may no longer be served, and a document that stays as it is has nothing to find.
    const options = [...new Set([...types, null, type, ...(keeps ? [] : [FIND])])];
    const label = `Type of ${pageList(numbers)}`;
    const change = ({ target }) => {
      this.#cut.setType(numbers[0], options[target.selectedIndex]);
      this.#draw();
      [...byId("strip").querySelectorAll("select")].find((select) => select.ariaLabel === label).focus();
    };
    const choices = options.map((option) => html("option", { selected: option === type && "" }, option === FIND ? "Find the type" : typeName(option)));
    return html("header", {}, html("select", { "aria-label": label, change }, choices), badge);
  }

  #joint(index) {
    const { number } = this.#cut.pages[index];
    const [text, label] = this.#cut.startsAt(number) ? ["Join", `Join page ${number} to the one before`] : ["Split", `Split before page ${number}`];
    return html("button", { class: "joint", tabindex: -1, "aria-label": label, click: () => this.#toggle(index) }, text);
  }

  #toggle(index) {
    this.#cut.toggle(this.#cut.pages[index].number);
    this.#draw();
    this.#goTo(index);
  }

  #setType(type) {
    if (type === undefined || !this.#cut.types.length) return;
    this.#cut.setType(this.#cut.pages[this.#at].number, type);
    this.#draw();
    this.#focus();
  }

  #goTo(index) {
    this.#at = Math.min(Math.max(index, 0), this.#sheets.length - 1);
    this.#focus();
  }

  #focus() {
    this.#sheets.forEach((sheet, index) => (sheet.tabIndex = index === this.#at ? 0 : -1));
    this.#sheets[this.#at].focus({ preventScroll: true });
    this.#sheets[this.#at].scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Digits are matched by their place, since some keyboards need Shift for them.
  #onKey(event) {
    if (this.#isApplying) return event.preventDefault();
    if (event.altKey || !event.target.matches(".sheet")) return;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const action = digit
      ? () => this.#setType(digit === "0" ? null : this.#cut.types[digit - 1])
      : {
          ArrowLeft: () => this.#goTo(this.#at - 1),
          ArrowRight: () => this.#goTo(this.#at + 1),
          Home: () => this.#goTo(0),
          End: () => this.#goTo(Infinity),
          " ": () => this.#toggle(this.#at),
          Enter: () => this.#apply(),
        }[event.key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  }

  async #apply() {
    const { request, replaced, pages } = this.#cut;
    if (!replaced.length || (request.discard_checks && !confirm(`${warningOf(replaced)} Go on?`))) return;
    const opened = this.#cut.stored.find(({ id }) => id === this.#id);
    this.#setApplying(true);
    try {
      const { documents } = await json("PUT", `/${this.#id}/file`, request, 0);
      const shown = documents.find((stored) => stored.page_numbers.at(-1) >= opened.page_numbers[0]) ?? documents.at(-1);
      byId("pages").close();
      this.onCut(replaced.map(({ id }) => id), shown.id);
    } catch (error) {
      await this.#showProblem(error, pages[this.#at].number);
    } finally {
      this.#setApplying(false);
    }
    if (byId("pages").open) this.#focus();
  }

  // After someone else's change, the person must see the file as it is before they can replace anything.
  async #showProblem(error, number) {
    const file = error.status === 409 && (await json("GET", `/${this.#id}/file`).catch(() => null));
    if (file) this.#show(file, number);
    byId("pages-problem").hidden = false;
    byId("pages-problem").textContent = file ? "Someone else has changed this file's documents, so nothing was applied. Here they are as they are now." : sentence(error.message);
  }

  #setApplying(isApplying) {
    this.#isApplying = isApplying;
    byId("strip").inert = isApplying;
    byId("pages-cancel").disabled = isApplying;
    byId("pages-apply").ariaBusy = isApplying ? "true" : null;
    byId("pages-apply").inert = isApplying;
  }
}

function typeKeys(types) {
  const key = (digit, type) => [" ", html("kbd", {}, digit), ` ${typeName(type)}`];
  return types.length ? ["Its type:", ...types.slice(0, 9).flatMap((type, index) => key(index + 1, type)), ...key(0, null)] : [];
}

function warningOf(replaced) {
  const loss = ({ state, is_checked: isChecked, page_numbers: numbers }) =>
    isChecked && `The document on ${pageList(numbers)} has been ${state === "done" ? "finished" : "partly checked"}, and that work will be lost.`;
  return replaced.map(loss).filter(Boolean).join(" ");
}

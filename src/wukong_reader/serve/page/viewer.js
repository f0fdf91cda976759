// A document's page, upright, with a mark on one value and with words that can be picked.

import { blob } from "./api.js";
import { byId, say, svg } from "./dom.js";

const MARGIN = 24;
const ENLARGED_HEIGHT = 24; // A line of the marked value is this many pixels high.
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewer {
  #sheet = byId("sheet");
  #images = new Map();
  #picked = new Set();
  #mark = null;
  #page = null;
  #cursor = 0;
  #scale = 1;

  constructor(onPick) {
    this.onPick = onPick;
    byId("page-back").onclick = () => this.turn(-1);
    byId("page-on").onclick = () => this.turn(1);
    byId("zoom-in").onclick = () => this.#zoom(this.#scale * 1.3);
    byId("zoom-out").onclick = () => this.#zoom(this.#scale / 1.3);
    byId("zoom-page").onclick = () => this.#zoom(0);
    // The value's box keeps the focus, so that Enter confirms the words that were clicked.
    this.#sheet.onmousedown = (event) => event.target.closest("svg") && event.preventDefault();
    this.#sheet.onclick = ({ target, shiftKey }) => target.dataset.word && this.pick(Number(target.dataset.word), shiftKey);
  }

  open(stored) {
    for (const image of this.#images.values()) image.then((url) => url && URL.revokeObjectURL(url));
    this.#images = new Map();
    this.id = stored.id;
    this.pages = stored.reading.result.pages;
    this.#mark = null;
    this.#draw(this.pages[0]);
    this.#zoom(0);
  }

  // A value with no place may be anywhere, so the page is shown at its full width.
  show(place) {
    this.#mark = place?.box && this.pages[place.page - 1] ? place : null;
    this.#draw(this.#mark ? this.pages[place.page - 1] : this.#page);
    const fullWidth = (this.#sheet.clientWidth - MARGIN) / this.#size[0];
    if (!this.#mark) return this.#zoom(fullWidth);
    const box = this.#turned(place.box);
    const word = this.#boxes[this.#cursor] ?? box;
    const fitting = (0.8 * this.#sheet.clientWidth) / (box[2] - box[0]);
    this.#zoom(Math.min(Math.max(ENLARGED_HEIGHT / (word[3] - word[1]), fullWidth), fitting, 2.5 * fullWidth), middle(box));
  }

  toggleZoom() {
    if (this.#scale > this.#wholeScale * 1.01) this.#zoom(0);
    else this.show(this.#mark);
  }

  turn(step) {
    const page = this.pages[this.#page.number - 1 + step];
    if (!page) return;
    this.#draw(page);
    this.#zoom(0);
  }

  get hasPicked() {
    return this.#picked.size > 0;
  }

  // A word that is picked again is dropped. With `extending`, all the words since the last one are picked.
  pick(index = this.#cursor, extending = false) {
    if (!this.#page.words[index]) return;
    const from = extending && this.hasPicked ? this.#cursor : index;
    if (extending || !this.#picked.delete(index)) {
      for (let word = Math.min(from, index); word <= Math.max(from, index); word++) this.#picked.add(word);
    }
    this.#cursor = index;
    this.#paint();
    const words = [...this.#picked].sort((a, b) => a - b).map((word) => this.#page.words[word]);
    const text = words.reduce((all, it) => all + (!all || (UNSPACED.test(all.at(-1)) && UNSPACED.test(it.text[0])) ? "" : " ") + it.text, "");
    const box = [Math.min, Math.min, Math.max, Math.max].map((extreme, side) => extreme(...words.map((it) => it.box[side])));
    this.onPick(words.length ? { text, page: this.#page.number, box } : null);
  }

  // Move to the nearest word in an arrow's direction. A step aside counts for more than one ahead.
  move(key) {
    if (!(key in STEPS) || !this.#boxes.length) return false;
    const [dx, dy] = STEPS[key];
    const [x, y] = middle(this.#boxes[this.#cursor]);
    let [best, least] = [this.#cursor, Infinity];
    this.#boxes.forEach((box, index) => {
      const [across, down] = [middle(box)[0] - x, middle(box)[1] - y];
      const ahead = across * dx + down * dy;
      const distance = ahead + (dx ? 20 * Math.abs(down) : 0.3 * Math.abs(across));
      if (ahead > (dx ? 0 : (box[3] - box[1]) / 2) && distance < least) [best, least] = [index, distance];
    });
    this.#cursor = best;
    this.#paint();
    this.#sheet.querySelector(".cursor").scrollIntoView({ block: "center", inline: "center" });
    byId("spoken").textContent = this.#page.words[best].text;
    return true;
  }

  get #size() {
    const { width, height, rotation } = this.#page;
    return rotation % 180 ? [height, width] : [width, height];
  }

  get #wholeScale() {
    return Math.min((this.#sheet.offsetWidth - MARGIN) / this.#size[0], (this.#sheet.offsetHeight - MARGIN) / this.#size[1]);
  }

  #turned([x0, y0, x1, y1]) {
    const { width, height, rotation } = this.#page;
    return {
      0: [x0, y0, x1, y1],
      90: [height - y1, x0, height - y0, x1],
      180: [width - x1, height - y1, width - x0, height - y0],
      270: [y0, width - x1, y1, width - x0],
    }[rotation];
  }

  #boxes = [];

  #draw(page) {
    if (page !== this.#page) this.#drawPage(page);
    this.#picked.clear();
    this.#sheet.querySelector(".mark")?.remove();
    if (this.#mark?.page === page.number) {
      const box = this.#turned(this.#mark.box);
      this.#sheet.firstChild.append(rectangle(box, { class: "mark" }, this.#size[0] / 300));
      const inside = (word) => middle(word).every((at, axis) => at >= box[axis] && at <= box[axis + 2]);
      const touches = (word) => [0, 1].every((axis) => word[axis] < box[axis + 2] && word[axis + 2] > box[axis]);
      this.#cursor = Math.max(this.#boxes.findIndex(this.#boxes.some(inside) ? inside : touches), 0);
    }
    this.#paint();
  }

  #drawPage(page) {
    [this.#page, this.#cursor] = [page, 0];
    this.#boxes = page.words.map((word) => this.#turned(word.box));
    const [width, height] = this.#size;
    const picture = svg("g", {});
    const flaws = page.warnings.filter((it) => it.box).map((it) => rectangle(this.#turned(it.box), { class: "flaw" }));
    const words = svg("g", {}, this.#boxes.map((box, index) => rectangle(box, { class: "word", "data-word": index })));
    this.#sheet.replaceChildren(svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, picture, flaws, words));
    byId("page-number").textContent = `Page ${page.number} of ${this.pages.length}`;
    byId("page-back").disabled = page.number === 1;
    byId("page-on").disabled = page.number === this.pages.length;
    const boxes = this.#boxes;
    this.#image(page.number).then((href) => {
      const transform = `translate(${width / 2} ${height / 2}) rotate(${page.rotation}) translate(${-page.width / 2} ${-page.height / 2})`;
      if (href) picture.append(svg("image", { href, width: page.width, height: page.height, preserveAspectRatio: "none", transform }));
      else picture.append(svg("g", {}, page.words.map((word, index) => printed(word.text, boxes[index]))));
    });
  }

  // An OCR file has no image, so its words are drawn in their places.
  #image(number) {
    if (!this.#images.has(number)) {
      const lacking = (error) => error.status !== 404 && say(`Only the page's words are shown. ${error.message}`, true);
      this.#images.set(number, blob("GET", `/${this.id}/pages/${number}/image`).then((it) => URL.createObjectURL(it.response), lacking));
    }
    return this.#images.get(number);
  }

  #paint() {
    this.#sheet.querySelectorAll(".word").forEach((word, index) => {
      word.classList.toggle("picked", this.#picked.has(index));
      word.classList.toggle("cursor", index === this.#cursor);
    });
  }

  // Set the pixels to a unit of the page, and put a point of the page in the middle. By default that point stays.
  #zoom(scale, centre) {
    const [sheet, drawing] = [this.#sheet, this.#sheet.firstChild];
    centre ??= [(sheet.scrollLeft + sheet.clientWidth / 2) / this.#scale, this.#scale > this.#wholeScale ? (sheet.scrollTop + sheet.clientHeight / 2) / this.#scale : 0];
    this.#scale = Math.min(Math.max(scale, this.#wholeScale), 20 * this.#wholeScale);
    drawing.setAttribute("width", Math.floor(this.#size[0] * this.#scale));
    drawing.setAttribute("height", Math.floor(this.#size[1] * this.#scale));
    sheet.scrollTo(centre[0] * this.#scale - sheet.clientWidth / 2, centre[1] * this.#scale - sheet.clientHeight / 2);
  }
}

const middle = ([x0, y0, x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

function rectangle([x0, y0, x1, y1], attributes, margin = 0) {
  const [width, height] = [x1 - x0, y1 - y0].map((side) => Math.max(side, 0) + 2 * margin);
  return svg("rect", { x: x0 - margin, y: y0 - margin, width, height, rx: margin, ...attributes });
}

function printed(text, [x0, y0, x1, y1]) {
  return svg("text", { class: "print", x: x0, y: (y0 + y1) / 2, "font-size": y1 - y0, textLength: x1 - x0, lengthAdjust: "spacingAndGlyphs" }, text);
}

// A document's page, upright, with marks on a value's parts and with words that can be picked.

import { call } from "./api.js";
import { byId, html, say, svg } from "./dom.js";

const MARGIN = 24;
const ENLARGED_HEIGHT = 24; // A line of the marked value is this many pixels high.
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
const SHEET_HELP = "The page. Arrow keys move over its words, Space picks one, and Enter takes those picked.";
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewer {
  #sheet = html("div", { id: "sheet", tabindex: 0, role: "application", "aria-label": SHEET_HELP });
  #images = new Map();
  #picked = new Set();
  #marks = [];
  #mark = null; // This one of the marks is enlarged.
  #words = []; // These are the rectangles of the page's words.
  #boxes = [];
  #page = null;
  #cursor = 0;
  #scale = 1;

  constructor(onPick) {
    this.onPick = onPick;
    const tool = (id, label, text, click) => html("button", { id, "aria-label": label, "data-repeats": "", click }, text);
    const tools = html(
      "div",
      { class: "tools" },
      tool("page-back", "Previous page", "‹", () => this.turn(-1)),
      html("span", { id: "page-number" }),
      tool("page-on", "Next page", "›", () => this.turn(1)),
      tool("zoom-out", "Zoom out", "−", () => this.#zoom(this.#scale / 1.3)),
      tool("zoom-in", "Zoom in", "+", () => this.#zoom(this.#scale * 1.3)),
      tool("zoom-page", null, "Whole page", () => this.#zoom(0)),
    );
    byId("viewer").append(this.#sheet, tools, html("p", { id: "spoken", class: "unseen", "aria-live": "polite" }));
    // The value's box keeps the focus, so that Enter confirms the words that were clicked.
    byId("viewer").onmousedown = (event) => event.target.closest("svg, .tools") && event.preventDefault();
    this.#sheet.onclick = ({ target, shiftKey }) => target.dataset.word && this.pick(Number(target.dataset.word), shiftKey);
  }

  // `imageRequest` gives the arguments of the call that fetches a page's image, by its number.
  open(pages, imageRequest) {
    for (const image of this.#images.values()) image.then((url) => url && URL.revokeObjectURL(url));
    this.#images = new Map();
    this.pages = pages;
    this.imageRequest = imageRequest;
    this.#marks = [];
    this.#mark = null;
    this.#draw(pages[0]);
    this.#zoom(0);
  }

  // Mark the places, and enlarge one. A value with no place may be anywhere, so the page is shown at its full width.
  show(places, enlarged) {
    this.#marks = places.filter((place) => place.box && this.#pageNumbered(place.page));
    this.#mark = this.#marks.find((place) => place === places[enlarged]) ?? this.#marks[0] ?? null;
    this.#draw(this.#mark ? this.#pageNumbered(this.#mark.page) : this.#page);
    const fullWidth = (this.#sheet.clientWidth - MARGIN) / this.#size[0];
    if (!this.#mark) return this.#zoom(fullWidth);
    const together = enlarged === undefined ? this.#marks.filter((place) => place.page === this.#mark.page) : [this.#mark];
    const box = this.#turned(around(together));
    const word = this.#boxes[this.#cursor] ?? box;
    const fitting = 0.8 * Math.min(this.#sheet.clientWidth / (box[2] - box[0]), this.#sheet.clientHeight / (box[3] - box[1]));
    this.#zoom(Math.min(Math.max(ENLARGED_HEIGHT / (word[3] - word[1]), fullWidth), fitting, 2.5 * fullWidth), middle(box));
  }

  toggleZoom() {
    if (this.#scale > this.#wholeScale * 1.01) this.#zoom(0);
    else this.show(this.#marks);
  }

  turn(step) {
    const page = this.pages[this.pages.indexOf(this.#page) + step];
    if (!page) return;
    this.#draw(page);
    this.#zoom(0);
  }

  get hasPicked() {
    return this.#picked.size > 0;
  }

  dropPicked() {
    this.#picked.clear();
    this.#paint();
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
    const text = words.reduce((all, word) => all + (!all || (UNSPACED.test(all.at(-1)) && UNSPACED.test(word.text[0])) ? "" : " ") + word.text, "");
    this.onPick(words.length ? { text: text.trim(), page: this.#page.number, box: around(words) } : null);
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

  // A page has its number in the file, of which the document may be only a part.
  #pageNumbered(number) {
    return this.pages.find((page) => page.number === number);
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

  #draw(page) {
    if (page !== this.#page) this.#drawPage(page);
    this.#picked.clear();
    for (const mark of this.#sheet.querySelectorAll(".mark")) mark.remove();
    const marks = this.#marks.filter((place) => place.page === page.number);
    this.#sheet.firstChild.append(...marks.map((place) => rectangle(this.#turned(place.box), { class: "mark" }, this.#size[0] / 300)));
    if (this.#mark?.page === page.number) {
      const box = this.#turned(this.#mark.box);
      const inside = (word) => middle(word).every((at, axis) => at >= box[axis] && at <= box[axis + 2]);
      const touches = (word) => [0, 1].every((axis) => word[axis] < box[axis + 2] && word[axis + 2] > box[axis]);
      this.#cursor = Math.max(this.#boxes.findIndex(this.#boxes.some(inside) ? inside : touches), 0);
    }
    this.#paint();
  }

  #drawPage(page) {
    this.#page = page;
    this.#cursor = 0;
    this.#boxes = page.words.map((word) => this.#turned(word.box));
    const [width, height] = this.#size;
    const picture = svg("g", {});
    const flaws = page.warnings.filter(({ box }) => box).map(({ box }) => rectangle(this.#turned(box), { class: "flaw" }));
    this.#words = this.#boxes.map((box, index) => rectangle(box, { class: "word", "data-word": index }));
    // The smaller word is on top, so that a watermark takes no click from the words under it.
    const areaOf = (word) => area(this.#boxes[word.dataset.word]);
    const words = svg("g", {}, [...this.#words].sort((first, second) => areaOf(second) - areaOf(first)));
    this.#sheet.replaceChildren(svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, picture, flaws, words));
    const place = this.pages.indexOf(page) + 1;
    const count = this.pages.length;
    byId("page-number").textContent = this.pages.at(-1).number === count ? `Page ${place} of ${count}` : `Page ${page.number} (${place} of ${count})`;
    byId("page-back").disabled = place === 1;
    byId("page-on").disabled = place === count;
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
      const lack = (error) => {
        if (error.status !== 404) say(`Only the page's words are shown. ${error.message}`, true);
      };
      this.#images.set(number, call(...this.imageRequest(number)).then(({ response }) => URL.createObjectURL(response), lack));
    }
    return this.#images.get(number);
  }

  #paint() {
    this.#words.forEach((word, index) => {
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

const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);

const around = (places) => [Math.min, Math.min, Math.max, Math.max].map((extreme, side) => extreme(...places.map(({ box }) => box[side])));

function rectangle([x0, y0, x1, y1], attributes, margin = 0) {
  const [width, height] = [x1 - x0, y1 - y0].map((side) => Math.max(side, 0) + 2 * margin);
  return svg("rect", { x: x0 - margin, y: y0 - margin, width, height, rx: margin, ...attributes });
}

function printed(text, [x0, y0, x1, y1]) {
  return svg("text", { class: "print", x: x0, y: (y0 + y1) / 2, "font-size": y1 - y0, textLength: x1 - x0, lengthAdjust: "spacingAndGlyphs" }, text);
}

// How a person wants a file cut: where each document starts, and its type. Nothing here touches the screen.

export const FIND = Symbol("the server finds the type");

export class Cut {
  #starts; // It has the number of each document's first page.
  #chosen = new Map(); // It has the types that the person has chosen, by their documents' first pages.

  constructor({ documents, types }) {
    this.stored = documents;
    this.types = types;
    // Each page has its `number`, and the stored document that is its `owner`.
    this.pages = documents.flatMap((owner) => owner.page_numbers.map((number) => ({ number, owner })));
    this.#starts = new Set(documents.map((stored) => stored.page_numbers[0]));
  }

  startsAt(number) {
    return this.#starts.has(number);
  }

  toggle(number) {
    if (number === this.pages[0].number) return;
    if (!this.#starts.delete(number)) this.#starts.add(number);
  }

  setType(number, type) {
    this.#chosen.set(this.documents.find(({ numbers }) => numbers.includes(number)).numbers[0], type);
  }

  // Each has its pages' `numbers` and its `type`. One that has not changed has the stored document that it `keeps`.
  get documents() {
    const groups = [];
    for (const page of this.pages) {
      if (this.#starts.has(page.number)) groups.push([]);
      groups.at(-1).push(page);
    }
    return groups.map((pages) => this.#document(pages));
  }

  // Return the stored documents that would go.
  get replaced() {
    const kept = this.documents.map(({ keeps }) => keeps);
    return this.stored.filter((stored) => !kept.includes(stored));
  }

  get request() {
    const changed = this.documents.filter(({ keeps }) => !keeps);
    return {
      documents: changed.map(({ numbers, type }) => ({ pages: numbers, ...(type !== FIND && { type }) })),
      revisions: Object.fromEntries(this.replaced.map(({ id, revision }) => [id, revision])),
      discard_checks: this.replaced.some((stored) => stored.is_checked),
    };
  }

  // A type goes by the first page, so a document that still starts there keeps it.
  #document(pages) {
    const [{ number, owner }] = pages;
    const numbers = pages.map((page) => page.number);
    const hasSamePages = String(numbers) === String(owner.page_numbers);
    const keepsType = hasSamePages || (number === owner.page_numbers[0] && this.types.includes(owner.type));
    const type = this.#chosen.has(number) ? this.#chosen.get(number) : keepsType ? owner.type : FIND;
    return { numbers, type, keeps: hasSamePages && type === owner.type ? owner : null };
  }
}

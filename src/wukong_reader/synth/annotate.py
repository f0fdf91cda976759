"""Turning the record of what was drawn into labels on the words that were read back from the PDF."""

from collections import defaultdict

from wukong_reader.page import Answer, Document, Entity, Label, Link, Page, Region
from wukong_reader.page.geometry import union
from wukong_reader.synth.canvas import Record


def annotate(page: Page, record: Record, kind: str) -> Document | None:
    """Return the page as a labelled document.

    The result is None if the page has other words than were drawn, or its reading order cuts a field or answer in two.
    """
    indices = _match_words(page, record)
    if indices is None:
        return None
    spans = [words for _, words in (*record.entities, *record.questions) if words]
    if any(indices[word] - indices[span[0]] != word - span[0] for span in spans for word in span):
        return None

    def entity(id: int, label: str, span: range) -> Entity:
        return Entity.from_words(id, label, page, (indices[word] for word in span))

    def answer(question: str, span: range | None) -> Answer:
        if span is None:
            return Answer(question, None, None, None)
        found = entity(0, "", span)
        return Answer(question, found.text, page.number, found.box)

    order = sorted(range(len(record.entities)), key=lambda drawn: indices[record.entities[drawn][1][0]])
    ids = {drawn: id for id, drawn in enumerate(order)}
    return Document(
        file="",
        pages=(page,),
        label=Label(kind),
        entities=[entity(id, *record.entities[drawn]) for drawn, id in ids.items()],
        links=[Link(ids[key], ids[value]) for key, value in record.links],
        regions=[
            Region(label, page.number, frame or union(page.words[indices[word]].box for word in span))
            for label, span, frame in record.regions
        ],
        answers=[answer(*question) for question in record.questions],
    )


def _match_words(page: Page, record: Record) -> list[int] | None:
    """Return, for each drawn word, the index of the page's word that has its text and covers its point.

    The result is None unless the words match one to one.
    """
    by_text = defaultdict(list)
    for index, word in enumerate(page.words):
        by_text[word.text].append((index, word.box))
    indices = [
        index
        for text, x, y in record.words
        for index, (x0, y0, x1, y1) in by_text[text]
        if x0 <= x <= x1 and y0 <= y <= y1
    ]
    return indices if len(indices) == len(set(indices)) == len(record.words) == len(page.words) else None

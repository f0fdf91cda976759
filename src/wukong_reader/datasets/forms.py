"""Parsing the cells in which FUNSD and XFUND list a form: each has an `id`, a `label`, `words` and `linking`."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wukong_reader.datasets.folders import check_ids
from wukong_reader.documents.images import image_loader
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.documents.words.reordering import in_reading_order
from wukong_reader.page import Document, Entity, Link, Word


def form_document(
    where: Path,
    form: Iterable[Any],
    size: tuple[float, float],
    image: Path | None,
    text_source: str,
    resegment: Callable[[list[Word]], list[Word]] = list,
) -> Document:
    """Build a document from a form's cells. Call it within `parsing`.

    `resegment` makes the page's words from those that a cell lists.
    """
    words: list[Word] = []
    cells = []
    for cell in form:
        first = len(words)
        words += resegment([word for word in map(_word, cell["words"]) if word.text])
        if len(words) > first:
            cells.append((cell, range(first, len(words))))
    load_image = image_loader(image) if image else None
    page = assemble_page(where, words, width=size[0], height=size[1], text_source=text_source, load_image=load_image)
    entities = [
        Entity.from_words(int(cell["id"]), cell["label"].strip().lower(), page, members) for cell, members in cells
    ]
    check_ids(entity.id for entity in entities)
    # The file lists words entity by entity. That order gives the answer away, so geometry replaces it.
    page, entities = in_reading_order(page, entities)
    pairs = {(int(source), int(target)) for cell, _ in cells for source, target in cell.get("linking", ())}
    links = [Link(*pair) for pair in sorted(pairs)]
    return Document(file=str(image or where), pages=[page], links=links).with_entities(entities)


def _word(listed: Any) -> Word:
    x0, y0, x1, y1 = map(float, listed["box"])
    if not all(map(math.isfinite, (x0, y0, x1, y1))):  # a union would hide a NaN
        raise ValueError(f"the word {listed['text']!r} has a coordinate that is not a number")
    return Word(listed["text"].strip(), (x0, y0, x1, y1), 0)

"""Turning labels that are known only as values into entities, for a task that learns from words."""

from collections.abc import Mapping, Sequence

from wukong_reader.extraction.locating import locate_labels
from wukong_reader.page import Document, Entity
from wukong_reader.schema.placing import Place
from wukong_reader.schema.schema import infer_schema, typed_labels
from wukong_reader.settings import Schema


def with_value_entities(
    documents: Sequence[Document], given: Schema | None = None, source: str = "the data"
) -> list[Document]:
    """Return the documents with an entity for each value that they print, exactly or nearly.

    A set that has entities of its own, or no values, stays as it is. A table's cell is labelled TABLE.COLUMN.
    A value that is printed several times gets the place that the other documents suggest, so give a whole split.
    `given` settles the types and the locale, and messages call the labels `source`.
    """
    if any(document.entities for document in documents) or not any(document.has_values for document in documents):
        return list(documents)
    schema = infer_schema(documents, given or Schema(), source)
    placements = locate_labels(typed_labels(documents, schema), schema)
    return [
        _with_entities(document, placement.fields, placement.tables)
        for document, placement in zip(documents, placements, strict=True)
    ]


def _with_entities(
    document: Document, fields: Mapping[str, Sequence[Place]], tables: Mapping[str, Sequence[Mapping[str, Place]]]
) -> Document:
    """A word has only one label. Longer fields take their words first, and leave a cell's alone if they can."""
    cells = [
        (f"{table}.{name}", [place]) for table, rows in tables.items() for row in rows for name, place in row.items()
    ]
    in_cells = {word for _, (place,) in cells for word in _words(place)}
    wanted = [
        (name, sorted(places, key=lambda place: not in_cells.isdisjoint(_words(place))))
        for name, places in fields.items()
        if places
    ]
    wanted.sort(key=lambda field: -len(field[1][0].text))
    taken: set[tuple[int, int]] = set()
    chosen = []
    for label, places in (*wanted, *cells):
        if free := next((place for place in places if taken.isdisjoint(_words(place))), None):
            taken |= _words(free)
            chosen.append((free.page, sorted(free.words), label))
    pages = {page.number: page for page in document.pages}
    return document.with_entities(
        [Entity.from_words(id, label, pages[page], words) for id, (page, words, label) in enumerate(sorted(chosen))]
    )


def _words(place: Place) -> set[tuple[int, int]]:
    return {(place.page, index) for index in place.words}

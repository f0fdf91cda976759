"""Making the slots from the labels: how long a value may be, which may be empty, and which column marks a row."""

from collections.abc import Sequence

import numpy as np

from wukong_reader.extraction.slots import Slot, Slots, column_ranges, make_slots
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.placing import place_labels
from wukong_reader.schema.spans import MAX_LINES, MAX_WORDS
from wukong_reader.settings import Schema

USUAL = 98  # This percentile of the labels' sizes sets a slot's limits, so that a stray label does not.
MIN_EMPTY = 5  # With fewer empty labels, nothing has tested a prediction of "none".
TEXT_AS_ANCHOR = 0.8  # A number marks a row better than a text that may wrap, so it wins unless it is often missing.
Size = tuple[int, int]  # words and lines


def labels_by_slot(document: Document, schema: Schema) -> list[list[FieldValue]]:
    """Return the labels that the document has for each slot, empty ones too."""
    labels = [[document.fields[field.name]] if field.name in document.fields else [] for field in schema.fields]
    for table in schema.tables:
        rows = document.tables.get(table.name, ())
        labels += [[row[column.name] for row in rows if column.name in row] for column in table.columns]
    return labels


def label_sizes(document: Document, schema: Schema) -> list[list[Size]]:
    """Return, for each slot, the sizes in which the document prints its labels."""
    placement = place_labels(document, schema)
    places = [placement.fields.get(field.name, [])[:1] for field in schema.fields]
    for table in schema.tables:
        rows = placement.tables.get(table.name, ())
        places += [[row[column.name] for row in rows if column.name in row] for column in table.columns]
    words = {page.number: page.words for page in document.pages}
    return [
        [(len(place.words), len({words[place.page][word].line for word in place.words})) for place in of_slot]
        for of_slot in places
    ]


def measure_slots(documents: Sequence[Document], sampled: Sequence[list[list[Size]]], schema: Schema) -> Slots:
    """Give each slot room for values half as long again as its labels. `sampled` has some documents' `label_sizes`."""
    specs = [spec for _, spec in schema.slots]
    sizes = [[size for of_document in sampled for size in of_document[slot]] for slot in range(len(specs))]
    empty = np.zeros(len(specs), int)
    for document in documents:
        empty += [sum(not label.text for label in labels) for labels in labels_by_slot(document, schema)]

    def suitability(slot: int) -> tuple[float, int]:
        return len(sizes[slot]) * (TEXT_AS_ANCHOR if kind_named(specs[slot].type).is_free_text else 1), slot

    anchors = []
    for name, columns in column_ranges(schema).items():
        anchors.append(max(columns, key=suitability))
        empty[anchors[-1]] = sum(name in document.tables and not document.tables[name] for document in documents)
    slots = []
    for spec, of_slot, count in zip(specs, sizes, empty.tolist(), strict=True):
        words, lines = np.percentile(of_slot or [(1, 1)], USUAL, axis=0, method="higher").tolist()
        max_words = min(words * 3 // 2 + 5, MAX_WORDS)
        max_lines = min(lines + 1, MAX_LINES)
        slots.append(Slot(spec.name, spec.type, max_words, max_lines, optional=count >= MIN_EMPTY))
    return make_slots(schema, slots, anchors)

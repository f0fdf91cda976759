"""Making the slots from the labels: how long a value may be, which may be empty, and which column marks a row."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.extraction.slots import Slot, Slots, column_ranges, make_slots
from wukong_reader.extraction.wrapping import PageLines, Wrapping
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.placing import Place, place_labels
from wukong_reader.schema.spans import MAX_LINES, MAX_WORDS
from wukong_reader.settings import Schema

USUAL = 98  # This percentile of the labels' sizes sets a slot's limits, so that a stray label does not.
MIN_EMPTY = 5  # With fewer empty labels, nothing has tested a prediction of "none".
TEXT_AS_ANCHOR = 0.8  # A number marks a row better than a text that may wrap, so it wins unless it is often missing.
MIN_WRAPPED = 5  # This many labels of several lines show that a column takes them all.
PROSE_LINE = 9  # words
MIN_PROSE = 0.7
MAX_CUT = 0.15  # A column leaves further lines out if more than this share of its cells that have any do.


class Size(NamedTuple):
    """A label `is_cut` if its cell has further lines that it leaves out."""

    words: int
    lines: int
    is_cut: bool = False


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
    pages = {page.number: page for page in document.pages}

    def size(place: Place, is_cut: bool = False) -> Size:
        lines = {pages[place.page].words[word].line for word in place.words}
        return Size(len(place.words), len(lines), is_cut)

    @cache
    def lines_of(number: int) -> PageLines:
        return PageLines([word.text for word in pages[number].words], PageLayout.of(pages[number].upright()))

    sizes = [[size(places[0]) for places in placement.parts.get(field.name, []) if places] for field in schema.fields]
    for table in schema.tables:
        rows = placement.tables.get(table.name, ())
        taken = {(place.page, word) for row in rows for place in row.values() for word in place.words}
        figures = [column.name for column in table.columns if kind_of(column).is_ordered]
        for column in table.columns:
            sizes.append([])
            for row in (row for row in rows if column.name in row):
                place = row[column.name]
                anchors = [row[name].words[-1] for name in figures if name in row and column.name not in figures]
                longer = lines_of(place.page).further_lines(place.words, anchors[-1]) if anchors else []
                added = {(place.page, word) for words in longer[:1] for word in words if word not in place.words}
                sizes[-1].append(size(place, is_cut=bool(added) and taken.isdisjoint(added)))
    return sizes


def measure_slots(documents: Sequence[Document], sampled: Sequence[list[list[Size]]], schema: Schema) -> Slots:
    """Give each slot room for values half as long again as its labels. `sampled` has some documents' `label_sizes`."""
    specs = [spec for _, spec in schema.slots]
    sizes = [[size for of_document in sampled for size in of_document[slot]] for slot in range(len(specs))]
    empty = np.zeros(len(specs), int)
    for document in documents:
        empty += [sum(not label.text for label in labels) for labels in labels_by_slot(document, schema)]

    def suitability(slot: int) -> tuple[float, int]:
        kind = kind_of(specs[slot])
        return len(sizes[slot]) * (TEXT_AS_ANCHOR if kind.is_free_text else not kind.is_chosen), slot

    anchors = []
    for name, columns in column_ranges(schema).items():
        anchors.append(max(columns, key=suitability))
        empty[anchors[-1]] = sum(name in document.tables and not document.tables[name] for document in documents)
    slots = []
    for slot, (spec, of_slot, count) in enumerate(zip(specs, sizes, empty.tolist(), strict=True)):
        words, lines, _ = np.percentile(of_slot or [Size(1, 1)], USUAL, axis=0, method="higher").tolist()
        max_words = min(max(words * 3 // 2 + 5, kind_of(spec).printed_words), MAX_WORDS)
        max_lines = min(lines + 1, MAX_LINES)
        may_wrap = slot >= len(schema.fields) and kind_of(spec).is_free_text
        wrapping = _wrapping(of_slot) if may_wrap else Wrapping.LEFT_OUT
        slots.append(Slot(spec, max_words, max_lines, count >= MIN_EMPTY, wrapping))
    return make_slots(schema, slots, anchors, np.median(list(map(_prose_share, documents))).item() >= MIN_PROSE)


def _prose_share(document: Document) -> float:
    """Return the share of the words that are in long lines."""
    lengths = Counter((page.number, word.line) for page in document.pages for word in page.words if len(word.text) > 1)
    return sum(length for length in lengths.values() if length >= PROSE_LINE) / max(lengths.total(), 1)


def _wrapping(sizes: Sequence[Size]) -> Wrapping:
    cut = sum(size.is_cut for size in sizes)
    whole = sum(size.lines > 1 and not size.is_cut for size in sizes)
    if cut > max(MAX_CUT * (cut + whole), 1):
        return Wrapping.LEFT_OUT
    return Wrapping.TAKEN if whole >= MIN_WRAPPED else Wrapping.UNKNOWN

"""Reading a table by the columns that a checked document has shown."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.teaching.lesson import Lesson
from wukong_reader.extraction.teaching.sheet import Sheet
from wukong_reader.page import FieldValue, Row
from wukong_reader.page.spacing import join_words
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.settings import TableSpec

SAME_ROW = 0.6  # in word heights, as are the next two
SAME_COLUMN = 1.5
SAME_PLACE = 2.0
MIN_REPRODUCED = 0.9


class _Column(NamedTuple):
    """Its cells lie from `left` to `right`, and this far `below` the cell that marks their row."""

    name: str
    kind: ValueKind
    left: float
    right: float
    below: float


def taught_rows(table: TableSpec, sheet: Sheet, lesson: Lesson) -> list[Row] | None:
    """Return the rows, or None if the lesson's columns would not even give its own document's."""
    checked = lesson.checked.tables.get(table.name, ())
    found = [{name: match.span for name, match in row.items()} for row in lesson.matches.tables[table.name]]
    figures = [column.name for column in table.columns if kind_of(column).is_ordered]
    anchors = [name for name in figures if found and all(name in row for row in found)]
    if not anchors:
        return None
    layout = _Layout(table, found, anchors[-1], lesson.sheet)
    if _share_alike(table, layout.rows(lesson.sheet), checked) < MIN_REPRODUCED:
        return None
    return layout.rows(sheet) or None


class _Layout:
    """`found` has the spans of each row's cells. The column `anchor` has a cell in every row."""

    def __init__(self, table: TableSpec, found: Sequence[dict[str, int]], anchor: str, known: Sheet) -> None:
        self._table = table
        self._known = known
        marks = np.array([row[anchor] for row in found])
        levels = known.edges(marks)[:, 2]
        self._columns = {}
        for column in table.columns:
            if rows := [index for index, row in enumerate(found) if column.name in row]:
                edges = known.edges(np.array([found[index][column.name] for index in rows]))
                below = float(np.median(edges[:, 2] - levels[rows]))
                left = float(np.median(edges[:, 0]))
                self._columns[column.name] = _Column(column.name, kind_of(column), left, edges[:, 1].max(), below)
        self._anchor = self._columns[anchor]
        self._in_every_row = [name for name in self._columns if all(name in row for row in found)]
        self._marks = known.first_word[marks]
        cell_words = [word for row in found for span in row.values() for word in known.spans.words_of(span).tolist()]
        self._heading = self._heading_words(cell_words)
        self._closing = self._closing_words(cell_words)
        self._text_ends = {name: self._text_end(column, cell_words) for name, column in self._columns.items()}

    def rows(self, sheet: Sheet) -> list[Row]:
        rows = []
        for page in range(len(sheet.spans.layouts)):
            if (start := self._start(sheet, page)) is None:
                continue
            shift, top = start
            bottom = self._end(sheet, page, shift, top)
            marks = _aligned(sheet, page, self._anchor, shift)
            levels = sheet.edges(marks)[:, 2]
            last = top
            for level in np.sort(levels[levels < bottom]).tolist():
                if level > last + SAME_ROW:
                    rows.append(self._row(sheet, page, shift, level))
                    last = level
        # A carried sum or a subtotal lacks a cell that every row has.
        return [row for row in rows if all(row[name].value is not None for name in self._in_every_row)]

    def _heading_words(self, cell_words: Sequence[int]) -> list[int]:
        """Return the words of the nearest line above the first row that has two words or more."""
        known = self._known
        page = known.spans.page_of[self._marks[0]]
        top = min(_levels(known, [word for word in cell_words if known.spans.page_of[word] == page]))
        words = [word for word in known.page_words(page).tolist() if known.letters[word]]
        words = [word for word in words if known.boxes[word, 2] > self._anchor.left - 4 * SAME_PLACE]
        above = [level for level in _levels(known, words) if level < top - SAME_ROW]
        return _line_at(known, page, max(above)) if above else []

    def _closing_words(self, cell_words: Sequence[int]) -> list[int]:
        """Return the words of the first line below the last row that has both letters and a figure in its column."""
        known = self._known
        page = known.spans.page_of[self._marks[-1]]
        bottom = max(_levels(known, [word for word in cell_words if known.spans.page_of[word] == page]))
        levels = np.sort(known.edges(_aligned(known, page, self._anchor, 0))[:, 2])
        lines = (_line_at(known, page, level) for level in levels[levels > bottom + SAME_ROW].tolist())
        return [word for line in list(filter(None, lines))[:1] for word in line if len(known.letters[word]) > 2]

    def _text_end(self, column: _Column, cell_words: Sequence[int]) -> float:
        """A longer text may run on up to the next thing that any row prints."""
        known = self._known
        lefts = [other.left - SAME_PLACE for other in self._columns.values() if other.left > column.right]
        for mark in self._marks.tolist():
            words = known.page_words(known.spans.page_of[mark])
            is_level = np.abs(_levels(known, words) - _levels(known, [mark]) - column.below) < SAME_ROW
            lefts += [left for left in known.boxes[words[is_level], 0].tolist() if left > column.right]
        return max(min(lefts, default=np.inf) - SAME_ROW, column.right)

    def _start(self, sheet: Sheet, page: int) -> tuple[float, float] | None:
        """Return how far the table has moved to the right, and the level of its heading, if the page has that."""
        known = self._known
        moves = [
            (sheet.boxes[twin, 0] - known.boxes[word, 0], float(_levels(sheet, [twin])[0]))
            for word in self._heading
            for twin in sheet.words_by_letters.get(known.letters[word], ())
            if sheet.spans.page_of[twin] == page
        ]
        if not moves:
            return None
        places = np.array(moves)
        agree = (np.abs(places[:, None] - places) < [SAME_PLACE, SAME_ROW]).all(-1)
        best = agree[agree.sum(1).argmax()]
        shift, level = np.median(places[best], 0).tolist()
        return (shift, level) if 2 * best.sum() > len(self._heading) else None

    def _end(self, sheet: Sheet, page: int, shift: float, top: float) -> float:
        known = self._known
        twins = [
            twin
            for word in self._closing
            for twin in sheet.words_by_letters.get(known.letters[word], ())
            if sheet.spans.page_of[twin] == page
            and abs(sheet.boxes[twin, 0] - known.boxes[word, 0] - shift) < SAME_PLACE
        ]
        return min((level for level in _levels(sheet, twins) if level > top + SAME_ROW), default=np.inf) - SAME_ROW

    def _row(self, sheet: Sheet, page: int, shift: float, level: float) -> Row:
        row = dict.fromkeys((column.name for column in self._table.columns), FieldValue())
        for name, column in self._columns.items():
            if column.kind.is_free_text:
                row[name] = _text_cell(sheet, page, column, shift, level, self._text_ends[name])
                continue
            spans = _aligned(sheet, page, column, shift)
            spans = spans[np.abs(sheet.edges(spans)[:, 2] - level - column.below) < SAME_ROW]
            if len(spans):
                span = int(spans[sheet.spans.count_of("isdigit")[spans].argmax()])
                row[name] = sheet.value_at(span, sheet.reader.values(column.kind).values[span])
        return row


def _levels(sheet: Sheet, words: Sequence[int] | np.ndarray) -> np.ndarray:
    return sheet.boxes[np.array(words, int), 1::2].mean(1)


def _line_at(sheet: Sheet, page: int, level: float) -> list[int]:
    words = sheet.page_words(page)
    return [word for word in words[np.abs(_levels(sheet, words) - level) < SAME_ROW].tolist() if sheet.letters[word]]


def _aligned(sheet: Sheet, page: int, column: _Column, shift: float) -> np.ndarray:
    """Return the spans of a page that are values of the column's kind, and keep its left, its right or its middle."""
    spans = sheet.spans.uncut(np.array(sorted(sheet.reader.values(column.kind).values), int))
    spans = spans[(sheet.spans.page_of[sheet.first_word[spans]] == page) & (sheet.spans.line_counts[spans] == 1)]
    misses = sheet.edges(spans)[:, :2] - shift - [column.left, column.right]
    return spans[np.minimum(np.abs(misses).min(1, initial=np.inf), np.abs(misses.mean(1))) < SAME_COLUMN]


def _text_cell(sheet: Sheet, page: int, column: _Column, shift: float, level: float, end: float) -> FieldValue:
    words = sheet.page_words(page)
    words = words[np.abs(_levels(sheet, words) - level - column.below) < SAME_ROW]
    boxes = sheet.boxes[words]
    words = words[(boxes[:, 2] - shift > column.left) & (boxes[:, 0] - shift < end)]
    in_order = words[np.argsort(sheet.boxes[words, 0])].tolist()
    if not in_order:
        return FieldValue()
    text = join_words(sheet.spans.words[word] for word in in_order)
    return FieldValue(column.kind.as_keyed(text), text, *sheet.spans.printed_box(in_order))


def _share_alike(table: TableSpec, rows: Sequence[Row], checked: Sequence[Row]) -> float:
    if len(rows) != len(checked):
        return 0.0
    alike = 0
    for column in table.columns:
        kind = kind_of(column)
        for pair in zip(rows, checked, strict=True):
            own, wanted = (row.get(column.name, FieldValue()).value for row in pair)
            alike += (own and kind.comparable(own)) == (wanted and kind.comparable(wanted))
    return alike / (len(rows) * len(table.columns))

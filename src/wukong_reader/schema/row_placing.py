"""Finding a table's rows in a document. Cells repeat, so a row is where its cells lie together."""

from collections.abc import Sequence

import numpy as np

from wukong_reader.page import FieldValue, Row
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.matching import Match, Matcher
from wukong_reader.schema.spans import Spans
from wukong_reader.settings import FieldSpec

MAX_ROW_GAP = 12  # in line heights, between a row's key cell and any other
# These only break ties: rows keep their order, and of equal numbers in a row the key is the one on the right.
ORDER_WEIGHT, RIGHT_WEIGHT = 0.001, 0.02
RowMatches = dict[str, Match]


def find_rows(matcher: Matcher, rows: Sequence[Row], columns: Sequence[FieldSpec]) -> list[RowMatches]:
    """Return the cells that were found of each row. No two rows share the place of their key cell."""
    from scipy.optimize import linear_sum_assignment  # Only labels are placed, so reading needs no SciPy.

    options = [_options(matcher, row, columns) for row in rows]
    places = sorted({word for of_row in options for word in of_row})
    gains = np.zeros((len(rows), len(places)))
    for number, of_row in enumerate(options):
        for column, word in enumerate(places):
            if word in of_row:
                drift = number / len(rows) - column / len(places)
                gains[number, column] = of_row[word][0] - ORDER_WEIGHT * drift**2
    chosen = dict(zip(*linear_sum_assignment(gains, maximize=True), strict=True))
    return [
        of_row[places[chosen[number]]][1] if number in chosen and gains[number, chosen[number]] > 0 else {}
        for number, of_row in enumerate(options)
    ]


def _options(matcher: Matcher, row: Row, columns: Sequence[FieldSpec]) -> dict[int, tuple[float, RowMatches]]:
    """Map the last word of each place of the row's key cell to how well the row fits there, and to its cells.

    The key is the last cell that is printed, and a date or a number if there is one.
    """
    spans = matcher.spans
    ranked = sorted(columns, key=lambda column: (kind_of(column).is_free_text, -columns.index(column)))
    found = {
        column.name: matcher.find(row.get(column.name, FieldValue()), kind_of(column), near_misses=True)
        for column in ranked
    }
    printed = [name for name, matches in found.items() if matches]
    options = {}
    for key in found[printed[0]] if printed else ():
        word = int(spans.words_of(key.span)[-1])
        cells, taken = {printed[0]: key}, set(spans.words_of(key.span).tolist())
        fit = _worth(key) + RIGHT_WEIGHT * spans.boxes[word, 2] / spans.layouts[spans.page_of[word]].size[0]
        for name in printed[1:]:
            free = [it for it in found[name] if taken.isdisjoint(spans.words_of(it.span).tolist())]
            fits = [(_worth(it) / (1 + gap), it) for it in free if (gap := _gap(spans, word, it.span)) < MAX_ROW_GAP]
            if fits:
                worth, cells[name] = max(fits)
                fit += worth
                taken.update(spans.words_of(cells[name].span).tolist())
        # A number that only resembles the label is believed where the rest of its row agrees.
        if key.similarity == 1 or len(cells) > 1 or len(row) == 1:
            options[word] = fit, cells
    return options


def _worth(match: Match) -> float:
    return match.similarity**4


def _gap(spans: Spans, word: int, span: int) -> float:
    """Return how far above or below a word's middle the span lies, in that word's heights."""
    words = spans.words_of(span)
    if spans.page_of[words[0]] != spans.page_of[word]:
        return np.inf
    _, top, _, bottom = spans.boxes[word]
    middle = (top + bottom) / 2
    return max(spans.boxes[words, 1].min() - middle, middle - spans.boxes[words, 3].max(), 0) / max(bottom - top, 1e-6)

"""Tables. Each row is marked by its cell in the anchor column, and its other cells are chosen around that one."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wukong_reader.extraction.candidates import SAME_ROW, Candidates
from wukong_reader.extraction.hashing import bucket, feature

# A cell may lie this many word heights above or below its anchor. Free text may wrap, so it reaches further.
FIGURE_REACH = 4
TEXT_REACH = 14
_OFFSETS = (-14, -9, -6, -4, -2.6, -1.4, -SAME_ROW, -0.3, 0.3, SAME_ROW, 1.4, 2.6, 4, 6, 9)
FEATURES = 11
MEASURES = (
    "top_offset",
    "bottom_offset",
    "gap_to_anchor",
    "reach_to_anchor",
    "anchors_covered",
    "anchors_crossed",
    "lines_after_earlier_row",
    "lines_before_later_row",
    "lines_up",
    "lines_down",
    "lines_beside",
    "lines_over_table",
    "lines_under_table",
)


@dataclass(frozen=True)
class Nearby:
    """The C candidates for one cell of one row, as members of the column's set.

    `measures` [C, MEASURES] place them relative to the anchors.
    `features` [C + 1, FEATURES] hash those, and end with "none".
    """

    members: np.ndarray
    measures: np.ndarray
    features: np.ndarray


def distinct(candidates: Candidates, spans: np.ndarray, scores: np.ndarray) -> list[int]:
    """Return the indices of the spans that share no word with a better one, in reading order."""
    taken: set[int] = set()
    kept = []
    for index in np.argsort(-scores, kind="stable").tolist():
        words = candidates.spans.words_of(spans[index]).tolist()
        if taken.isdisjoint(words):
            taken.update(words)
            kept.append(index)
    words = candidates.last_word[spans[kept]]
    return [kept[index] for index in np.lexsort((candidates.spans.boxes[words, 1], candidates.spans.page_of[words]))]


def nearby_cells(candidates: Candidates, slot: int, anchors: np.ndarray) -> list[Nearby]:
    """Return the candidates of a column for each of the rows whose anchors [R] are these spans."""
    spans = candidates.spans
    of_column = candidates.sets[slot].spans
    reach = TEXT_REACH if candidates.slots.all[slot].kind.is_free_text else FIGURE_REACH
    middle = candidates.levels
    words = candidates.last_word[anchors]
    members = {}
    measures = {}
    other_rows = {}
    for page in np.unique(spans.page_of[words]).tolist():
        # Spans are in the order of their pages, so a long document costs no more for each page than a short one.
        on_page = np.arange(*np.searchsorted(of_column, spans.span_starts[page : page + 2]))
        first = candidates.first_word[of_column[on_page]]
        last = candidates.last_word[of_column[on_page]]
        is_as_read = spans.order[spans.first[of_column[on_page]]] == 0
        worded = slice(*np.searchsorted(spans.worded_lines, spans.page_starts[page : page + 2]))
        lines = np.sort(middle[spans.worded_lines[worded]])
        rows = np.flatnonzero(spans.page_of[words] == page)
        for row in rows.tolist():
            level = middle[words[row]]
            anchor_words = spans.words_of(anchors[row])
            near = (middle[first] < level + reach / 2) & (middle[last] > level - reach)
            near &= ~((first <= anchor_words[-1]) & (last >= anchor_words[0]) & is_as_read)
            others = np.sort(middle[words[rows[rows != row]]])
            members[row] = on_page[near]
            measures[row] = _measures(candidates, first[near], last[near], words[row], middle, others, lines)
            other_rows[row] = min(len(others), 2)
    if not members:
        return []
    # One call hashes all rows, since a row alone is too small for NumPy to be quick.
    order = range(len(anchors))
    sizes = [len(members[row]) for row in order]
    hashed = _features(
        np.concatenate([measures[row] for row in order]), np.repeat([other_rows[row] for row in order], sizes)
    )
    return [
        Nearby(members[row], measures[row].astype(np.float32), np.vstack([features, _none_features(other_rows[row])]))
        for row, features in zip(order, np.split(hashed, np.cumsum(sizes)[:-1]), strict=True)
    ]


def _measures(
    candidates: Candidates,
    first: np.ndarray,
    last: np.ndarray,
    anchor: int,
    middle: np.ndarray,
    others: np.ndarray,
    lines: np.ndarray,
) -> np.ndarray:
    """`others` are the levels of the page's other anchors, and `lines` those of its lines of words, both sorted."""
    boxes = candidates.spans.boxes
    width = candidates.page_sizes[anchor, 0]
    top = middle[first]
    bottom = middle[last]
    level = middle[anchor]
    earlier = others[others < level].max(initial=-np.inf)
    later = others[others >= level].min(initial=np.inf)

    def between(levels: np.ndarray, low: np.ndarray | float, high: np.ndarray | float) -> np.ndarray:
        return levels.searchsorted(high) - levels.searchsorted(low)

    highest = others.min(initial=level)
    lowest = others.max(initial=level)
    columns = (
        top - level,
        bottom - level,
        (boxes[anchor, 0] - boxes[last, 2]) / width,
        (boxes[anchor, 2] - boxes[first, 0]) / width,
        between(others, top - SAME_ROW, bottom + SAME_ROW),
        between(others, np.minimum(bottom + SAME_ROW, level), np.maximum(top - SAME_ROW, level)),
        between(lines, earlier + SAME_ROW, top - SAME_ROW) if earlier > -np.inf else -9,
        between(lines, bottom + SAME_ROW, later - SAME_ROW) if later < np.inf else -9,
        between(lines, top - SAME_ROW, level - SAME_ROW),
        between(lines, level + SAME_ROW, bottom + SAME_ROW),
        between(lines, level - SAME_ROW, level + SAME_ROW),
        between(lines, highest - 2.6, highest - SAME_ROW),
        between(lines, lowest + SAME_ROW, lowest + 2.6),
    )
    measures = np.empty((len(top), len(MEASURES)))
    for index, column in enumerate(columns):
        measures[:, index] = column
    return measures


def _features(measures: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`rows` [C] counts the other rows on each candidate's page, up to two."""
    top, bottom = bucket(measures[:, :2], _OFFSETS).T
    gap, span = (measures[:, 2:4] * 12).astype(int).T
    counts = measures[:, 4:].clip(-9, 3).astype(int)
    covered, crossed, after_earlier, before_later, up, down, beside, over, under = counts.T
    features = [
        feature("top", top, rows),
        feature("bottom", bottom, rows),
        feature("top and bottom", top, bottom),
        feature("gap", gap),
        feature("reach", span),
        feature("other rows", covered, crossed),
        feature("after the earlier row", after_earlier, up.clip(-1, 1)),
        feature("before the later row", before_later, down.clip(-1, 1)),
        feature("fills the gap", after_earlier.clip(max=1), before_later.clip(max=1), up.clip(-1, 1), down.clip(-1, 1)),
        feature("lines", up, down, beside.clip(max=1)),
        feature("hangs", up.clip(-1, 1), down.clip(-1, 1), over.clip(max=1), under.clip(max=1)),
    ]
    return np.stack(features, 1)


@cache
def _none_features(other_rows: int) -> np.ndarray:
    parts = [other_rows, *[0] * (FEATURES - 1)]
    return np.concatenate([feature(f"none {index}", np.array([part])) for index, part in enumerate(parts)])

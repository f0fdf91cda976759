"""Line items. Each row is marked by its cell in the anchor column, and its other cells are chosen around that one."""

from dataclasses import dataclass

import numpy as np

from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.hashing import bucket, feature

TEXT_REACH = 14  # how far a cell of text may lie above or below its anchor, in word heights
OTHER_REACH = 4
SAME_ROW = 0.7  # in word heights
_OFFSETS = (-14, -9, -6, -4, -2.6, -1.4, -SAME_ROW, -0.3, 0.3, SAME_ROW, 1.4, 2.6, 4, 6, 9)
MEASURES = 13


@dataclass(frozen=True)
class Nearby:
    """The C candidates for one cell of one row, as indices into the column's pool.

    `measures` [C, MEASURES] place them relative to the anchors. `features` [C + 1, F] hash those, and end with "none".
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
    return [kept[it] for it in np.lexsort((candidates.spans.boxes[words, 1], candidates.spans.page_of[words]))]


def nearby_cells(candidates: Candidates, slot: int, anchors: np.ndarray) -> list[Nearby]:
    """Return the candidates of a column for each of the rows whose anchors [R] are these spans."""
    spans, pool = candidates.spans, candidates.pools[slot]
    reach = TEXT_REACH if candidates.slots.all[slot].kind.is_free_text else OTHER_REACH
    middle = spans.boxes[:, 1::2].mean(1) / candidates.heights  # [W], in word heights
    words = candidates.last_word[anchors]
    found = {}
    for page in np.unique(spans.page_of[words]).tolist():
        # Spans are in the order of their pages, so a long document costs no more for each page than a short one.
        on_page = np.arange(*np.searchsorted(pool.spans, spans.span_starts[page : page + 2]))
        rows = np.flatnonzero(spans.page_of[words] == page)
        first, last = (ends[pool.spans[on_page]] for ends in (candidates.first_word, candidates.last_word))
        lines = np.sort(
            middle[spans.worded_lines[slice(*np.searchsorted(spans.worded_lines, spans.page_starts[page : page + 2]))]]
        )
        for row in rows.tolist():
            level, own = middle[words[row]], spans.words_of(anchors[row])
            near = (middle[first] < level + reach / 2) & (middle[last] > level - reach)
            near &= ~((first <= own[-1]) & (last >= own[0]) & (spans.order[spans.first[pool.spans[on_page]]] == 0))
            others = np.sort(middle[words[rows[rows != row]]])
            measures = _measures(candidates, first[near], last[near], words[row], middle, others, lines)
            found[row] = Nearby(on_page[near], measures.astype(np.float32), _features(measures, len(others)))
    return [found[row] for row in range(len(anchors))]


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
    boxes, width = candidates.spans.boxes, candidates.page_sizes[anchor, 0]
    top, bottom, level = middle[first], middle[last], middle[anchor]
    earlier, later = others[others < level].max(initial=-np.inf), others[others >= level].min(initial=np.inf)

    def between(levels: np.ndarray, low: np.ndarray | float, high: np.ndarray | float) -> np.ndarray:
        return np.broadcast_to(np.searchsorted(levels, high) - np.searchsorted(levels, low), top.shape)

    return np.stack(
        [
            top - level,
            bottom - level,
            (boxes[anchor, 0] - boxes[last, 2]) / width,
            (boxes[anchor, 2] - boxes[first, 0]) / width,
            between(others, top - SAME_ROW, bottom + SAME_ROW),
            between(others, np.minimum(bottom + SAME_ROW, level), np.maximum(top - SAME_ROW, level)),
            between(lines, earlier + SAME_ROW, top - SAME_ROW) if earlier > -np.inf else np.full(len(top), -9),
            between(lines, bottom + SAME_ROW, later - SAME_ROW) if later < np.inf else np.full(len(top), -9),
            between(lines, top - SAME_ROW, level - SAME_ROW),
            between(lines, level + SAME_ROW, bottom + SAME_ROW),
            between(lines, level - SAME_ROW, level + SAME_ROW),
            between(lines, others.min(initial=level) - 2.6, others.min(initial=level) - SAME_ROW),
            between(lines, others.max(initial=level) + SAME_ROW, others.max(initial=level) + 2.6),
        ],
        1,
    )


def _features(measures: np.ndarray, other_rows: int) -> np.ndarray:
    top, bottom = bucket(measures[:, :2], _OFFSETS).T
    gap, span = (measures[:, 2:4] * 12).astype(int).T
    covered, crossed, after_earlier, before_later, up, down, beside, over, under = (
        measures[:, 4:].clip(-9, 3).astype(int).T
    )
    rows = np.full(len(top), min(other_rows, 2))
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
    none = [feature(f"none {index}", np.array([min(other_rows, 2) * (index == 0)])) for index in range(len(features))]
    return np.vstack([np.stack(features, 1), np.concatenate(none)])

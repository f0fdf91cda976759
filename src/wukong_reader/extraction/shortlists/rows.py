"""The short lists of a table: whether a place marks a row, and which candidates may fill each of its cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.arithmetic import ColumnFacts, Numbers, RowFacts, cents
from wukong_reader.extraction.boosting import SCORE, FeatureTable
from wukong_reader.extraction.candidates import SAME_ROW, Candidates
from wukong_reader.extraction.evidence.base import Features
from wukong_reader.extraction.rows import MEASURES, Nearby, nearby_cells
from wukong_reader.extraction.scored import Scored, Views
from wukong_reader.extraction.shortlists.choices import row_choice_list
from wukong_reader.extraction.shortlists.shortlist import (
    Option,
    Shortlist,
    as_features,
    best_members,
    described,
    numbers_of,
    options_of,
    prefixed,
    shared_names,
    with_none,
)
from wukong_reader.extraction.slots import TableSlots
from wukong_reader.extraction.wrapping import Wrapping
from wukong_reader.metrics.probabilities import sigmoid

CELLS = 5
NEAR_ROWS = 4  # above and below
ALIGNED = 3  # in word heights
FAR = 99


class RowLists:
    """`anchors` has a list of one option for each place that may mark a row of the table, in reading order."""

    def __init__(self, scored: Scored, table: TableSlots) -> None:
        self._scored = scored
        self._table = table
        self._known = numbers_of(scored, table.anchor)
        self.anchors = _anchor_lists(scored, table.anchor, self._known)

    def cells(self, anchors: Sequence[int]) -> list[list[Shortlist]]:
        """Return each row's lists, one for each other column, given the members of the anchor's set that mark rows."""
        found = self._scored.candidates.sets[self._table.anchor]
        spans = found.spans[list(anchors)]
        numbers = found.number[list(anchors)]
        columns = [_cell_lists(self._scored, slot, spans, numbers, self._known) for slot in self._table.cells]
        return [[column[row] for column in columns] for row in range(len(anchors))]


def _anchor_lists(scored: Scored, slot: int, known: Numbers) -> list[Shortlist]:
    members, joint, _ = scored.likely_rows[slot]
    if not len(members):
        return []
    found = scored.candidates.sets[slot]
    words = scored.candidates.last_word[found.spans[members]]
    numbers = found.number[members]
    liked = sigmoid(joint)
    features: Features = {f"{SCORE}joint": joint, f"{SCORE}below_best": joint - joint.max()}
    for source, scores in scored.scores.items():
        features[f"{SCORE}{source}.row"] = scores.logits[slot][members]
        features |= prefixed(source, scores.row_features(slot, members))
    features["slot"] = np.full(len(members), slot)
    features["rank"] = np.argsort(np.argsort(-joint))
    features["other_rows"] = liked.sum() - liked
    features |= _among_rows(scored.candidates, words, numbers, liked)
    features |= _among_fields(scored, slot, words, numbers)
    features |= as_features(ColumnFacts._fields, list(map(known.column_facts, words.tolist(), numbers.tolist())))
    features |= as_features(RowFacts._fields, list(map(known.row_facts, words.tolist(), numbers.tolist())))
    options = options_of(scored, slot, members)
    features |= described(scored, slot, members)
    names = shared_names(tuple(features))
    values = np.array(np.broadcast_arrays(*features.values()), np.float32).T
    return [
        Shortlist(slot, [option], FeatureTable(names, row[None])) for option, row in zip(options, values, strict=True)
    ]


class _AmongRows(NamedTuple):
    """How many of the page's other likely anchors there are in each relation, and the nearest in the same column."""

    rows_above: float
    rows_below: float
    rows_beside: float
    rows_unaligned: float
    rows_equal: float
    row_just_above: float
    row_just_below: float
    gap_above: float
    gap_below: float


def _among_rows(candidates: Candidates, words: np.ndarray, numbers: np.ndarray, liked: np.ndarray) -> Features:
    pages = candidates.spans.page_of[words]
    boxes = candidates.spans.boxes[words] / candidates.heights[words, None]
    rows = []
    for index, page in enumerate(pages.tolist()):
        others = np.arange(*np.searchsorted(pages, [page, page + 1]))
        others = others[others != index]
        weights = liked[others]
        down = boxes[others, 1] - boxes[index, 1]
        is_aligned = np.abs(boxes[others, 2] - boxes[index, 2]) < ALIGNED
        is_above = is_aligned & (down < 0)
        is_below = is_aligned & (down > 0)
        rows.append(
            _AmongRows(
                weights @ is_above,
                weights @ is_below,
                weights @ (np.abs(down) < SAME_ROW),
                weights @ ~is_aligned,
                weights @ (numbers[others] == numbers[index]),
                weights[is_above][-1:].sum(),
                weights[is_below][:1].sum(),
                down[is_above].max(initial=-FAR),
                down[is_below].min(initial=FAR),
            )
        )
    return as_features(_AmongRows._fields, rows)


def _among_fields(scored: Scored, slot: int, words: np.ndarray, numbers: np.ndarray) -> Features:
    """Describe how the anchors relate to the fields of their kind, one of which may be the table's total."""
    spans = scored.candidates.spans
    fields = scored.slots.fields_like(slot)
    totals = cents(scored.likeliest_numbers[fields])
    is_field = scored.field_ends[fields].max(0, initial=0)
    likely = scored.likely_rows[slot]
    rest = likely.total - numbers * (likely.logits > 0)
    around = []
    for word in words.tolist():
        page = slice(*spans.page_starts[spans.page_of[word] :][:2])
        down = (spans.boxes[page, 1] - spans.boxes[word, 1]) / scored.candidates.heights[word]
        around.append([is_field[page] @ (down < -SAME_ROW), is_field[page] @ (down > SAME_ROW)])
    return as_features(("fields_above", "fields_below"), around) | {
        "is_field": is_field[words],
        "is_total": (cents(numbers)[:, None] == totals).any(1),
        "adds_up_with": (cents(rest + numbers)[:, None] == totals).any(1),
        "adds_up_without": (cents(rest)[:, None] == totals).any(1),
    }


def _cell_lists(
    scored: Scored, slot: int, anchors: np.ndarray, products: np.ndarray, known: Numbers
) -> list[Shortlist]:
    """Return a column's list for each row. `anchors` [R] are spans, and `products` their numbers."""
    candidates = scored.candidates
    found = candidates.sets[slot]
    rows = nearby_cells(candidates, slot, anchors)
    if scored.slots.all[slot].kind.is_chosen:
        words = candidates.last_word[anchors].tolist()
        return [row_choice_list(scored, slot, nearby, word) for nearby, word in zip(rows, words, strict=True)]
    views = [scored.cell_views(slot, nearby) for nearby in rows]
    # The rows of a table agree on whether they fill a column, and on where its edges are.
    filled = np.array([1 - of_row.joint[-1] for of_row in views])
    picks = np.zeros(len(rows), int)
    for row, nearby in enumerate(rows):
        if len(nearby.members):
            picks[row] = found.spans[nearby.members[views[row].joint[:-1].argmax()]]
    lists = []
    for row, nearby in enumerate(rows):
        chosen, pooled = _best_cells(found.key, nearby, views[row])
        members = nearby.members[chosen]
        word = int(candidates.last_word[anchors[row]])
        others = [other for other in range(len(rows))[max(row - NEAR_ROWS, 0) : row + NEAR_ROWS + 1] if other != row]
        options = options_of(scored, slot, members)
        if scored.slots.all[slot].wrapping != Wrapping.LEFT_OUT:
            options = [_with_further_lines(candidates, slot, option, word) for option in options]
        own = described(scored, slot, members)
        own |= as_features(MEASURES, nearby.measures[chosen])
        own["completes_product"] = known.completes(word, found.number[members], products[row])
        own["equals_anchor"] = found.number[members] == products[row]
        own |= _agreement(candidates, found.spans[members], picks[others], filled[others])
        facts: Features = {"rows": len(rows), "others_filled": filled[others].mean() if others else -1}
        facts |= known.row_facts(word, products[row])._asdict()
        lists.append(with_none(scored, slot, options, pooled, facts, own))
    return lists


def _with_further_lines(candidates: Candidates, slot: int, option: Option, anchor: int) -> Option:
    span = candidates.sets[slot].spans[option.member]
    return option._replace(longer=candidates.whole_texts.with_further_lines(span, anchor))


def _best_cells(keys: np.ndarray, nearby: Nearby, views: Views) -> tuple[np.ndarray, Views]:
    """Return where in `nearby` the best values are, and the probabilities of all the spans that spell each."""
    best = best_members(views.joint[:-1])
    _, first, value_of = np.unique(keys[nearby.members[best]], return_index=True, return_inverse=True)
    order = np.argsort(-np.bincount(value_of, views.joint[best], len(first)), kind="stable")[:CELLS]

    def pooled(probabilities: np.ndarray) -> np.ndarray:
        return np.append(np.bincount(value_of, probabilities[best], len(first))[order], probabilities[-1])

    by_source = {name: pooled(probabilities) for name, probabilities in views.by_source.items()}
    return best[first[order]], Views(pooled(views.joint), by_source)


def _agreement(candidates: Candidates, spans: np.ndarray, picks: np.ndarray, weights: np.ndarray) -> Features:
    """Return the weight of the other rows' picks that share each span's left edge, its right edge and its words."""
    if not len(picks):
        return {"left_agrees": -1, "right_agrees": -1, "shares_words": -1}
    first = candidates.first_word[spans, None]
    last = candidates.last_word[spans, None]
    their_first = candidates.first_word[picks]
    their_last = candidates.last_word[picks]
    boxes = candidates.spans.boxes
    heights = candidates.heights[first]
    return {
        "left_agrees": (np.abs(boxes[first, 0] - boxes[their_first, 0]) < heights) @ weights / len(picks),
        "right_agrees": (np.abs(boxes[last, 2] - boxes[their_last, 2]) < heights) @ weights / len(picks),
        "shares_words": ((first <= their_last) & (last >= their_first)) @ weights,
    }

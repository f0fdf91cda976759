"""The short lists of line items: whether a place marks a row, and which candidates may fill each of its cells."""

import numpy as np

from wukong_reader.metrics.probabilities import log_softmax, sigmoid
from wukong_reader.networks.tasks.fields.arithmetic import Numbers, cents
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.encoder_targets import INSIDE
from wukong_reader.networks.tasks.fields.rows import SAME_ROW, Nearby, nearby_cells
from wukong_reader.networks.tasks.fields.scored import ENCODER_SHARE, NONE, Scored
from wukong_reader.networks.tasks.fields.shortlist import CONSIDERED, Shortlist, with_none, written

CELLS = 5
NEAR_ROWS = 4  # above and below
ALIGNED, FAR = 3, 99  # in word heights


def anchor_lists(scored: Scored, slot: int, known: Numbers) -> list[Shortlist]:
    """Return a list of one member for each place that may mark a row, in reading order."""
    candidates, pool, spans = scored.candidates, scored.candidates.pools[slot], scored.candidates.spans
    members, total = scored.likely_rows
    if not len(members):
        return []
    words, numbers, joint = (
        candidates.last_word[pool.spans[members]],
        pool.number[members],
        scored.anchor_logits[members],
    )
    liked, pages, boxes = sigmoid(joint), spans.page_of[words], spans.boxes[words] / candidates.heights[words, None]
    fields = scored.slots.fields_like(slot)
    totals, claimed = (
        cents(np.array([scored.likeliest_number(it) for it in fields])),
        scored.claims[fields].max(0, initial=0),
    )
    in_cells = sigmoid(scored.logits[:-1, scored.slots.cells, INSIDE]).max(1, initial=0)
    context = []
    for index, (word, number, page) in enumerate(zip(words.tolist(), numbers.tolist(), pages.tolist(), strict=True)):
        rows, on_page = np.arange(*np.searchsorted(pages, [page, page + 1])), slice(*spans.page_starts[page : page + 2])
        rows = rows[rows != index]
        down, aligned = boxes[rows, 1] - boxes[index, 1], np.abs(boxes[rows, 2] - boxes[index, 2]) < ALIGNED
        above, below = aligned & (down < 0), aligned & (down > 0)
        level = (spans.boxes[on_page, 1] - spans.boxes[word, 1]) / candidates.heights[word]
        rest = total - number * (joint[index] > 0)
        context.append(
            [
                *(
                    liked[rows][it].sum()
                    for it in (above, below, np.abs(down) < SAME_ROW, ~aligned, numbers[rows] == number)
                ),
                liked[rows][above][-1:].sum(),
                liked[rows][below][:1].sum(),
                down[above].max(initial=-FAR),
                down[below].min(initial=FAR),
                claimed[word],
                claimed[on_page][level < -SAME_ROW].sum(),
                claimed[on_page][level > SAME_ROW].sum(),
                in_cells[on_page][np.abs(level) < SAME_ROW].max(initial=0),
                *(cents(it) in totals for it in (number, rest + number, rest)),
                *known.column_sums(word, number),
                *known.row_facts(word, number),
            ]
        )
    scores = [
        joint,
        scored.linear[slot][members],
        scored.ends(slot, pool.spans[members]),
        scored.logits[words, slot, INSIDE],
    ]
    ranks = [joint - joint.max(), np.argsort(np.argsort(-joint)), liked.sum() - liked]
    features = np.column_stack([*scores, *ranks, context, written(scored, slot, members)]).astype(np.float32)
    return [Shortlist(slot, members[it : it + 1], features[it : it + 1]) for it in range(len(members))]


def cell_lists(scored: Scored, slot: int, anchors: list[int], known: Numbers) -> list[Shortlist]:
    """Return a column's list for each row. `anchors` are members of the anchor's pool, whose numbers are `known`."""
    assert scored.slots.anchor is not None
    candidates = scored.candidates
    pool, of_anchor = candidates.pools[slot], candidates.pools[scored.slots.anchor]
    rows = nearby_cells(candidates, slot, of_anchor.spans[anchors])
    views = [_views(scored, slot, nearby) for nearby in rows]
    # The rows of a table agree on whether they fill a column, and on where its edges are.
    filled = np.array([1 - view[0, NONE] for view in views])
    picks = np.array(
        [
            pool.spans[it.members[view[0, :-1].argmax()]] if len(it.members) else 0
            for it, view in zip(rows, views, strict=True)
        ]
    )
    lists = []
    for row, (nearby, view, anchor) in enumerate(zip(rows, views, anchors, strict=True)):
        best = np.argsort(-view[0, :-1], kind="stable")[:CONSIDERED]
        _, once, value_of = np.unique(pool.key[nearby.members[best]], return_index=True, return_inverse=True)
        pooled = np.array([np.bincount(value_of, it[best], len(once)) for it in view])
        order = np.argsort(-pooled[0], kind="stable")[:CELLS]
        chosen = best[once[order]]
        members, word, product = (
            nearby.members[chosen],
            candidates.last_word[of_anchor.spans[anchor]],
            of_anchor.number[anchor],
        )
        others = [it for it in range(max(row - NEAR_ROWS, 0), min(row + NEAR_ROWS + 1, len(rows))) if it != row]
        about = [
            nearby.measures[chosen],
            known.completes(word, pool.number[members], product),
            pool.number[members] == product,
            _agreement(candidates, pool.spans[members], picks[others], filled[others]),
        ]
        facts = [len(rows), filled[others].mean() if others else -1, *known.row_facts(word, product)]
        lists.append(with_none(scored, slot, members, np.column_stack([pooled[:, order], view[:, NONE]]), facts, about))
    return lists


def _views(scored: Scored, slot: int, nearby: Nearby) -> np.ndarray:
    """Return the probabilities [3, C + 1] of a row's candidates: joint, by the linear model and by the encoder."""
    spans = scored.candidates.pools[slot].spans[nearby.members]
    linear = scored.model.cell_scores(slot, scored.linear[slot], nearby)
    tagged = np.append(scored.ends(slot, spans).mean(1) + scored.inside(slot, spans) / 4, 0)
    # The encoder does not know which row is asked for, so the linear model's weights for nearness tell it.
    nearness = scored.model.spans[slot][nearby.features[:-1]].sum(1)
    encoder = tagged + np.append(nearness - nearness.max(initial=-np.inf), 0)
    return np.exp(log_softmax(np.stack([linear + ENCODER_SHARE * tagged, linear, encoder])))


def _agreement(candidates: Candidates, spans: np.ndarray, picks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weight of the other rows' picks that share each span's left edge, its right edge and its words."""
    if not len(picks):
        return np.full((len(spans), 3), -1)
    first, last = candidates.first_word[spans, None], candidates.last_word[spans, None]
    their_first, their_last = candidates.first_word[picks], candidates.last_word[picks]
    boxes, heights = candidates.spans.boxes, candidates.heights[first]
    left = np.abs(boxes[first, 0] - boxes[their_first, 0]) < heights
    right = np.abs(boxes[last, 2] - boxes[their_last, 2]) < heights
    shared = (first <= their_last) & (last >= their_first)
    return np.column_stack([left @ weights / len(picks), right @ weights / len(picks), shared @ weights])

"""The few best candidates for each choice, described for the trees that make it.

The first `boosting.LINEAR` columns of every description are scores. Stored trees depend on the order of the columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit, log_softmax, logit

from wukong_reader.tasks.fields.arithmetic import Numbers, cents
from wukong_reader.tasks.fields.rows import SAME_ROW, Nearby, distinct, nearby_cells
from wukong_reader.tasks.fields.scored import ENCODER_SHARE, FLOOR, NONE, Scored

VALUES, CELLS = 6, 5  # besides "none"
CONSIDERED = 60  # The best places of a field are grouped into values.
MIN_ANCHOR = 0.01
MAX_RELATED = 3  # A value is compared with that of this many other fields of its type.
TYPES = ("text", "date", "amount", "number")


@dataclass(frozen=True)
class Shortlist:
    """`members` [C] index the slot's pool, or are `NONE`. `features` is [C, F]."""

    slot: int
    members: np.ndarray
    features: np.ndarray


class Shortlists:
    def __init__(self, scored: Scored) -> None:
        self.scored, self.candidates, self.slots = scored, scored.candidates, scored.slots
        self.numbers = cache(lambda slot: Numbers(scored, slot))
        self.cells = cache(self._of_column)
        self.fields = [self._of_field(slot) for slot in self.slots.fields]

    def _of_field(self, slot: int) -> Shortlist:
        """List values, not places. Each is shown by its best place, in the spelling that has the most probability."""
        pool, views = self.candidates.pools[slot], self.scored.field_views[slot]
        best = np.argsort(-views[2, :-1], kind="stable")[:CONSIDERED]
        keys, totals = _grouped(pool.key[best], np.exp(views[2, best]))
        members, pooled, places = [], [], []
        for key in keys[np.argsort(-totals, kind="stable")[:VALUES]]:
            own, everywhere = best[pool.key[best] == key], np.flatnonzero(pool.key == key)
            texts = np.array([self.candidates.spans.text_of(span) for span in pool.spans[own]])
            spellings, shares = _grouped(texts, np.exp(views[2, own]))
            members.append(own[texts == spellings[shares.argmax()]][0])
            # The encoder scores words, so the ways to cut one word count once.
            words, once = np.unique(self.candidates.last_word[pool.spans[everywhere]], return_index=True)
            sums = np.exp(views[:, everywhere]).sum(1)
            pooled.append([sums[0], np.exp(views[1, everywhere[once]]).sum(), sums[2]])
            places.append(
                [
                    len(words),
                    len(np.unique(self.candidates.spans.page_of[words])),
                    shares.max() / (shares.sum() + 1e-30),
                ]
            )
        listed = np.array([*members, NONE])
        linear, encoder, joint = np.array([*pooled, np.exp(views[:, NONE])]).T
        spans = pool.spans[listed[:-1]]
        about = [
            np.reshape(places, (-1, 3)),
            self._written(slot, listed[:-1]),
            self.scored.ends(slot, spans),
            self.scored.inside(slot, spans) / self.candidates.spans.word_counts[spans],
            self.scored.linear[slot][listed[:-1]],
            self._among_values(slot, listed[:-1]),
        ]
        scores = [_logit(joint), _log(linear), _log(encoder), _logit(linear), _logit(encoder), listed == NONE]
        rivals = [
            np.argsort(np.argsort(-joint)),
            _log(joint) - _log(np.sort(joint)[-2:].mean()),
            np.full(len(joint), _log(joint[-1])),
        ]
        return self._list(slot, listed, [*scores, *rivals, views[2, listed].clip(FLOOR)], about)

    def _among_values(self, slot: int, members: np.ndarray) -> np.ndarray:
        """Describe how a field's values relate to the document's other numbers, to its other fields and to its rows."""
        scored, pool = self.scored, self.candidates.pools[slot]
        words, numbers = self.candidates.last_word[pool.spans[members]], pool.number[members]
        alike = [it for it in self.slots.fields if it != slot and self.slots.all[it].type == self.slots.all[slot].type]
        differences = np.zeros((len(members), MAX_RELATED))
        for column, other in enumerate(sorted(alike, key=lambda it: abs(it - slot))[:MAX_RELATED]):
            rival = np.append(self.candidates.pools[other].number, np.nan)[scored.field_views[other][2].argmax()]
            differences[:, column] = np.nan_to_num(np.arcsinh(numbers - rival), nan=-99)
        of_slot = self.numbers(slot)
        sums = [
            [*of_slot.column_sums(word, number), *of_slot.pair_sums(number)]
            for word, number in zip(words, numbers, strict=True)
        ]
        larger = len(of_slot.known) - np.searchsorted(of_slot.known, cents(numbers), "right")
        taken = np.delete(scored.claims[:-1, words], slot, 0).max(0, initial=0)
        of_rows = np.nan_to_num(np.arcsinh(numbers / max(abs(self._likely_rows[1]), 0.01)), nan=-99)
        return np.column_stack(
            [differences, np.reshape(sums, (len(members), 7)), larger, taken, scored.claims[-1, words], of_rows]
        )

    @cached_property
    def _likely_rows(self) -> tuple[np.ndarray, float]:
        """The members of the anchor's pool that may mark a row, and the sum of those that probably do."""
        if self.slots.anchor is None:
            return np.zeros(0, int), 0
        pool, logits = self.candidates.pools[self.slots.anchor], self.scored.anchor_logits
        members = np.flatnonzero(expit(logits) > MIN_ANCHOR)
        members = members[distinct(self.candidates, pool.spans[members], logits[members])]
        return members, float(np.nansum(pool.number[members[logits[members] > 0]]))

    @cached_property
    def anchors(self) -> list[Shortlist]:
        """A list of one member for each place that may mark a row, in reading order."""
        scored, slot, spans = self.scored, self.slots.anchor, self.candidates.spans
        members, total = self._likely_rows
        if slot is None or not len(members):
            return []
        pool = self.candidates.pools[slot]
        words, numbers = self.candidates.last_word[pool.spans[members]], pool.number[members]
        joint, ends = scored.anchor_logits[members], scored.ends(slot, pool.spans[members])
        liked, of_slot = expit(joint), self.numbers(slot)
        boxes = spans.boxes[words] / self.candidates.heights[words, None]
        fields = [it for it in self.slots.fields if self.slots.all[it].type == self.slots.all[slot].type]
        totals = [
            np.append(self.candidates.pools[it].number, np.nan)[scored.field_views[it][2].argmax()] for it in fields
        ]
        claimed = scored.claims[fields].max(0, initial=0)
        in_cells = expit(scored.logits[:-1, self.slots.cells, 2]).max(1, initial=0)
        context = []
        for index, (word, number) in enumerate(zip(words.tolist(), numbers.tolist(), strict=True)):
            page = spans.page_of[word]
            rows = np.arange(*np.searchsorted(spans.page_of[words], [page, page + 1]))
            rows, on_page = rows[rows != index], slice(*spans.page_starts[page : page + 2])
            down, aligned = boxes[rows, 1] - boxes[index, 1], np.abs(boxes[rows, 2] - boxes[index, 2]) < 3
            level = (spans.boxes[on_page, 1] - spans.boxes[word, 1]) / self.candidates.heights[word]
            near = [
                aligned & (down < 0),
                aligned & (down > 0),
                np.abs(down) < SAME_ROW,
                ~aligned,
                numbers[rows] == number,
            ]
            previous, following = (liked[rows][side][place:][:1].sum() for side, place in ((near[0], -1), (near[1], 0)))
            rest = total - number * (joint[index] > 0)
            context.append(
                [
                    *(liked[rows][it].sum() for it in near),
                    previous,
                    following,
                    -down[near[0]].max(initial=-99),
                    down[near[1]].min(initial=99),
                    claimed[word],
                    claimed[on_page][level < -SAME_ROW].sum(),
                    claimed[on_page][level > SAME_ROW].sum(),
                    in_cells[on_page][np.abs(level) < SAME_ROW].max(initial=0),
                    *(np.isin(cents(it), cents(np.array(totals))) for it in (number, rest + number, rest)),
                    *of_slot.column_sums(word, number),
                    *of_slot.row_facts(word, number),
                ]
            )
        scores = [joint, scored.linear[slot][members], *ends.T, scored.logits[words, slot, 2], np.zeros(len(joint))]
        ranks = [np.argsort(np.argsort(-joint)), joint - joint.max(), liked.sum() - liked]
        features = np.column_stack([*scores, *ranks, context, self._written(slot, members)]).astype(np.float32)
        return [Shortlist(slot, members[it : it + 1], features[it : it + 1]) for it in range(len(members))]

    def _of_column(self, slot: int, anchors: tuple[int, ...]) -> list[Shortlist]:
        """Return a column's list for each row. `anchors` [R] are members of the anchor's pool."""
        assert self.slots.anchor is not None
        scored, pool, of_anchor = self.scored, self.candidates.pools[slot], self.candidates.pools[self.slots.anchor]
        rows = nearby_cells(self.candidates, slot, of_anchor.spans[list(anchors)])
        views = [self._cell_views(slot, nearby) for nearby in rows]
        # The rows of a table agree on whether they fill a column, and on where its edges are.
        firsts = [
            nearby.members[view[0, :-1].argmax()] if len(nearby.members) else NONE
            for nearby, view in zip(rows, views, strict=True)
        ]
        filled = np.array([1 - np.exp(view[0, -1]) for view in views])
        picks = pool.spans[firsts] if len(pool.spans) else None
        lists = []
        for row, (nearby, view, anchor) in enumerate(zip(rows, views, anchors, strict=True)):
            best = np.argsort(-view[0, :-1], kind="stable")[:CONSIDERED]
            _, once, group = np.unique(pool.key[nearby.members[best]], return_index=True, return_inverse=True)
            pooled = np.array([np.bincount(group, np.exp(it[best]), len(once)) for it in view])
            order = np.argsort(-pooled[0], kind="stable")[:CELLS]
            chosen, members = best[once[order]], nearby.members[best[once[order]]]
            joint, linear, encoder = np.column_stack([pooled[:, order], np.exp(view[:, -1])])
            spans, word = pool.spans[members], self.candidates.last_word[of_anchor.spans[anchor]]
            others = [it for it in range(max(row - 4, 0), min(row + 5, len(rows))) if it != row]
            product = of_anchor.number[anchor]
            about = [
                nearby.measures[chosen],
                self._written(slot, members),
                scored.ends(slot, spans),
                scored.inside(slot, spans),
                scored.inside(slot, spans) / self.candidates.spans.word_counts[spans],
                self.numbers(self.slots.anchor).completes(word, pool.number[members], product),
                pool.number[members] == product,
                self._agreement(
                    spans, picks[others] if picks is not None else spans, filled[others] * (picks is not None)
                ),
            ]
            listed = np.append(members, NONE)
            scores = [_logit(joint), _log(linear), _log(encoder), _logit(linear), _logit(encoder), listed == NONE]
            facts = [
                len(rows),
                filled[others].mean() if others else -1,
                _log(joint[-1]),
                *self.numbers(self.slots.anchor).row_facts(word, product),
            ]
            lists.append(self._list(slot, listed, [*scores, *np.tile(facts, (len(listed), 1)).T], about))
        return lists

    def _cell_views(self, slot: int, nearby: Nearby) -> np.ndarray:
        """Return the log-probabilities [3, C + 1] of a row's candidates: joint, the linear model's, and the encoder's."""
        scored, spans = self.scored, self.candidates.pools[slot].spans[nearby.members]
        linear = log_softmax(scored.model.cell_scores(slot, scored.linear[slot], nearby))
        tagged = np.append(scored.ends(slot, spans).mean(1) + scored.inside(slot, spans) / 4, 0)
        # The encoder does not know which row is asked for, so the linear model's weights for nearness tell it.
        nearness = scored.model.spans[slot][nearby.features[:-1]].sum(1)
        encoder = tagged + np.append(nearness - nearness.max(initial=-np.inf), 0)
        return np.stack([log_softmax(linear + ENCODER_SHARE * tagged), linear, log_softmax(encoder)])

    def _agreement(self, spans: np.ndarray, picks: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the weight of the other rows' picks that share each span's left edge, its right edge and its words."""
        candidates = self.candidates
        if not len(weights) or len(picks) != len(weights):
            return np.full((len(spans), 3), -1)
        (first, their_first), (last, their_last) = (
            (ends[spans][:, None], ends[picks]) for ends in (candidates.first_word, candidates.last_word)
        )
        boxes, heights = candidates.spans.boxes, candidates.heights[first]
        left = np.abs(boxes[first, 0] - boxes[their_first, 0]) < heights
        right = np.abs(boxes[last, 2] - boxes[their_last, 2]) < heights
        return np.column_stack(
            [
                left @ weights / len(weights),
                right @ weights / len(weights),
                ((first <= their_last) & (last >= their_first)) @ weights,
            ]
        )

    def _written(self, slot: int, members: np.ndarray) -> np.ndarray:
        """Describe the members' text and place. Stray marks in a value or its page are a sign of bad OCR."""
        candidates, pool = self.candidates, self.candidates.pools[slot]
        spans, chosen = candidates.spans, pool.spans[members]
        first, last = candidates.first_word[chosen], candidates.last_word[chosen]
        texts = [spans.text_of(span) for span in chosen.tolist()]
        counts = [
            [len(it), sum(map(str.isdigit, it)), sum(map(str.isalpha, it)), _stray(it), it[-3:-2] in ".,"]
            for it in texts
        ]
        cut = [
            spans.begin[chosen] - spans.offsets[spans.first[chosen]],
            spans.offsets[spans.last[chosen] + 1] - 1 - spans.end[chosen],
        ]
        place = (
            np.column_stack([spans.boxes[first, :2], spans.boxes[last, 2]]) / candidates.page_sizes[first][:, [0, 1, 0]]
        )
        size = np.nan_to_num(np.arcsinh(pool.number[members]), nan=-99)
        shape = [spans.word_counts[chosen], spans.line_counts[chosen], pool.parse[members], size, spans.page_of[first]]
        usual = self.scored.model.spans[slot][pool.features[members]].sum(1)
        return np.column_stack([np.reshape(counts, (-1, 5)), *cut, place, *shape, usual, self.scored.encoded[first]])

    def _list(
        self, slot: int, members: np.ndarray, of_all: Sequence[np.ndarray], of_values: Sequence[np.ndarray]
    ) -> Shortlist:
        """`of_values` describe all members but the last, which is "none"."""
        values = np.column_stack(of_values)
        kind = np.tile([slot, TYPES.index(self.slots.all[slot].type)], (len(members), 1))
        features = np.column_stack([*of_all, kind, np.vstack([values, np.full(values.shape[1], -1)])])
        return Shortlist(slot, members, features.astype(np.float32))


def _grouped(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct_keys, group = np.unique(keys, return_inverse=True)
    return distinct_keys, np.bincount(group, weights, len(distinct_keys))


def _stray(text: str) -> int:
    return sum(not it.isalnum() and it not in " .,/-$€£&():#'%" for it in text)


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.clip(probabilities, np.exp(FLOOR), 1))


def _logit(probabilities: np.ndarray) -> np.ndarray:
    return logit(np.clip(probabilities, np.exp(FLOOR), 0.999))

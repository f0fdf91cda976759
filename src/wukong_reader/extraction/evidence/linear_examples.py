"""What one document teaches the linear model about one slot.

Fields, anchors and cells are all taught as choices: groups of options, each with "none", of which some are right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import NONE, Candidates
from wukong_reader.extraction.labels import Labels, TableLabels
from wukong_reader.extraction.rows import nearby_cells
from wukong_reader.extraction.slots import TableSlots

INSIDE = 0.3  # A span has many words, so their shared weights count for less.
ANCHOR_BIAS = -6.0  # Few of a page's numbers mark a row.
ABSENCE = 0.2  # This weights a second choice: with its label's places blotted out, a document should give "none".
# Pruning keeps this many wrong candidates for a field, and this many more for each row of a table.
RIVALS = 96
RIVALS_A_ROW = 24
LUCK = 3.0  # This much noise on the scores lets in some easy rivals, which a new model must also learn to refuse.


class Choices(NamedTuple):
    """E options in G groups. Each option is a member or `NONE`, and may have `features` [E, F] within its group."""

    members: np.ndarray  # [E]
    is_right: np.ndarray  # [E]
    group: np.ndarray  # [E], ascending
    weights: np.ndarray  # [G]
    features: np.ndarray


@dataclass(frozen=True)
class SlotExample:
    """C candidates, each of which covers the positions `first` to `last` [C] of a `sequence` [Q] of `words` [V].

    `words` index the document's `word_features`, which its slots share. Pruning leaves `rivals` wrong options.
    """

    word_features: np.ndarray
    words: np.ndarray
    sequence: np.ndarray
    first: np.ndarray
    last: np.ndarray
    span_features: np.ndarray  # [C, F]
    bias: float
    choices: Choices
    rivals: int

    def pruned(self, scores: np.ndarray, random: np.random.Generator) -> "SlotExample":
        """Keep the right options, "none", and the wrong ones with the best `scores` [E]. The others teach little."""
        choices = self.choices
        kept = _kept_options(choices, scores, self.rivals, random)
        members = np.unique(choices.members[kept & (choices.members != NONE)])
        renumbered = np.where(choices.members[kept] == NONE, NONE, np.searchsorted(members, choices.members[kept]))
        groups, group = np.unique(choices.group[kept], return_inverse=True)
        starting = np.bincount(self.first[members], minlength=len(self.sequence) + 1)
        ended = np.bincount(self.last[members] + 1, minlength=len(self.sequence) + 1)
        positions = np.flatnonzero(np.cumsum(starting - ended))
        words, sequence = np.unique(self.sequence[positions], return_inverse=True)
        return SlotExample(
            self.word_features,
            self.words[words],
            sequence,
            np.searchsorted(positions, self.first[members]),
            np.searchsorted(positions, self.last[members]),
            self.span_features[members],
            self.bias,
            Choices(renumbered, choices.is_right[kept], group, choices.weights[groups], choices.features[kept]),
            self.rivals,
        )


def _kept_options(choices: Choices, scores: np.ndarray, rivals: int, random: np.random.Generator) -> np.ndarray:
    is_none = choices.members == NONE
    wrong = np.flatnonzero(~choices.is_right & ~is_none)
    if len(wrong) > rivals:
        lucky = scores[wrong] + LUCK * random.gumbel(size=len(wrong))
        best = np.argpartition(-scores[wrong], rivals // 2)[: rivals // 2]
        lucky[best] = np.inf
        wrong = wrong[np.argpartition(-lucky, rivals)[:rivals]]
    kept = choices.is_right & ~is_none
    kept[wrong] = True
    has_options = np.bincount(choices.group[kept], minlength=len(choices.weights)) > 0
    return kept | (is_none & has_options[choices.group])


def slot_example(candidates: Candidates, labels: Labels, slot: int) -> SlotExample | None:
    """Return the example with all of the slot's candidates, or None if the labels say nothing that can be learned."""
    table = next((table for table in candidates.slots.tables if slot in table.columns), None)
    if table is None:
        choices = _field_choices(candidates, slot, labels) if slot in labels.fields else None
        rivals = (max(len(labels.parts.get(slot, ())), 1) + 1) * RIVALS  # Most are in each of a field's groups.
    elif table.name in labels.tables:
        choices = _table_choices(candidates, table, slot, labels.tables[table.name])
        rivals = RIVALS + RIVALS_A_ROW * len(labels.tables[table.name].spans)
    else:
        return None
    spans = candidates.spans
    chosen = candidates.sets[slot].spans
    if choices is None or not len(chosen):
        return None
    return SlotExample(
        candidates.word_features,
        np.arange(len(candidates.word_features)),
        spans.sequence,
        spans.first[chosen],
        spans.last[chosen],
        candidates.span_features(slot, slice(None)),
        ANCHOR_BIAS * (slot in candidates.slots.anchors),
        choices,
        rivals,
    )


def _field_choices(candidates: Candidates, slot: int, labels: Labels) -> Choices:
    """All places that spell the label are right, since it does not say which is meant.

    Each of several values is a choice of its own, in which the others' places take no part.
    """
    right = labels.fields[slot]
    groups = []
    for own in labels.parts[slot] or [right]:
        rivals = np.delete(np.arange(len(candidates.sets[slot].spans)), np.setdiff1d(right, own))
        groups.append((rivals, np.searchsorted(rivals, own)))
    others = np.flatnonzero(_apart_from(candidates, slot, right))
    absence = 1 if candidates.slots.all[slot].spec.several else ABSENCE
    return _joined([*groups, (others, right[:0])], [1] * len(groups) + [absence])


def _table_choices(candidates: Candidates, table: TableSlots, slot: int, labels: TableLabels) -> Choices | None:
    if slot == table.anchor:
        return None if labels.anchors is None else _anchor_choices(len(candidates.sets[slot].spans), labels.anchors)
    name = candidates.slots.all[slot].name
    anchors = np.array([row[table.anchor] for row in labels.spans], int)
    groups = []
    features = []
    for nearby, spans, keyed in zip(nearby_cells(candidates, slot, anchors), labels.spans, labels.rows, strict=True):
        right = np.flatnonzero(candidates.sets[slot].spans[nearby.members] == spans.get(slot, -1))
        if len(right) or (name in keyed and not keyed[name].text):
            groups.append((nearby.members, right))
            features.append(nearby.features)
    return _joined(groups, [1] * len(groups))._replace(features=np.concatenate(features)) if groups else None


def _anchor_choices(count: int, right: np.ndarray) -> Choices:
    """Each candidate marks a row or does not, so it has a group of its own with "none"."""
    marks_row = np.isin(np.arange(count), right)
    members = np.column_stack([np.arange(count), np.full(count, NONE)]).ravel()
    is_right = np.column_stack([marks_row, ~marks_row]).ravel()
    return Choices(members, is_right, np.arange(2 * count) // 2, np.ones(count), np.zeros((2 * count, 0), np.int32))


def _joined(groups: Sequence[tuple[np.ndarray, np.ndarray]], weights: Sequence[float]) -> Choices:
    """Each group is its members, and the positions of the right ones among them. With none of those, "none" is."""
    members = np.concatenate([np.append(options, NONE) for options, _ in groups])
    sizes = [len(options) + 1 for options, _ in groups]
    is_right = np.zeros(len(members), bool)
    for (options, right), end in zip(groups, np.cumsum(sizes), strict=True):
        is_right[end - len(options) - 1 + right if len(right) else end - 1] = True
    group = np.repeat(np.arange(len(groups)), sizes)
    return Choices(members, is_right, group, np.array(weights, float), np.zeros((len(members), 0), np.int32))


def _apart_from(candidates: Candidates, slot: int, members: np.ndarray) -> np.ndarray:
    """Return which of a set's candidates [C] share no word with these."""
    spans = candidates.spans
    chosen = candidates.sets[slot].spans
    marked = np.zeros(len(spans.words), bool)
    for span in chosen[members].tolist():
        marked[spans.words_of(span)] = True
    before = np.concatenate([[0], np.cumsum(marked[spans.sequence])])
    return before[spans.last[chosen] + 1] == before[spans.first[chosen]]

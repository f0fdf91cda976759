"""The linear model, which scores every candidate cheaply from its hashed features.

A span's score adds the weights of its first word, of its last word, of all its words, and of the span as a whole.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence.base import Arrays, Evidence, Features, Scores
from wukong_reader.extraction.evidence.linear_examples import ANCHOR_BIAS, INSIDE
from wukong_reader.extraction.evidence.linear_fitting import SlotWeights, SparseWeights, fit_slots
from wukong_reader.extraction.hashing import TABLE_SIZE
from wukong_reader.extraction.rows import Nearby
from wukong_reader.extraction.training_set import TrainingSet

LINEAR = "linear"
BYTE_STEP = 1 / 96  # Weights that are stored as bytes count in these steps.


class WeightTable:
    """The `weights` [U, K] of the hashed `features` [U] that have any. Most features never occur."""

    def __init__(self, features: np.ndarray, weights: np.ndarray) -> None:
        self.features = features
        self.weights = weights

    @classmethod
    def joined(cls, parts: Sequence[SparseWeights], model: int) -> Self:
        """Put one model's weights for each slot side by side. They are rounded as they will be stored."""
        is_used = np.zeros(TABLE_SIZE, bool)
        for part in parts:
            is_used[part.features[part.weights[..., model].any(1)]] = True
        row_of = np.cumsum(is_used) - 1
        weights = np.zeros((is_used.sum(), len(parts), parts[0].weights.shape[1]), np.float16)
        for slot, part in enumerate(parts):
            kept = is_used[part.features]
            weights[row_of[part.features[kept]], slot] = part.weights[kept, :, model]
        columns = weights.shape[1] * weights.shape[2]
        return cls(np.flatnonzero(is_used).astype(np.int32), weights.reshape(len(weights), columns))

    def pruned(self, count: int) -> "WeightTable":
        """Keep the features with the largest weights, in steps that a byte can hold."""
        sizes = np.square(self.weights, dtype=np.float32).sum(1)
        kept = np.sort(np.argsort(-sizes, kind="stable")[:count])
        return WeightTable(self.features[kept], np.rint(self.weights[kept] / BYTE_STEP).clip(-127, 127).astype(np.int8))

    @cached_property
    def row_of(self) -> np.ndarray:
        """Each feature's row in `by_row`, [TABLE_SIZE]. Those with no weights share the last."""
        rows = np.full(TABLE_SIZE, len(self.features), np.int32)
        rows[self.features] = np.arange(len(self.features))
        return rows

    @cached_property
    def by_row(self) -> np.ndarray:
        """The weights with a last row of zeros, [U + 1, K]."""
        rows = np.vstack([self.weights, np.zeros(self.weights.shape[1], np.float32)], dtype=np.float32)
        rows *= BYTE_STEP if self.weights.dtype == np.int8 else 1
        return rows

    def sums(self, features: np.ndarray) -> np.ndarray:
        """Add up the weights of each item's features [N, F], as [N, K]. One gather would take F times the memory."""
        total = np.zeros((len(features), self.weights.shape[1]), np.float32)
        for rows in self.row_of.take(features.T):
            total += self.by_row.take(rows, axis=0)
        return total

    def column_sums(self, features: np.ndarray, column: int) -> np.ndarray:
        """Return one column [N] of `sums`."""
        return self.by_row[:, column][self.row_of.take(features)].sum(1)


class LinearEvidence(Evidence):
    """`words` has three columns for each slot: for a span's first word, its last, and each of them. `spans` has one."""

    def __init__(self, words: WeightTable, spans: WeightTable) -> None:
        self.words = words
        self.spans = spans

    @classmethod
    def fit(cls, training: TrainingSet) -> list[Self]:
        slots = fit_slots(training, training.folds.models)
        return [cls.of_slots(slots, model) for model in training.folds.models]

    @classmethod
    def of_slots(cls, slots: Sequence[SlotWeights], model: int) -> Self:
        words = WeightTable.joined([slot.words for slot in slots], model)
        spans = WeightTable.joined([slot.spans for slot in slots], model)
        return cls(words, spans)

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> "LinearScores":
        spans = candidates.spans
        by_word = self.words.sums(candidates.word_features)[spans.sequence].T  # [3 * slots, Q]
        written = self.spans.sums(candidates.written_features).T  # [slots, S]
        of_values = {members: self.spans.sums(members.value_features).T for members in set(candidates.sets)}
        logits = []
        wholes = []
        for slot, members in enumerate(candidates.sets):
            as_first, as_last, as_inside = by_word[3 * slot : 3 * slot + 3]
            # A running sum gives the words inside a span from its two ends alone.
            running = np.cumsum(as_inside, dtype=np.float64)
            from_first = as_first + INSIDE * (as_inside - running)
            from_last = as_last + INSIDE * running
            whole = written[slot].take(members.spans) + of_values[members][slot]
            ends = from_first.take(spans.first.take(members.spans)) + from_last.take(spans.last.take(members.spans))
            logits.append(ends + whole + ANCHOR_BIAS * (slot in candidates.slots.anchors))
            wholes.append(whole)
        return LinearScores(candidates, logits, wholes, self.spans)

    def to_arrays(self) -> Arrays:
        return {
            "words.features": self.words.features,
            "words.weights": self.words.weights,
            "spans.features": self.spans.features,
            "spans.weights": self.spans.weights,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        words = WeightTable(arrays["words.features"], arrays["words.weights"])
        spans = WeightTable(arrays["spans.features"], arrays["spans.weights"])
        return cls(words, spans)


class LinearScores(Scores):
    """`wholes` is the part of each logit that comes from the span as a whole, and not from its words."""

    row_weight = 0.7

    def __init__(
        self, candidates: Candidates, logits: Sequence[np.ndarray], wholes: Sequence[np.ndarray], spans: WeightTable
    ) -> None:
        super().__init__(candidates, logits)
        self._wholes = wholes
        self._spans = spans

    def nearness(self, slot: int, nearby: Nearby) -> np.ndarray:
        """Return what a cell's candidates [C + 1] score for their place beside the row's anchor."""
        return self._spans.column_sums(nearby.features, slot)

    def cell_logits(self, slot: int, nearby: Nearby) -> np.ndarray:
        return super().cell_logits(slot, nearby) + self.nearness(slot, nearby)

    def features(self, slot: int, members: np.ndarray) -> Features:
        return super().features(slot, members) | {"whole": self._wholes[slot][members]}

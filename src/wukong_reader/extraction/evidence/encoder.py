"""The Wukong encoder as a source. It scores each word as the start, the end and a part of each slot's value."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import SAME_ROW, Candidates
from wukong_reader.extraction.evidence.base import Evidence, Features, Scores
from wukong_reader.extraction.evidence.linear import LINEAR, LinearScores
from wukong_reader.extraction.rows import Nearby
from wukong_reader.metrics.probabilities import log_softmax, sigmoid, softmax

ENCODER = "encoder"
START, END, INSIDE = range(3)
FLOOR = -12.0  # This is the least that a logit counts, and what a word gets that was not encoded.
MIN_ROW_INTEREST = 0.01


class Interest(NamedTuple):
    """Where the encoder is worth running: how many fields should start at each word [W], and whether a row may."""

    fields: np.ndarray
    rows: np.ndarray
    page_starts: np.ndarray  # the index of each page's first word


# It gives logits [W + 1, 3 * slots], with NaN for the words that it did not encode. The last row is for "none".
Encode = Callable[[Interest], np.ndarray]


def interest_of(linear: Scores) -> Interest:
    candidates = linear.candidates
    words = len(candidates.spans.words)
    interest = Interest(np.zeros(words), np.zeros(words, bool), candidates.spans.page_starts)
    for slot in candidates.slots.fields:
        first_words = candidates.first_word[candidates.sets[slot].spans]
        if len(first_words):
            interest.fields[:] += np.bincount(first_words, softmax(linear.logits[slot]), words)
    for slot in candidates.slots.anchors:
        first_words = candidates.first_word[candidates.sets[slot].spans]
        interest.rows[first_words[sigmoid(linear.logits[slot]) > MIN_ROW_INTEREST]] = True
    return interest


class EncoderEvidence(Evidence):
    """The source for one document. With no `encode`, every logit is 0."""

    def __init__(self, encode: Encode | None = None) -> None:
        self._encode = encode

    def score(self, candidates: Candidates, earlier: Mapping[str, Scores]) -> Scores:
        linear = earlier[LINEAR]
        assert isinstance(linear, LinearScores)
        shape = (len(candidates.spans.words) + 1, len(candidates.slots.all), 3)
        by_word = self._encode(interest_of(linear)).reshape(shape) if self._encode else np.zeros(shape)
        return EncoderScores(linear, by_word.astype(np.float32))


class EncoderScores(Scores):
    weight = 0.6
    row_weight = 0.6

    def __init__(self, linear: LinearScores, by_word: np.ndarray) -> None:
        self.candidates = linear.candidates
        self._linear = linear
        self._is_encoded = np.isfinite(by_word[:, 0, 0])
        self.by_word = np.where(np.isfinite(by_word), by_word, FLOOR).clip(FLOOR)  # [W + 1, slots, 3]
        slots = range(by_word.shape[1])
        super().__init__(linear.candidates, [self._mean_of_ends(slot, self.by_word[:, slot]) for slot in slots])

    def field_view(self, slot: int) -> np.ndarray:
        by_word = log_softmax(self.by_word[:, slot], 0).clip(FLOOR)
        return np.append(self._mean_of_ends(slot, by_word), by_word[-1, [START, END]].mean())

    def pooled(self, slot: int, members: np.ndarray, probabilities: np.ndarray) -> float:
        """The encoder scores words, so the ways to cut one word count once."""
        last_words = self.candidates.last_word[self.candidates.sets[slot].spans[members]]
        return probabilities[np.unique(last_words, return_index=True)[1]].sum()

    def cell_logits(self, slot: int, nearby: Nearby) -> np.ndarray:
        return np.append(self.logits[slot][nearby.members] + self._inside(slot, nearby.members) / 4, 0)

    def cell_view(self, slot: int, nearby: Nearby, logits: np.ndarray) -> np.ndarray:
        """The encoder does not know which row is asked for, so the linear model's weights for nearness tell it."""
        nearness = self._linear.nearness(slot, nearby)[:-1]
        return log_softmax(logits + np.append(nearness - nearness.max(initial=-np.inf), 0))

    def features(self, slot: int, members: np.ndarray) -> Features:
        spans = self.candidates.sets[slot].spans[members]
        first = self.candidates.first_word[spans]
        inside = self._inside(slot, members)
        return {
            "is_encoded": self._is_encoded[first],
            "start": self.by_word[first, slot, START],
            "end": self.by_word[self.candidates.last_word[spans], slot, END],
            "inside": inside,
            "mean_inside": inside / self.candidates.spans.word_counts[spans],
        }

    def row_features(self, slot: int, members: np.ndarray) -> Features:
        candidates = self.candidates
        spans = candidates.spans
        words = candidates.last_word[candidates.sets[slot].spans[members]]
        [table] = (table for table in candidates.slots.tables if table.anchor == slot)
        is_in_cell = sigmoid(self.by_word[:-1, table.cells, INSIDE]).max(1, initial=0)
        cell_beside = []
        for word in words.tolist():
            page = slice(*spans.page_starts[spans.page_of[word] :][:2])
            offsets = (spans.boxes[page, 1] - spans.boxes[word, 1]) / candidates.heights[word]
            cell_beside.append(is_in_cell[page][np.abs(offsets) < SAME_ROW].max(initial=0))
        return {"last_inside": self.by_word[words, slot, INSIDE], "cell_beside": np.array(cell_beside)}

    def _mean_of_ends(self, slot: int, by_word: np.ndarray) -> np.ndarray:
        spans = self.candidates.sets[slot].spans
        return (by_word[self.candidates.first_word[spans], START] + by_word[self.candidates.last_word[spans], END]) / 2

    def _inside(self, slot: int, members: np.ndarray) -> np.ndarray:
        """Return the sum of the logits that each member's words belong to the slot."""
        spans = self.candidates.spans
        chosen = self.candidates.sets[slot].spans[members]
        return self._running_inside[spans.last[chosen] + 1, slot] - self._running_inside[spans.first[chosen], slot]

    @cached_property
    def _running_inside(self) -> np.ndarray:
        logits = self.by_word[self.candidates.spans.sequence, :, INSIDE].clip(-5, 5)
        return np.cumsum(np.vstack([np.zeros(logits.shape[1]), logits]), 0)

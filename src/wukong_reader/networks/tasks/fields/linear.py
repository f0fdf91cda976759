"""The linear model, which scores every candidate cheaply from its hashed features.

A span's score adds the weights of its first word, of its last word, of all its words, and of the span as a whole.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wukong_reader.metrics.probabilities import sigmoid, softmax
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.hashing import TABLE_SIZE
from wukong_reader.networks.tasks.fields.rows import Nearby
from wukong_reader.page import FieldValue
from wukong_reader.schema.matching import Match

if TYPE_CHECKING:
    from scipy.sparse import csr_array

EPOCHS, MIN_UPDATES = 6, 600
RATE, DROPOUT, DAMPING = 0.06, 0.4, 0.3
INSIDE = 0.3  # A span has many words, so their shared weights count for less.
ABSENCE = 0.2  # This weights a second loss: with its label's places blotted out, a document should give "none".
ANCHOR_BIAS = -6.0  # Few of a page's numbers mark a row.
MIN_GRADIENT = 1e-3  # Smaller ones are dropped, which keeps the steps and the weights sparse.


@dataclass(frozen=True)
class Example:
    """A document with its labels as indices into the slots' pools. An empty array means "none".

    `cells` has, for each column, each row's candidates and which of them is right. What was not found is left out.
    `rows` has the spans of the cells of each row that was found, by slot, and `row_labels` has its labels.
    """

    candidates: Candidates
    fields: Mapping[int, np.ndarray]
    anchors: np.ndarray | None
    cells: Mapping[int, Sequence[tuple[Nearby, np.ndarray]]]
    rows: Sequence[Mapping[int, Match]]
    row_labels: Sequence[Mapping[str, FieldValue]]


class Linear:
    """`words` is [TABLE_SIZE, 3 * slots], and `spans` is [slots, TABLE_SIZE]."""

    def __init__(self, words: np.ndarray, spans: np.ndarray) -> None:
        self.words, self.spans = words, spans

    def scores(self, candidates: Candidates, kept: np.ndarray | None = None) -> list[np.ndarray]:
        """Return the scores [C] of each slot's pool. "None" scores 0. `kept` [W, F] weights the words' features."""
        spans, features = candidates.spans, candidates.words
        by_word = _sum_rows(self.words, features) if kept is None else _matrix(features, kept) @ self.words
        before = np.cumsum(by_word[spans.sequence, 2::3], 0, dtype=np.float64)
        scores = []
        for slot, pool in enumerate(candidates.pools):
            first, last = candidates.first_word[pool.spans], candidates.last_word[pool.spans]
            inside = (
                before[spans.last[pool.spans], slot]
                - before[spans.first[pool.spans], slot]
                + by_word[first, 3 * slot + 2]
            )
            own = self.spans[slot][pool.features].sum(1) + ANCHOR_BIAS * (slot == candidates.slots.anchor)
            scores.append(by_word[first, 3 * slot] + by_word[last, 3 * slot + 1] + INSIDE * inside + own)
        return scores

    def cell_scores(self, slot: int, scores: np.ndarray, nearby: Nearby) -> np.ndarray:
        """Return the scores [C + 1] of a row's candidates and of "none", given the column's own `scores`."""
        return np.append(scores[nearby.members], 0) + self.spans[slot][nearby.features].sum(1)


def fit_linear(examples: Sequence[Example], slots: int, seed: int) -> Linear:
    """Fit by AdaGrad, a document at a time, on the summed probability of all the places that spell each label."""
    random = np.random.default_rng(seed)
    model = Linear(np.zeros((TABLE_SIZE, 3 * slots), np.float32), np.zeros((slots, TABLE_SIZE), np.float32))
    squares = Linear(np.zeros_like(model.words), np.zeros_like(model.spans))
    for _ in range(max(EPOCHS, MIN_UPDATES // max(len(examples), 20))):
        for index in random.permutation(len(examples)).tolist():
            _step(model, squares, examples[index], random)
    return model


def _step(model: Linear, squares: Linear, example: Example, random: np.random.Generator) -> None:
    candidates = example.candidates
    kept = (random.random(candidates.words.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
    by_word = np.zeros((len(candidates.words), model.words.shape[1]), np.float32)
    for slot, scores in enumerate(model.scores(candidates, kept)):
        gradient, parts = np.zeros(len(scores)), []
        if slot in example.fields:
            gradient = _softmax_gradient(np.append(scores, 0), example.fields[slot])[:-1]
            others = _apart_from(candidates, slot, example.fields[slot])
            gradient[others] += ABSENCE * softmax(np.append(scores[others], 0))[:-1]
        elif slot == candidates.slots.anchor and example.anchors is not None:
            gradient = sigmoid(scores)
            gradient[example.anchors] -= 1
        for nearby, right in example.cells.get(slot, ()):
            of_row = _softmax_gradient(model.cell_scores(slot, scores, nearby), right)
            gradient[nearby.members] += of_row[:-1]
            parts.append(_sparse(nearby.features, of_row))
        pool = candidates.pools[slot]
        features, weights = zip(*parts, _sparse(pool.features, gradient), strict=True)
        touched, inverse = np.unique(np.concatenate(features), return_inverse=True)
        _adagrad(model.spans[slot], squares.spans[slot], touched, np.bincount(inverse, np.concatenate(weights)))
        active = np.flatnonzero(np.abs(gradient) > MIN_GRADIENT)
        by_word[:, 3 * slot : 3 * slot + 3] = _word_gradient(candidates, pool.spans[active], gradient[active])
    active = np.flatnonzero(np.abs(by_word).max(1, initial=0) > MIN_GRADIENT)
    touched, inverse = np.unique(candidates.words[active], return_inverse=True)
    matrix = _matrix(inverse.reshape(len(active), candidates.words.shape[1]), kept[active], len(touched))
    _adagrad(model.words, squares.words, touched, matrix.T @ by_word[active])


def _apart_from(candidates: Candidates, slot: int, members: np.ndarray) -> np.ndarray:
    """Return which of a pool's candidates [C] share no word with these."""
    spans, chosen = candidates.spans, candidates.pools[slot].spans
    marked = np.zeros(len(candidates.words), bool)
    for span in chosen[members].tolist():
        marked[spans.words_of(span)] = True
    before = np.concatenate([[0], np.cumsum(marked[spans.sequence])])
    return before[spans.last[chosen] + 1] == before[spans.first[chosen]]


def _softmax_gradient(scores: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The last score is that of "none", which is right if no other is."""
    right = right if len(right) else np.array([len(scores) - 1])
    gradient = softmax(scores)
    gradient[right] -= softmax(scores[right])
    return gradient


def _word_gradient(candidates: Candidates, chosen: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """Spread the spans' gradient over their first words, their last words and all their words, as [W, 3]."""
    spans, count = candidates.spans, len(candidates.words)
    edges = [
        np.bincount(ends, gradient, len(spans.sequence) + 1) for ends in (spans.first[chosen], spans.last[chosen] + 1)
    ]
    inside = np.bincount(spans.sequence, np.cumsum(edges[0] - edges[1])[:-1], count)
    ends = [np.bincount(words[chosen], gradient, count) for words in (candidates.first_word, candidates.last_word)]
    return np.stack([*ends, INSIDE * inside], 1)


def _sparse(features: np.ndarray, gradient: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    active = np.abs(gradient) > MIN_GRADIENT
    return features[active].ravel(), np.repeat(gradient[active], features.shape[1])


def _adagrad(weights: np.ndarray, squares: np.ndarray, rows: np.ndarray, gradient: np.ndarray) -> None:
    squares[rows] = total = squares[rows] + gradient**2
    weights[rows] -= RATE * gradient / (np.sqrt(total) + DAMPING)


def _sum_rows(table: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Add up the table's rows for each word's features [W, F]. Gathering all at once would take F times the memory."""
    total = np.zeros((len(features), table.shape[1]), table.dtype)
    for column in features.T:
        total += table.take(column, axis=0)
    return total


def _matrix(features: np.ndarray, weights: np.ndarray, columns: int = TABLE_SIZE) -> "csr_array":
    from scipy.sparse import csr_array  # Only training needs SciPy.

    return csr_array(
        (weights.ravel(), features.ravel(), np.arange(len(features) + 1) * features.shape[1]), (len(features), columns)
    )

"""Fitting the linear model by AdaGrad, a document at a time.

A document has thousands of candidates, and few of them teach anything. So a rough first model, the scout, learns from a
sample, and picks each document's hardest rivals. The real models learn from those alone, which bounds the time and the
memory that a document takes. Slots share no weights, so each is fitted on its own, for all folds in one pass.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.evidence.linear_examples import INSIDE, SlotExample, slot_example
from wukong_reader.extraction.hashing import TABLE_SIZE
from wukong_reader.extraction.training_set import TrainingSet

EPOCHS = 6
MIN_EPOCHS = 2
# A small set gets more epochs, and a large one fewer, to come near these numbers of updates.
MIN_UPDATES = 600
MAX_UPDATES = 12_000
# A larger set keeps fewer rivals of each document, down to a share, so that they fit in memory.
ALL_RIVALS_UP_TO = 3000
MIN_RIVAL_SHARE = 0.25
RATE = 0.06
DROPOUT = 0.4
DAMPING = 0.3
MIN_GRADIENT = 1e-3  # Smaller ones are dropped, which keeps the steps and the weights sparse.


class SparseWeights(NamedTuple):
    features: np.ndarray  # [U]
    weights: np.ndarray  # [U, parts, M]


class SlotWeights(NamedTuple):
    """One slot's weights in M models. A word has three parts: as a span's first, as its last, and inside it."""

    words: SparseWeights
    spans: SparseWeights


def fit_slots(training: TrainingSet, models: Sequence[int]) -> list[SlotWeights]:
    """Fit these models of `training.folds`."""
    slots = range(len(training.slots.all))
    pruned = _pruned_examples(training)
    learns = training.folds.learns[:, models]  # [N, M]
    usual = max(EPOCHS, MIN_UPDATES // max(len(training), 20))
    epochs = max(min(usual, MAX_UPDATES // len(training)), MIN_EPOCHS)

    def fit(slot: int) -> SlotWeights:
        learner = _Learner(len(models))
        random = np.random.default_rng([training.seed, slot])
        for _ in range(epochs):
            for index in random.permutation(len(training)).tolist():
                if example := pruned[index][slot]:
                    learner.step(example, learns[index], random)
        return learner.weights()

    return training.spread(fit, len(slots), "fitting the linear model")


def _fit_scout(training: TrainingSet, slot: int) -> SlotWeights:
    learner = _Learner(1)
    random = np.random.default_rng([training.seed, slot])
    for index in random.permutation(training.samples[slot]).tolist():
        if example := slot_example(training.candidates(index), training.labels[index], slot):
            learner.step(_pruned(example, learner.words, learner.spans, random), np.ones(1, bool), random)
    return learner.weights()


def _pruned_examples(training: TrainingSet) -> list[list[SlotExample | None]]:
    """Return each document's example for each slot."""
    fitted = training.spread(lambda slot: _fit_scout(training, slot), len(training.slots.all), "fitting a first model")
    scouts = [(_dense(scout.words), _dense(scout.spans)) for scout in fitted]
    rival_share = float(np.clip(ALL_RIVALS_UP_TO / len(training), MIN_RIVAL_SHARE, 1))

    def prune(index: int) -> list[SlotExample | None]:
        candidates = training.candidates(index)
        random = np.random.default_rng([training.seed, index])
        pruned = []
        for slot, (words, spans) in enumerate(scouts):
            example = slot_example(candidates, training.labels[index], slot)
            example = example and replace(example, rivals=round(rival_share * example.rivals))
            pruned.append(example and _pruned(example, words, spans, random))
        return pruned

    return training.spread(prune, len(training), "choosing rivals")


def _pruned(example: SlotExample, words: np.ndarray, spans: np.ndarray, random: np.random.Generator) -> SlotExample:
    scores = _option_scores(example, _word_sums(example.word_features, words), spans)
    return example.pruned(scores[:, 0], random)


def _dense(sparse: SparseWeights) -> np.ndarray:
    """Return a single model's weights as [TABLE_SIZE, parts]."""
    table = np.zeros((TABLE_SIZE, sparse.weights.shape[1]), np.float32)
    table[sparse.features] = sparse.weights[..., 0]
    return table


def _word_sums(features: np.ndarray, table: np.ndarray, kept: np.ndarray | None = None) -> np.ndarray:
    """Add up the table's rows for each word's features [V, F], which `kept` [V, F] weights, as [V, 3, M]."""
    if kept is None:
        return table.take(features.T, axis=0).sum(0).reshape(len(features), 3, -1)
    return (kept[:, None] @ table.take(features, axis=0)).reshape(len(features), 3, -1)


def _option_scores(example: SlotExample, by_word: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Return the scores [E, M] of the example's options, given its words' scores [V, 3, M]."""
    as_first, as_last, as_inside = by_word[example.sequence].transpose(1, 0, 2)
    running = np.cumsum(as_inside, 0, dtype=np.float64)
    scores = np.zeros((len(example.first) + 1, spans.shape[1]))  # The last row is that of `NONE`.
    scores[:-1] = (as_first + INSIDE * (as_inside - running)).take(example.first, axis=0)
    scores[:-1] += (as_last + INSIDE * running).take(example.last, axis=0)
    scores[:-1] += spans.take(example.span_features.T, axis=0).sum(0) + example.bias
    return scores[example.choices.members] + spans.take(example.choices.features.T, axis=0).sum(0)


class _Learner:
    """The weights of one slot in M models, with the sums of their squared gradients."""

    def __init__(self, models: int) -> None:
        self.words = np.zeros((TABLE_SIZE, 3 * models), np.float32)
        self.spans = np.zeros((TABLE_SIZE, models), np.float32)
        self._word_squares = np.zeros_like(self.words)
        self._span_squares = np.zeros_like(self.spans)

    def weights(self) -> SlotWeights:
        return SlotWeights(_sparse(self.words, 3), _sparse(self.spans, 1))

    def step(self, example: SlotExample, learns: np.ndarray, random: np.random.Generator) -> None:
        """Raise the summed probability of each group's right options, in the models that `learns` [M] marks."""
        choices = example.choices
        if not len(choices.members):
            return
        features = example.word_features[example.words]
        kept = (random.random(features.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
        scores = _option_scores(example, _word_sums(features, self.words, kept), self.spans)
        of_right = _group_softmax(np.where(choices.is_right[:, None], scores, -np.inf), choices.group)
        of_options = (_group_softmax(scores, choices.group) - of_right) * choices.weights[choices.group, None]
        of_options *= learns & (np.abs(of_options) > MIN_GRADIENT)
        options = np.flatnonzero(of_options.any(1))
        if not len(options):
            return
        of_options = of_options[options]
        of_members = _summed(choices.members[options] % (len(example.first) + 1), of_options, len(example.first) + 1)
        members = np.flatnonzero(of_members[:-1].any(1))
        of_members = of_members[members]
        _adagrad(self.spans, self._span_squares, example.span_features[members], of_members)
        _adagrad(self.spans, self._span_squares, choices.features[options], of_options)
        of_words = _word_gradient(example, members, of_members)
        words = np.flatnonzero(np.abs(of_words).max(1) > MIN_GRADIENT)
        _adagrad(self.words, self._word_squares, features[words], of_words[words], kept[words])


def _group_softmax(scores: np.ndarray, group: np.ndarray) -> np.ndarray:
    starts = group.searchsorted(np.arange(group[-1] + 1))
    powers = np.exp(scores - np.maximum.reduceat(scores, starts)[group])
    return powers / np.add.reduceat(powers, starts)[group]


def _word_gradient(example: SlotExample, members: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """Spread the members' gradient [C, M] over their first words, their last and all their words, as [V, 3 * M]."""
    as_first = _summed(example.first[members], gradient, len(example.sequence))
    as_last = _summed(example.last[members], gradient, len(example.sequence))
    as_inside = np.cumsum(as_first - as_last, 0) + as_last
    return _summed(example.sequence, np.hstack([as_first, as_last, INSIDE * as_inside]), len(example.words))


def _summed(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Add up the `values` [N, K] by their `rows` [N], as [count, K]."""
    width = values.shape[1]
    cells = rows[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), values.ravel(), count * width).reshape(count, width)


def _adagrad(
    weights: np.ndarray, squares: np.ndarray, features: np.ndarray, gradient: np.ndarray, kept: np.ndarray | None = None
) -> None:
    """Take a step for N items with `features` [N, F], each of which gets its item's `gradient` [N, K]."""
    from scipy.sparse import csc_array  # Reading imports this module, and has no SciPy.

    if not features.size:
        return
    if kept is None:
        kept = np.ones(features.shape, np.float32)
    is_kept = kept > 0
    touched, rows = np.unique(features[is_kept], return_inverse=True)
    ends = np.append(0, np.cumsum(is_kept.sum(1)))
    by_feature = csc_array((kept[is_kept], rows, ends), (len(touched), len(features))) @ gradient.astype(np.float32)
    total = squares.take(touched, axis=0) + by_feature**2
    squares[touched] = total
    weights[touched] = weights.take(touched, axis=0) - RATE * by_feature / (np.sqrt(total) + DAMPING)


def _sparse(table: np.ndarray, parts: int) -> SparseWeights:
    features = np.flatnonzero(table.any(1))
    weights = table[features].reshape(len(features), parts, table.shape[1] // parts)
    return SparseWeights(features, weights.astype(np.float16))

"""The linear model's sums and gradients, against plain loops."""

import numpy as np
import pytest

from tests.extraction.samples import SCHEMA, order
from wukong_reader.extraction.evidence import linear_examples, linear_fitting
from wukong_reader.extraction.evidence.linear import LinearEvidence, WeightTable
from wukong_reader.extraction.evidence.linear_examples import INSIDE, slot_example
from wukong_reader.extraction.hashing import TABLE_SIZE
from wukong_reader.extraction.training_set import TrainingSet


@pytest.fixture(scope="module")
def training():
    return TrainingSet([order(seed, pages=1) for seed in range(5)], np.arange(5), SCHEMA)


@pytest.fixture(scope="module")
def weights():
    """Those of words [TABLE_SIZE, 3] and of spans [TABLE_SIZE, 1]."""
    random = np.random.default_rng(0)
    return [random.normal(0, 0.05, (TABLE_SIZE, width)).astype(np.float32) for width in (3, 1)]


def scores_of(example, words, spans):
    by_word = linear_fitting._word_sums(example.word_features[example.words], words)
    return linear_fitting._option_scores(example, by_word, spans)[:, 0]


def test_a_span_scores_its_first_word_its_last_all_its_words_and_itself(training, weights):
    words, spans = weights
    candidates = training.candidates(0)
    every = np.arange(TABLE_SIZE)
    model = LinearEvidence(WeightTable(every, np.tile(words, 6)), WeightTable(every, np.tile(spans, 6)))
    expected = []
    for member, span in enumerate(candidates.sets[2].spans):
        by_word = words[candidates.word_features[candidates.spans.words_of(span)]].sum(1)
        whole = spans[candidates.span_features(2, np.array([member]))].sum()
        expected.append(by_word[0, 0] + by_word[-1, 1] + INSIDE * by_word[:, 2].sum() + whole)

    in_reading = model.score(candidates, {}).logits[2]
    in_training = scores_of(slot_example(candidates, training.labels[0], 2), words, spans)

    assert in_reading == pytest.approx(expected, abs=1e-4)
    assert in_training[: len(expected) + 1] == pytest.approx([*expected, 0], abs=1e-4)


@pytest.mark.parametrize("slot", range(6))
def test_pruning_keeps_the_right_options_and_the_best_rival_with_their_scores(training, weights, slot, monkeypatch):
    monkeypatch.setattr(linear_examples, "RIVALS", 2)
    monkeypatch.setattr(linear_examples, "RIVALS_A_ROW", 1)
    example = slot_example(training.candidates(0), training.labels[0], slot)
    scores = scores_of(example, *weights)

    pruned = example.pruned(scores, np.random.default_rng(0))

    def split(example, scores):
        is_span = example.choices.members >= 0
        return scores[is_span & example.choices.is_right], scores[is_span & ~example.choices.is_right]

    right, wrong = split(example, scores)
    kept_right, kept_wrong = split(pruned, scores_of(pruned, *weights))
    assert kept_right == pytest.approx(right, abs=1e-4)
    assert len(kept_wrong) == 4 < len(wrong) and kept_wrong.max() == pytest.approx(wrong.max(), abs=1e-4)


@pytest.mark.parametrize("slot", [0, 4, 5], ids=["field", "cell", "anchor"])
def test_a_step_follows_the_gradient_of_the_loss_in_the_models_that_learn(training, slot, monkeypatch):
    # With these, a step is the gradient over a million.
    for name, value in {"DROPOUT": 0, "MIN_GRADIENT": 0, "RATE": 1, "DAMPING": 1e6}.items():
        monkeypatch.setattr(linear_fitting, name, value)
    example = slot_example(training.candidates(0), training.labels[0], slot)
    choices = example.choices
    learner = linear_fitting._Learner(2)

    learner.step(example, np.array([True, False]), np.random.default_rng(0))

    def loss(words, spans):
        powers = np.exp(scores_of(example, words, spans))
        of_right = np.bincount(choices.group, powers * choices.is_right)
        return -choices.weights @ np.log(of_right / np.bincount(choices.group, powers))

    assert not learner.words[:, 1::2].any() and not learner.spans[:, 1].any()
    for table, moved in enumerate([learner.words[:, ::2], learner.spans[:, :1]]):
        for column in range(moved.shape[1]):
            row = np.abs(moved[:, column]).argmax()
            tables = [np.zeros((TABLE_SIZE, 3)), np.zeros((TABLE_SIZE, 1))]
            before = loss(*tables)
            tables[table][row, column] = 1e-5
            assert -1e6 * moved[row, column] == pytest.approx((loss(*tables) - before) / 1e-5, rel=1e-2)

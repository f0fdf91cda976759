"""Simulations of the promise. With `-s`, they print how often it failed and how much was accepted."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest

from wukong_reader.extraction.risk_control import certify

VALUES = 5


@dataclass(frozen=True)
class World:
    """Each value has a uniform rank, from 0 for the most confident to 1. Its rank decides its confidence and risk."""

    error: Callable
    confidence: Callable = lambda rank: 1 - 0.1 * rank
    same_errors: bool = False
    same_ranks: bool = False

    def draw(self, random, documents):
        ranks = random.random((documents, 1 if self.same_ranks else VALUES)) + np.zeros(VALUES)
        luck = random.random((documents, 1 if self.same_errors else VALUES)) + np.zeros(VALUES)
        return list(zip(self.confidence(ranks), luck >= self.error(ranks), strict=True))

    def true_precision(self, threshold):
        ranks = (np.arange(20_000) + 0.5) / 20_000
        return 1 - (self.error(ranks) + 0 * ranks)[self.confidence(ranks) >= threshold].mean()

    def trials(self, documents, precision, count, choose=None):
        """Return the share of the trials that broke the promise, and the share of the values that each accepted."""
        random, broken, shares = np.random.default_rng(0), 0, []
        for _ in range(count):
            drawn = self.draw(random, documents)
            threshold = choose(drawn, precision) if choose else certify(drawn, precision, VALUES).threshold
            broken += threshold is not None and self.true_precision(threshold) < precision
            shares.append(0 if threshold is None else np.mean(np.array([it for it, _ in drawn]) >= threshold))
        shares = np.array(shares)
        print(f" broken {broken / count:.3f}, certified {(shares > 0).mean():.2f}, mean share {shares.mean():.2f}")
        return broken / count, shares


def noisy(rank):
    """The top 90% of the values have 1.5% of label noise, and 96% of all are right."""
    return 0.015 + 0.5 * np.maximum(rank - 0.9, 0) / 0.1


def hard(rank):
    """75% of the values are right."""
    return 0.01 + 0.96 * rank**3


def calibrated(error):
    return World(error, lambda rank: 1 - error(rank) - 0.005 * rank)


WHOLE_DOCUMENTS = World(lambda rank: 0.051, same_errors=True, same_ranks=True)
AT_THE_EDGE = {
    "whole documents": (WHOLE_DOCUMENTS, 220, 0.95),
    "few whole documents": (WHOLE_DOCUMENTS, 50, 0.95),
    "whole documents with mixed scores": (World(lambda rank: 0.051, same_errors=True), 110, 0.95),
    "whole documents at 0.8": (World(lambda rank: 0.201, same_errors=True, same_ranks=True), 100, 0.8),
    "whole documents at 0.99": (World(lambda rank: 0.0101, same_errors=True, same_ranks=True), 260, 0.99),
    "independent errors": (World(lambda rank: 0.051), 500, 0.95),
    "errors rise slowly": (World(lambda rank: 0.04 + 0.04 * rank, same_errors=True, same_ranks=True), 500, 0.95),
    "calibrated scores": (calibrated(hard), 500, 0.95),
    "the score decides": (World(lambda rank: rank > 0.6, same_ranks=True), 220, 0.95),
    "the top scores are wrong": (World(lambda rank: rank < 0.051, same_ranks=True), 110, 0.95),
}


@pytest.mark.parametrize("case", AT_THE_EDGE)
def test_the_promise_fails_in_at_most_a_tenth_of_the_trials(case):
    world, documents, precision = AT_THE_EDGE[case]
    assert world.trials(documents, precision, 200)[0] <= 0.1


def test_a_binomial_bound_on_pooled_values_fails_the_same_simulation():
    def accept_all_or_none(documents, precision):
        right = np.concatenate([right for _, right in documents])
        count, error = len(right), 1 - precision
        as_few = sum(math.comb(count, k) * error**k * precision ** (count - k) for k in range((~right).sum() + 1))
        return 0.0 if as_few <= 0.1 else None

    assert WHOLE_DOCUMENTS.trials(220, 0.95, 200, accept_all_or_none)[0] > 0.15


EASY = {
    "label noise": (calibrated(noisy), 220, 0.95, 0.9),
    "label noise, overconfident": (World(noisy, lambda rank: 1 - 0.01 * rank), 220, 0.95, 0.9),
    "label noise, underconfident": (World(noisy, lambda rank: 0.9 - 0.5 * rank), 220, 0.95, 0.9),
    "label noise at 0.8": (calibrated(noisy), 30, 0.8, 0.95),
    "a hard set": (calibrated(hard), 500, 0.95, 0.45),
    "a hard set, overconfident": (World(hard, lambda rank: 1 - 0.01 * rank), 500, 0.95, 0.4),
    "a hard set at 0.8": (calibrated(hard), 500, 0.8, 0.85),
    "all right": (World(lambda rank: 0), 60, 0.95, 1),
    "nearly all right at 0.99": (calibrated(lambda rank: noisy(rank) - 0.014), 500, 0.99, 0.85),
    "some whole documents wrong": (World(lambda rank: 0.02, same_errors=True), 600, 0.95, 0.75),
}


@pytest.mark.parametrize("case", EASY)
def test_most_of_what_can_be_accepted_is(case):
    world, documents, precision, share = EASY[case]
    assert world.trials(documents, precision, 50)[1].mean() >= share


def all_right(documents, values=VALUES):
    return [(np.full(values, 0.99), np.ones(values, bool))] * documents


def test_wrong_values_at_the_very_top_do_not_end_the_sequence():
    scores = np.linspace(1, 0.96, 220 * VALUES)
    right = np.arange(len(scores)) >= 12
    certificate = certify(list(zip(scores.reshape(VALUES, -1).T, right.reshape(VALUES, -1).T, strict=True)), 0.95, 5)
    assert (certificate.threshold, certificate.share, certificate.documents) == (0.96, 1, 220)
    assert certificate.measured == pytest.approx(1088 / 1100)
    assert certificate.more_documents is None


def test_tied_scores_are_accepted_together_or_not_at_all():
    document = np.array([0.9, 0.9, 0.9, 0.5, 0.5]), np.array([True, True, True, True, False])
    certificate = certify([document] * 300, 0.95, VALUES)
    assert (certificate.threshold, certificate.share, certificate.measured) == (0.9, 0.6, 1)


@pytest.mark.parametrize(("precision", "fewest"), [(0.8, 11), (0.95, 45), (0.99, 230)])
@pytest.mark.parametrize("documents", [0, 5])
def test_too_few_documents_say_how_many_more_are_needed(precision, fewest, documents):
    # No valid test can do with fewer than `fewest`, the least n for which precision ** n is at most 0.1.
    certificate = certify(all_right(documents), precision, VALUES)
    assert (certificate.threshold, certificate.share, certificate.measured) == (None, 0, None)
    needed = documents + certificate.more_documents
    assert fewest <= needed <= 1.15 * fewest
    assert certify(all_right(needed), precision, VALUES).threshold == 0.99


def test_no_number_of_documents_helps_a_model_that_is_often_wrong():
    certificate = certify(World(lambda rank: 0.3).draw(np.random.default_rng(0), 200), 0.95, VALUES)
    assert (certificate.threshold, certificate.more_documents) == (None, None)


def test_a_long_document_counts_as_one():
    assert certify(all_right(40, values=500), 0.95, VALUES).threshold is None
    wrong = np.full(500, 0.99), np.zeros(500, bool)
    assert certify([*all_right(200), wrong], 0.95, VALUES).threshold == 0.99


def test_documents_without_predictions_are_no_evidence():
    assert certify(all_right(10) + all_right(100, values=0), 0.95, VALUES).threshold is None


@pytest.mark.parametrize(
    ("documents", "precision"), [(all_right(1), 1), ([([np.nan], [True])], 0.9), ([([0.5, 0.5], [True])], 0.9)]
)
def test_senseless_input_is_refused(documents, precision):
    with pytest.raises(ValueError, match=r"precision|finite|each of its"):
        certify(documents, precision, VALUES)

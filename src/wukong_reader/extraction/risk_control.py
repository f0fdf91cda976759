"""Choosing the confidence at which values are accepted, so that accepted values are right as often as promised.

This is Learn-then-Test (arXiv 2110.01052), with the document as the unit, because a document's errors come together.

The test of one threshold is a bet. A document's loss is (wrong - allowed error rate * accepted) / `max_values`, and
the wealth is the product of (1 - stake * loss) over the documents. If the promise is false at that threshold, the mean
loss is not negative, so the expected wealth is at most 1, and it reaches 10 with a probability of at most a tenth.

Thresholds are tested from high to low. One unit of capital is divided between the places where the sequence starts,
and each threshold hands its capital on to the next (the fallback procedure, as a closed test). So bad luck among the
most confident values costs only the capital that started there.

The thresholds and their capital depend on the confidences, and never on which values are right. Given the confidences,
both are fixed and the documents are still independent, so the guarantee is exact for documents with such confidences.
"""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

CONFIDENCE = 0.9
MAX_THRESHOLDS = 128

_LOG_GOAL = -math.log(1 - CONFIDENCE)
# Each stake is a share of the most that can be bet. The boldest needs the fewest documents, but a document that is
# wholly wrong ruins it, so a little of the capital is bet more carefully.
_STAKES, _STAKE_CAPITAL = np.array([0.99, 0.6, 0.25]), np.array([0.8, 0.12, 0.08])
# These are multiples of the goal's log. The first start can win the smaller one, so that it survives some errors.
_START_MARGIN, _AMPLE_MARGIN = 1.5, 3
# A few of the top values are right even if the model is useless, so they say nothing of the documents needed.
_MIN_SHARE = 0.1
_MAX_DOCUMENTS = 1_000_000


@dataclass(frozen=True)
class Certificate:
    """Values with a confidence of `threshold` or more are right at least `precision` of the time. None accepts nothing.

    `share` is the share of the values in the `documents` that are accepted, and `measured` is their precision.
    With no threshold, about `more_documents` more would give one. It is None if the model is wrong too often for that.
    """

    threshold: float | None
    precision: float
    documents: int
    share: float = 0.0
    measured: float | None = None
    more_documents: int | None = None


@dataclass(frozen=True)
class _Bets:
    """The bets on T thresholds, from high to low. Each growth is the mean log of the factor that a document wins."""

    thresholds: np.ndarray
    shares: np.ndarray  # [T], of the values that are admitted
    growth: np.ndarray  # [stakes, T]
    best_growth: np.ndarray  # [T], at the boldest stake if every value were right
    expected_growth: np.ndarray  # [T], at the boldest stake if the confidences were exact

    def passed(self, documents: int) -> np.ndarray:
        """Return the indices of the thresholds that pass, if this many documents grow the wealth at these rates."""
        # Wealth is capped far above the goal, so that it cannot overflow.
        wealth = _STAKE_CAPITAL @ np.exp(np.minimum(documents * self.growth, 50))
        capital = np.append(0, np.cumsum(self._capital(documents)))
        # Suppose that the promise is false at some set of thresholds. Each of them bets the capital that started since
        # the one before, so their total has an expectation of at most 1. `least` is the lowest total of any such set
        # that ends at a given threshold.
        least = np.zeros(len(capital))
        for end in range(1, len(capital)):
            least[end] = (least[:end] + (capital[end] - capital[:end]) * wealth[end - 1]).min()
        return np.flatnonzero(least[1:] >= math.exp(_LOG_GOAL))

    def _capital(self, documents: int) -> np.ndarray:
        """Return the capital that starts at each threshold, [T].

        Half starts where the confidences first predict ample wealth, or else the most. They may be badly calibrated, so
        the rest is spread over all thresholds that admit enough values, with more for the early ones, which hand it on.
        """
        enough = documents * self.best_growth >= _START_MARGIN * _LOG_GOAL
        enough[-1] = True
        spread = np.where(enough, np.diff(self.shares, prepend=0) / self.shares, 0)
        capital = spread / spread.sum() / 2
        expected = np.minimum(documents * self.expected_growth, _AMPLE_MARGIN * _LOG_GOAL)
        capital[np.where(enough, expected, -np.inf).argmax()] += 1 / 2
        return capital


def certify(documents: Sequence[tuple[np.ndarray, np.ndarray]], precision: float, max_values: int) -> Certificate:
    """Find the lowest threshold at which held-out documents show, with `CONFIDENCE`, that `precision` is kept.

    Each document is the confidences of its predictions, and whether each is right. A document with more than
    `max_values` predictions counts as that many, both in the test and in the precision that is promised.
    """
    if not 0 < precision < 1 or max_values < 1:
        raise ValueError("precision must be between 0 and 1, and max_values at least 1")
    if any(len(confidences) != len(right) for confidences, right in documents):
        raise ValueError("a document must say of each of its predictions whether it is right")
    scored = [(np.asarray(scores, float), np.asarray(right, bool)) for scores, right in documents if len(scores)]
    if not scored:
        perfect = _bets([(np.ones(1), np.ones(1, bool))], precision, 1)
        return Certificate(None, precision, len(documents), more_documents=_more_documents(perfect, 0))
    confidences, right = (np.concatenate(part) for part in zip(*scored, strict=True))
    if not np.isfinite(confidences).all():
        raise ValueError("a confidence is not a finite number")
    bets = _bets(scored, precision, max_values)
    if not len(passed := bets.passed(len(scored))):
        return Certificate(None, precision, len(documents), more_documents=_more_documents(bets, len(scored)))
    threshold = float(bets.thresholds[passed[-1]])
    accepted = confidences >= threshold
    return Certificate(threshold, precision, len(documents), float(accepted.mean()), float(right[accepted].mean()))


def _bets(documents: Sequence[tuple[np.ndarray, np.ndarray]], precision: float, max_values: int) -> _Bets:
    sizes = np.array([len(confidences) for confidences, _ in documents])
    confidences, right = (np.concatenate(part) for part in zip(*documents, strict=True))
    ranks = np.linspace(0, len(confidences) - 1, MAX_THRESHOLDS).round().astype(int)
    rising = np.unique(np.sort(confidences)[ranks])
    # This is the first threshold that admits each value. Tied values have the same one.
    admitted_at = len(rising) - np.searchsorted(rising, confidences, side="right")
    cells = np.repeat(np.arange(len(sizes)), sizes) * len(rising) + admitted_at

    def growth(correct: np.ndarray, stakes: np.ndarray) -> np.ndarray:
        losses = np.bincount(cells, precision - correct, len(sizes) * len(rising)).reshape(len(sizes), -1).cumsum(1)
        # No document can lose more than `precision`, so these are at most 1.
        losses /= precision * np.maximum(sizes, max_values)[:, None]
        return np.array([np.log1p(-stake * losses).mean(0) for stake in stakes])

    return _Bets(
        thresholds=rising[::-1],
        shares=np.bincount(admitted_at).cumsum() / len(confidences),
        growth=growth(right, _STAKES),
        best_growth=growth(np.ones(len(right)), _STAKES[:1])[0],
        expected_growth=growth(confidences.clip(0, 1), _STAKES[:1])[0],
    )


def _more_documents(bets: _Bets, documents: int) -> int | None:
    """Return how many more documents like these it takes for a useful share of the values to be accepted."""

    def suffice(more: int) -> bool:
        return bool((bets.shares[bets.passed(documents + more)] >= _MIN_SHARE).any())

    too_few, enough = 0, 1
    while not suffice(enough):
        if enough > _MAX_DOCUMENTS or not (bets.growth[:, bets.shares >= _MIN_SHARE] > 0).any():
            return None
        too_few, enough = enough, 2 * enough
    return bisect.bisect_left(range(enough), True, too_few + 1, key=suffice)

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.ood import conformal_threshold, p_values, separation

TIED = st.lists(st.integers(0, 6), min_size=1, max_size=45)


def test_separation_by_hand():
    found = separation(range(-20, 0), [-10.5, -21, -22, -23])
    assert (found["auroc"], found["fpr95"]) == (0.875, 0.25)


def average_precision(wanted, others):
    return np.mean([sum(s >= score for s in wanted) / sum(s >= score for s in wanted + others) for score in wanted])


@given(TIED, TIED)
def test_separation_against_plain_loops_with_ties(familiar, unfamiliar):
    threshold = max(t for t in familiar if 100 * sum(score >= t for score in familiar) >= 95 * len(familiar))
    expected = {
        "auroc": np.mean([(a > b) + (a == b) / 2 for a in familiar for b in unfamiliar]),
        "fpr95": np.mean([score >= threshold for score in unfamiliar]),
        "aupr_in": average_precision(familiar, unfamiliar),
        "aupr_out": average_precision([-score for score in unfamiliar], [-score for score in familiar]),
    }
    assert separation(familiar, unfamiliar) == pytest.approx(expected)


@pytest.mark.parametrize("scores", [[], [math.nan], [[1.0]]])
def test_scores_that_cannot_be_ranked_are_refused(scores):
    with pytest.raises(ValueError, match="one or more finite numbers"):
        separation([1.0], scores)


@pytest.mark.parametrize(("count", "keep", "rank"), [(19, 0.95, 1), (38, 0.95, 1), (39, 0.95, 2), (9, 0.9, 1)])
def test_the_threshold_is_an_order_statistic(count, keep, rank):
    assert conformal_threshold(range(count, 0, -1), keep) == rank


def test_too_few_inputs_are_refused_with_the_number_needed():
    with pytest.raises(ValueError, match="needs 19 held-out inputs, and there are 18"):
        conformal_threshold(range(18))


@pytest.mark.parametrize("count", [19, 99])
def test_fresh_familiar_inputs_are_kept_at_the_rate_asked_for(count):
    random = np.random.default_rng(0)
    kept = [np.mean(random.gumbel(size=200) >= conformal_threshold(random.gumbel(size=count))) for _ in range(2000)]
    assert np.mean(kept) == pytest.approx(0.95, abs=0.003)


@given(st.lists(st.integers(0, 6), min_size=9, max_size=45), st.integers(-1, 7))
def test_a_score_passes_exactly_when_its_p_value_is_above_the_share_lost(held_out, score):
    (p_value, of_nan) = p_values(held_out, [score, math.nan])

    assert p_value == (1 + sum(other <= score for other in held_out)) / (len(held_out) + 1)
    assert (p_value > 0.1) == (score >= conformal_threshold(held_out, 0.9))
    assert of_nan == 0

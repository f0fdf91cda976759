"""The scorer that combines a p-value for each view."""

import numpy as np
import pytest
from scipy.stats import combine_pvalues
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from wukong_reader.ood import Evidence, conformal_threshold, make_scorer
from wukong_reader.ood.fisher import log_p_values

VIEWS = (6, 3, 4)


def drawn(random, count, shift=0.0):
    """The views depend on each other through a shared spread, and the second varies least."""
    features = 1 + random.normal(size=(count, 13)) * random.uniform(0.2, 1, (count, 1)) * np.repeat([1, 0.05, 1], VIEWS)
    features[:, 6] += shift
    return Evidence(features, views=VIEWS)


def test_the_score_is_fishers_statistic_of_leave_one_out_p_values():
    random = np.random.default_rng(0)
    familiar, asked = drawn(random, 400), drawn(random, 50)
    shares = []
    for columns in (slice(0, 6), slice(6, 9), slice(9, 13)):
        search = NearestNeighbors(n_neighbors=10, metric="cosine").fit(familiar.features[:, columns])
        usual, found = search.kneighbors()[0][:, -1], search.kneighbors(asked.features[:, columns])[0][:, -1]
        shares.append((usual >= found[:, None]).mean(axis=1))
    shares = np.array(shares)
    within = shares.min(axis=0) > 1 / 400

    scores = make_scorer("fisher").fit(familiar).score(asked)[within]

    # Interpolation puts each p-value between that share and the next, and float32 may swap two neighbours.
    low, high = (-combine_pvalues(np.minimum(shares[:, within] + it / 400, 1)).statistic / 2 for it in (-1, 2))
    assert within.sum() > 40 and (low <= scores).all() and (scores <= high).all()


def test_a_change_in_the_quietest_view_is_found_where_one_distance_misses_it():
    random = np.random.default_rng(0)
    familiar, asked = drawn(random, 300), Evidence.joined([drawn(random, 100), drawn(random, 100, shift=0.4)])

    found = {name: make_scorer(name).fit(familiar).score(asked) for name in ("fisher", "knn10")}

    is_familiar = np.arange(200) < 100
    assert roc_auc_score(is_familiar, found["fisher"]) > 0.98 and roc_auc_score(is_familiar, found["knn10"]) < 0.7


def test_a_threshold_keeps_the_promised_share_although_the_views_are_dependent():
    random, kept = np.random.default_rng(0), []
    for _ in range(400):
        scorer = make_scorer("fisher").fit(drawn(random, 30))
        scores = scorer.score(drawn(random, 39 + 100))
        kept.append(np.mean(scores[39:] >= conformal_threshold(scores[:39], 0.95)))

    assert np.mean(kept) == pytest.approx(0.95, abs=0.006)  # That is three standard errors.


def test_below_every_familiar_score_the_log_p_value_falls_as_the_lowest_do():
    # The lowest three lie 0.3 and 0.1 below the third, so 0.2 on average.
    usual = np.array([0, 0.2, 0.3, *np.linspace(0.4, 1, 7)])

    assert log_p_values(usual, np.array([2, 0.3, 0, -0.4])) == pytest.approx(np.log([1, 0.3, 0.1, 0.1 / np.e**2]))


def test_a_view_that_every_input_lacks_changes_nothing():
    random = np.random.default_rng(0)
    familiar, asked = drawn(random, 40), drawn(random, 10)
    wider = [Evidence(np.pad(it.features, [(0, 0), (0, 2)]), views=(*VIEWS, 2)) for it in (familiar, asked)]

    found = make_scorer("fisher").fit(wider[0]).score(wider[1])

    assert found == pytest.approx(make_scorer("fisher").fit(familiar).score(asked))


@pytest.mark.parametrize("views", [(2, 2), (5, 0), (6, -1)])
def test_views_must_divide_the_features(views):
    with pytest.raises(ValueError, match="views must be widths that add up to 5"):
        Evidence(np.ones((3, 5)), views=views)

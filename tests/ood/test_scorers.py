import math
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.ood import Evidence, make_scorer, neighbours, separation
from wukong_reader.ood.scorers import SCORERS

NAMES = [*SCORERS, "knn1", "knn10", "knn400", "knn10+energy"]


def clusters(count, width, classes=3, seed=0):
    """Features around their class's centre, with the logits of a linear layer that points at the centres."""
    centres, random = np.random.default_rng(99).normal(0, 2, (classes, width)), np.random.default_rng(seed)
    labels = np.arange(count) % classes
    features = (centres[labels] + random.normal(size=(count, width))).astype(np.float32)
    return Evidence(features, features @ centres.T / width), labels


@pytest.mark.parametrize(("name", "value"), [("msp", 0.665241), ("maxlogit", 2), ("energy", 2.407606)])
def test_logit_scores_by_hand(name, value):
    assert make_scorer(name).score(Evidence([[1.0]], [[2, 1, 0]])) == pytest.approx([value], abs=1e-6)


def test_huge_logits_do_not_overflow():
    evidence = Evidence([[1.0]], np.array([[6e4, 6e4]], np.float16))
    scores = [make_scorer(name).score(evidence)[0] for name in ("msp", "energy", "gradnorm")]
    assert scores == pytest.approx([0.5, 6e4 + math.log(2), 0])


def test_gradnorm_is_the_norm_of_autograds_gradient():
    torch.manual_seed(0)
    layer, features = torch.nn.Linear(6, 4).double(), torch.randn(5, 6).double()
    gradients = [torch.autograd.grad(-layer(row).log_softmax(0).mean(), layer.weight)[0] for row in features]

    found = make_scorer("gradnorm").score(Evidence(features.numpy(), layer(features).detach().numpy()))

    np.testing.assert_allclose(found, [gradient.abs().sum() for gradient in gradients])


def distances(features, labels, queries, as_one=False):
    """To the nearest class, under Ledoit and Wolf's formula written out."""
    means = {label: features[labels == label].mean(axis=0) for label in set(labels)}
    outer = [np.outer(row - means[label], row - means[label]) for row, label in zip(features, labels, strict=True)]
    sample = sum(outer) / len(outer)
    target = np.trace(sample) / len(sample) * np.eye(len(sample))
    share = min(
        1, sum(((each - sample) ** 2).sum() for each in outer) / len(outer) ** 2 / ((sample - target) ** 2).sum()
    )
    covariance, centre = (1 - share) * sample + share * target, features.mean(axis=0)
    if as_one:
        covariance += sum(np.outer(means[label] - centre, means[label] - centre) for label in labels) / len(labels)
        means = {"all": centre}
    inverse = np.linalg.inv(covariance)
    return np.array([min((row - mean) @ inverse @ (row - mean) for mean in means.values()) for row in queries])


@pytest.mark.parametrize(("count", "width", "classes"), [(60, 5, 3), (12, 40, 3), (20, 6, 1)])
def test_mahalanobis_against_plain_loops(count, width, classes):
    (familiar, labels), (inputs, _) = clusters(count, width, classes), clusters(7, width, 5, seed=1)
    bank, queries = familiar.features.astype(float), inputs.features.astype(float)
    unit_bank, unit_queries = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (bank, queries))
    expected = {
        "mahalanobis": -distances(bank, labels, queries),
        "mahalanobis-norm": -distances(unit_bank, labels, unit_queries),
    }
    if classes > 1:
        expected["mahalanobis-relative"] = distances(bank, labels, queries, True) - distances(bank, labels, queries)

    for name, values in expected.items():
        named = [f"class {label}" for label in labels]
        np.testing.assert_allclose(make_scorer(name).fit(familiar, named).score(inputs), values, rtol=1e-8)


def test_vim_by_hand():
    # x is the main axis. The familiar residuals are all 1 and the largest logits 3, so a residual counts three times.
    familiar = Evidence(np.add([[9, 1], [9, -1], [-9, 1], [-9, -1]], 5), [[3, 0]] * 4)

    found = make_scorer("vim").fit(familiar).score(Evidence([[500, 5], [5, 7]], [[0, 0]] * 2))

    assert found == pytest.approx([math.log(2), math.log(2) - 6])


@given(st.integers(1, 40), st.integers(1, 45), st.integers(0, 99))
def test_knn_against_a_sort_with_ties_zeros_and_k_above_the_bank(count, k, seed):
    bank, queries = np.split(np.random.default_rng(seed).integers(-1, 2, (count + 9, 3)), [count])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "QUERY_BLOCK", 4)
        patch.setattr(neighbours, "BANK_BLOCK", 6)
        found = make_scorer(f"knn{k}").fit(Evidence(bank)).score(Evidence(queries))

    for query, score in zip(queries, found, strict=True):
        cosines = sorted((query @ row / (math.hypot(*query) * math.hypot(*row) or 1) for row in bank), reverse=True)
        assert score == pytest.approx(cosines[:k][-1], abs=1e-6)


def test_a_sum_weighs_its_parts_alike_and_no_input_is_its_own_neighbour():
    (familiar, labels), (fresh, _) = clusters(1000, 8), clusters(1000, 8, seed=1)
    alone = make_scorer("knn1+knn1").fit(familiar, labels).score(fresh) / 2
    louder = [Evidence(each.features, each.logits * 100) for each in (familiar, fresh)]

    both = make_scorer("knn1+maxlogit").fit(familiar, labels).score(fresh)

    assert (alone.mean(), alone.std()) == pytest.approx((0, 1), abs=0.25)
    np.testing.assert_allclose(make_scorer("knn1+maxlogit").fit(louder[0], labels).score(louder[1]), both, atol=1e-9)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "knn400"])
def test_familiar_inputs_score_higher_with_fewer_samples_than_dimensions(name):
    (familiar, labels), (fresh, _) = clusters(150, 768), clusters(50, 768, seed=1)
    strange = np.random.default_rng(2).normal(0, 2.2, (50, 768)).astype(np.float32)
    scorer = make_scorer(name).fit(familiar, labels)

    unfamiliar = Evidence(strange, strange @ np.random.default_rng(99).normal(0, 2, (3, 768)).T / 768)

    assert separation(scorer.score(fresh), scorer.score(unfamiliar))["auroc"] > 0.99


@pytest.mark.parametrize("name", NAMES)
def test_a_row_that_is_not_finite_gets_nan_and_changes_no_other(name):
    (familiar, labels), (inputs, _) = clusters(30, 4), clusters(4, 4, seed=1)
    scorer = make_scorer(name).fit(familiar, labels)
    clean = scorer.score(inputs)
    inputs.features[0, 0], inputs.logits[2, 1] = np.nan, np.inf

    np.testing.assert_allclose(scorer.score(inputs), clean * [np.nan, 1, np.nan, 1], rtol=1e-5)
    assert scorer.score(inputs[:0]).shape == (0,)


@pytest.mark.parametrize("name", ["mahalanobis", "mahalanobis-norm", "vim", "knn10"])
def test_one_familiar_input_is_nearer_itself_than_another(name):
    inputs = Evidence([[1.0, 2], [-2, 1]], [[1.0], [1]])
    itself, other = make_scorer(name).fit(inputs[:1]).score(inputs)
    assert itself > other


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: make_scorer("knn0"), "'knn0' is not knn and a number, or one of msp"),
        (lambda: make_scorer("knn5").score(Evidence([[1]])), "has not been fitted"),
        (lambda: make_scorer("knn5").fit(Evidence([[1, 2]])).score(Evidence([[1]])), "features of width 1"),
        (lambda: make_scorer("msp").score(Evidence([[1]])), "needs logits"),
        (lambda: make_scorer("knn5").fit(Evidence([[math.nan]])), "finite values"),
        (lambda: make_scorer("knn5").fit(Evidence([[1]]), [0, 1]), "as many labels"),
        (lambda: make_scorer("mahalanobis-relative").fit(Evidence([[1], [2]])), "needs two classes"),
        (lambda: Evidence([[1], [2]], [[1]]), "logits must have a row for each input"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()


def test_it_imports_no_framework():
    subprocess.run(
        [sys.executable, "-c", "import sys, wukong_reader.ood; assert 'mindspore' not in sys.modules"], check=True
    )

"""A gate on made-up features, with no model."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from tests.networks.batching.samples import form
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.ood import Evidence
from wukong_reader.ood.bank import Bank, FeatureSet, Origin
from wukong_reader.ood.gate import Gate
from wukong_reader.ood.threshold import file_threshold, page_threshold, pages_needed
from wukong_reader.page import PageWarning, Region
from wukong_reader.pipeline.decide import decide
from wukong_reader.results import Reason, Result

USUAL, ODD = np.array([1.0, 0.1]), np.array([-1.0, 0.0])


@pytest.fixture
def gate():
    features = np.array([[1, 0], [1, 1], [0, 1], [1, -2]], np.float32)
    origins = [Origin(f"{row}.png", 1, "form") for row in range(4)]
    return Gate(Bank(FeatureSet(origins, Evidence(features)), np.zeros(0)), "knn1", 0.95, np.linspace(0.9, 1, 99))


def judged(gate, *features, reasons=()):
    result = Result(file="a.pdf", pages=[form()] * len(features), reasons=reasons)
    return decide(Prediction(result, {number: Evidence(row[None]) for number, row in enumerate(features, 1)}), gate)


def test_a_familiar_page_is_accepted_and_names_its_neighbours(gate):
    result = judged(gate, USUAL)

    found = result.to_json()["pages"][0]["familiarity"]
    assert (result.verdict, result.reasons) == ("accept", [])
    assert (found["score"], found["threshold"]) == pytest.approx((1.01**-0.5, 0.9 + 0.4 / 98))
    assert [(each["file"], each["similarity"]) for each in found["nearest"]] == [
        ("0.png", 0.995),
        ("1.png", 0.774),
        ("3.png", 0.356),
    ]


def test_one_unfamiliar_page_sends_its_file_to_review(gate):
    result = judged(gate, USUAL, ODD, USUAL)

    assert (result.verdict, [(reason.code, reason.page) for reason in result.reasons]) == (
        "review",
        [("unfamiliar", 2)],
    )


def test_a_score_that_is_not_finite_goes_to_review_and_stays_out_of_the_json(gate):
    result = judged(gate, np.array([np.nan, 1]))

    assert (result.verdict, result.reasons[0].code, result.familiarity) == ("review", "not_finite", {})


def test_a_page_that_could_not_be_read_outweighs_familiar_ones(gate):
    assert judged(gate, USUAL, reasons=[Reason("no_words", 2, "")]).verdict == "review"
    assert judged(gate).verdict == "review"


def test_with_no_gate_nothing_is_accepted_and_a_reason_still_sends_a_file_to_review():
    assert judged(None, ODD).verdict == "uncalibrated"
    assert judged(None, USUAL, reasons=[Reason("no_words", 2, "")]).verdict == "review"


@pytest.mark.parametrize(("keep", "pages"), [(0.95, 19), (0.9, 9), (0.99, 99), (0.5, 1)])
def test_the_pages_that_a_threshold_needs(keep, pages):
    assert pages_needed(keep) == pages


@pytest.mark.parametrize(("pages", "low", "high"), [(1, 0.947, 0.953), (5, 0.945, 0.96), (40, 0.92, 0.99)])
def test_familiar_files_are_kept_at_the_rate_asked_for_whatever_their_length(pages, low, high):
    """40 pages lie past what 99 held-out pages can promise, so there the rate is an estimate."""
    random = np.random.default_rng(0)
    thresholds = [page_threshold(-random.gumbel(size=99), 0.95, pages) for _ in range(3000)]
    page_probability = np.exp(-np.exp(thresholds))  # the Gumbel distribution's, exactly

    assert low < np.mean(page_probability**pages) < high


def test_a_longer_file_has_a_lower_threshold_that_stays_finite():
    held_out = np.random.default_rng(0).normal(size=50)
    thresholds = [page_threshold(held_out, 0.95, pages) for pages in (1, 2, 3, 10, 5000)]

    assert thresholds == sorted(thresholds, reverse=True) and np.isfinite(thresholds).all()


def test_each_region_gets_its_own_score_and_a_page_with_none_goes_to_review(gate):
    regions = [Region("table", 1, (0, 0, 9, 9), confidence) for confidence in (0.9, 0.5, 0.49)]
    result = Result(file="a.pdf", pages=[form(), replace(form(), number=2)], regions=regions)
    evidence = {1: Evidence(np.array([USUAL, ODD])), 2: Evidence(np.zeros((0, 2)))}

    result = decide(Prediction(result, evidence, "regions", min_confidence=0.5), gate)

    usual, odd = (region["familiarity"] for region in result.to_json()["regions"])
    assert (usual["score"], odd["score"]) == pytest.approx((1.01**-0.5, 0), abs=1e-6)
    assert usual["threshold"] == pytest.approx(0.9 + 0.4 / 98) and result.familiarity[1].score == odd["score"]
    assert [(reason.code, reason.page) for reason in result.reasons] == [("unfamiliar", 1), ("no_regions", 2)]


@pytest.mark.parametrize("gated", [True, False])
def test_a_warning_sends_a_familiar_file_to_review(gate, gated):
    warnings = tuple(PageWarning("unread_area", "a part was not read", box) for box in [(1, 2, 3.004, 4), None])
    result = Result(file="a.pdf", pages=[form(), replace(form(), number=2, warnings=warnings)])

    printed = decide(
        Prediction(result, dict.fromkeys((1, 2), Evidence(USUAL[None]))), gate if gated else None
    ).to_json()

    said = {"code": "unread_area", "message": "a part was not read"}
    assert (printed["verdict"], printed["reasons"]) == ("review", [said | {"page": 2}])
    assert [page["warnings"] for page in printed["pages"]] == [[], [said | {"box": [1, 2, 3, 4]}, said | {"box": None}]]


def test_many_doubtful_pages_make_a_long_file_unfamiliar_though_one_would_not():
    held_out = np.arange(1.0, 1000)  # A score just over k has a p-value of (k + 1) / 1000.

    def unfamiliar(*scores):
        return int((np.array(scores) < file_threshold(held_out, 0.95, np.array(scores))).sum())

    assert unfamiliar(3.5, *[500] * 9) == 1
    assert unfamiliar(17.5, *[500] * 9) == 0
    assert unfamiliar(*[17.5] * 3, *[500] * 7) == 0
    assert unfamiliar(*[17.5] * 4, *[500] * 6) == 4
    assert unfamiliar(*[60] * 10) == 0


@pytest.mark.parametrize("alike", [0, 0.7, 1])
def test_long_familiar_files_get_through_however_alike_their_pages_are(alike):
    random = np.random.default_rng(0)
    held_out = norm.ppf(np.arange(1, 4000) / 4000)
    files = alike**0.5 * random.normal(size=(2000, 1)) + (1 - alike) ** 0.5 * random.normal(size=(2000, 8))

    caught = [scores.min() < file_threshold(held_out, 0.95, scores) for scores in files]

    assert 0.02 < np.mean(caught) < 0.065

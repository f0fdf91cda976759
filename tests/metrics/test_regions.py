import json
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.metrics.regions import compare_regions, region_scores
from wukong_reader.page import Document, Region
from wukong_reader.page.geometry import iou

BOX = (0, 0, 10, 10)
boxes = st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(7, 13), st.integers(7, 13))
regions = st.lists(
    st.builds(Region, st.sampled_from(["text", "table"]), st.integers(1, 2), boxes, st.floats(0, 1)), max_size=6
)


def document(*regions):
    return Document(file="a", pages=(), regions=regions)


def hits(pairs, label, threshold):
    """(confidence, whether it is right) for each prediction, the most confident first."""
    free = [(file, it) for file, (gold, _) in enumerate(pairs) for it in gold.regions if it.label == label]
    found = [(file, it) for file, (_, other) in enumerate(pairs) for it in other.regions if it.label == label]
    for file, region in sorted(found, key=lambda item: (-item[1].confidence, item[0], item[1].page)):
        near = [(iou(it.box, region.box), n) for n, (at, it) in enumerate(free) if (at, it.page) == (file, region.page)]
        share, index = max(near, default=(0, 0))
        if share >= threshold:
            del free[index]
        yield region.confidence, share >= threshold


def plain_ap(pairs, label, threshold):
    count = sum(region.label == label for gold, _ in pairs for region in gold.regions)
    right, curve = 0, []
    for rank, (_, hit) in enumerate(hits(pairs, label, threshold), 1):
        right += hit
        curve.append((right / count, right / rank))
    return fmean(max((p for recall, p in curve if recall >= level), default=0) for level in np.linspace(0, 1, 101))


@given(st.lists(st.tuples(regions, regions), max_size=3))
def test_scores_equal_a_plain_loops(files):
    pairs = [(document(*gold), document(*found)) for gold, found in files]
    labels = {region.label for gold, _ in files for region in gold}
    ap = {label: [plain_ap(pairs, label, threshold) for threshold in np.linspace(0.5, 0.95, 10)] for label in labels}
    means = np.mean(list(ap.values()) or [[0] * 10], axis=0)
    scores = region_scores(pairs)
    assert [scores["map"], scores["ap50"], scores["ap75"]] == pytest.approx([means.mean(), means[0], means[5]])
    for label, values in ap.items():
        row = scores["labels"][label]
        assert [row["map"], row["ap50"]] == pytest.approx([fmean(values), values[0]])


@given(regions, regions)
def test_errors_are_those_of_the_confident_predictions(gold, found):
    pair = document(*gold), document(*found)
    sure = [hit for label in ("text", "table") for confidence, hit in hits([pair], label, 0.5) if confidence >= 0.5]
    assert list(map(len, compare_regions(*pair))) == [sum(sure), len(gold) - sum(sure), len(sure) - sum(sure)]


def test_a_page_without_gold_costs_precision_and_a_label_without_gold_does_not(capfd):
    gold = document(Region("text", 1, BOX))
    found = document(Region("text", 2, BOX, 0.9), Region("text", 1, (0, 0, 10, 7.2), 0.8), Region("logo", 1, BOX, 1))
    scores = json.loads(json.dumps(region_scores([(gold, found)])))
    assert [scores["map"], scores["ap50"], scores["ap75"]] == pytest.approx([0.25, 0.5, 0])
    assert scores["labels"]["logo"] == {"map": None, "ap50": None, "count": 0}
    assert region_scores([(gold, document())])["labels"] == {"text": {"map": 0, "ap50": 0, "count": 1}}
    assert capfd.readouterr().out == ""

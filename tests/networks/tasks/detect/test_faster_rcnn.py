"""Anchors, box coding, suppression and levels against plain loops."""

import math

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor

from wukong_reader.networks.layers import boxes
from wukong_reader.networks.tasks.detect.anchors import anchor_boxes, anchor_targets
from wukong_reader.networks.tasks.detect.head import MultiLevelRoiAlign
from wukong_reader.networks.tasks.detect.proposals import NonMaxSuppression
from wukong_reader.networks.tasks.detect.task import detections
from wukong_reader.page import geometry
from wukong_reader.settings import DetectSettings

SETTINGS = DetectSettings(anchor_sizes=(4, 8), anchor_ratios=(0.5, 1, 4))


def random_boxes(seed, *shape):
    corners = np.sort(np.random.default_rng(seed).uniform(0, 0.95, (*shape, 2, 2)), -2)
    return (corners.reshape(*shape, 4) + [0, 0, 0.02, 0.02]).astype(np.float32)


def suppressed(candidates, order, threshold):
    kept = []
    for index in order:
        if all(geometry.iou(candidates[index], candidates[other]) <= threshold for other in kept):
            kept.append(index)
    return kept


def test_anchors_are_centred_on_their_cells_with_the_area_and_ratio_asked_for():
    expected = []
    for stride in (4, 8, 16, 32):
        for y in np.arange(stride / 2, 64, stride):
            for x in np.arange(stride / 2, 64, stride):
                for size in SETTINGS.anchor_sizes:
                    for ratio in SETTINGS.anchor_ratios:
                        height = math.sqrt((size * stride) ** 2 / ratio)
                        expected.append(
                            [x - height * ratio / 2, y - height / 2, x + height * ratio / 2, y + height / 2]
                        )

    np.testing.assert_allclose(anchor_boxes(64, SETTINGS) * 64, expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_anchors_are_matched_as_the_paper_says(seed):
    anchors, objects = anchor_boxes(64, SETTINGS), np.vstack([random_boxes(seed, 3), [[0.1, 0.5, 0.9, 0.51]]])
    ious = np.array([[geometry.iou(anchor, box) for box in objects] for anchor in anchors.tolist()])
    wanted = (ious.max(1) >= 0.7) | np.isclose(ious, ious.max(0), rtol=1e-4, atol=0).any(1)
    ignored = ~wanted & (ious.max(1) >= 0.3)

    found = anchor_targets(anchors, objects)

    assert np.array_equal(found["objectness"], wanted) and np.array_equal(found["anchor_weights"] == 0, ignored)
    assert found["anchor_weights"].sum() == pytest.approx(256, rel=1e-4)
    assert found["anchor_weights"][wanted].sum() == pytest.approx(min(wanted.sum(), 128), rel=1e-4)
    real = found["object_anchor_weights"] > 0
    assert wanted[found["object_anchors"][real]].all() and real.sum() == min(wanted.sum(), 128)
    chosen = ious[found["object_anchors"][real]]
    np.testing.assert_allclose(chosen[np.arange(real.sum()), found["anchor_objects"][real]], chosen.max(1), atol=1e-5)


def test_a_page_with_no_objects_is_all_background():
    found = anchor_targets(anchor_boxes(64, SETTINGS), np.zeros((0, 4)))

    assert not found["objectness"].any() and not found["object_anchor_weights"].any()
    assert found["anchor_weights"].sum() == pytest.approx(256, rel=1e-4)


def test_box_coding_follows_its_formula_and_decoding_undoes_it(runtime):
    wanted, references = random_boxes(0, 50), random_boxes(1, 50)
    expected = []
    for (x0, y0, x1, y1), (left, top, right, bottom) in zip(wanted, references, strict=True):
        width, height = right - left, bottom - top
        steps = [(x0 + x1 - left - right) / 2 / width, (y0 + y1 - top - bottom) / 2 / height]
        expected.append([*steps, math.log((x1 - x0) / width), math.log((y1 - y0) / height)])

    deltas = boxes.encode(Tensor(wanted), Tensor(references))

    np.testing.assert_allclose(deltas.asnumpy(), expected, atol=1e-4)
    np.testing.assert_allclose(boxes.decode(deltas, Tensor(references)).asnumpy(), wanted, atol=1e-5)
    wild = boxes.decode(Tensor([[0, 0, 1e4, 1e4]], ms.float32), Tensor([[0.4, 0.4, 0.6, 0.6]], ms.float32))
    assert wild.asnumpy().tolist() == [[0, 0, 1, 1]]


def test_proposals_are_the_survivors_in_order_and_then_the_best_of_the_rest(runtime):
    candidates = random_boxes(0, 3, 80)
    candidates[2] = candidates[2, :5].repeat(16, 0)

    found = NonMaxSuppression(12, 0.3)(Tensor(candidates)).asnumpy()

    for ours, page in zip(found, candidates, strict=True):
        kept = suppressed(page, range(80), 0.3)
        np.testing.assert_array_equal(ours, page[(kept + [n for n in range(80) if n not in kept])[:12]])


@pytest.mark.parametrize("seed", range(4))
def test_detections_are_suppressed_within_each_class(seed):
    candidates, logits = random_boxes(seed, 40), np.random.default_rng(seed).normal(0, 2, (40, 4))
    probabilities = np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
    expected = [
        (index, label)
        for label in range(3)
        for index in suppressed(
            candidates, [n for n in np.argsort(-probabilities[:, label]) if probabilities[n, label] > 0.05], 0.5
        )
    ]

    found = detections(candidates, logits)

    assert [it[:2] for it in found] == sorted(expected, key=lambda it: -probabilities[it])
    assert [it[2] for it in found] == pytest.approx([probabilities[it[:2]] for it in found])


def test_a_box_is_read_on_the_level_of_its_size_and_at_its_place(runtime):
    """Each level holds its number, and each cell's x and y."""
    levels = [
        np.stack([np.full((s, s), n), *(np.mgrid[:s, :s][::-1] + 0.5) / s]) for n, s in enumerate((224, 112, 56, 28))
    ]
    given = np.array(
        [[0.1, 0.5, 0.9, 0.51], [0.2, 0.1, 0.4, 0.3], [0.5, 0.6, 0.9, 0.9], [0.1, 0.2, 0.9, 0.95], [0, 0, 1, 1]]
    )
    sizes = 896 * np.sqrt([geometry.area(box) for box in given])

    crops = MultiLevelRoiAlign(896)(
        [Tensor(it[None], ms.float32) for it in levels], Tensor(given[None], ms.float32)
    ).asnumpy()

    expected = np.clip(np.floor(4 + np.log2(sizes / 224)), 2, 5) - 2
    np.testing.assert_allclose(crops[:, 0], np.broadcast_to(expected[:, None, None], (5, 7, 7)), atol=1e-4)
    np.testing.assert_allclose(crops[:, 1:, 3, 3], (given[:, :2] + given[:, 2:]) / 2, atol=1e-4)
    assert set(expected) == {0, 1, 2, 3}

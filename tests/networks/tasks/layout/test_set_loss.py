"""The matcher and the set loss against transformers' DETR."""

import mindspore as ms
import numpy as np
import pytest
import torch
from transformers.loss.loss_for_object_detection import HungarianMatcher, ImageLoss

from wukong_reader.networks.tasks.layout.set_loss import SetLoss

QUERIES, CLASSES, COUNTS = 12, 3, (5, 0, 12, 1)


def boxes(random, *shape):
    return np.concatenate([random.uniform(0.2, 0.8, (*shape, 2)), random.uniform(0.02, 0.4, (*shape, 2))], -1)


@pytest.fixture(scope="module")
def loss(runtime):
    return SetLoss(l1=5.0, giou=2.0)


@pytest.fixture(scope="module")
def differentiate(loss):
    return ms.grad(loss, (0, 1))


def case(seed):
    """Logits, boxes, classes, wanted boxes, real slots and class weights."""
    random = np.random.default_rng(seed)
    real = np.arange(QUERIES) < np.array(COUNTS)[:, None]
    classes = np.where(real, random.integers(CLASSES, size=real.shape), CLASSES).astype(np.int32)
    arrays = random.normal(0, 2, (*real.shape, CLASSES + 1)), boxes(random, *real.shape), boxes(random, *real.shape)
    logits, found, wanted = (array.astype(np.float32) for array in arrays)
    return logits, found, classes, wanted, real.astype(np.float32), np.where(real, 1, 0.1).astype(np.float32)


@pytest.mark.parametrize("seed", range(5))
def test_matches_losses_and_gradients_are_those_of_transformers(loss, differentiate, seed):
    logits, found, classes, wanted, real, weights = arrays = case(seed)
    outputs = {
        "logits": torch.tensor(logits, requires_grad=True),
        "pred_boxes": torch.tensor(found, requires_grad=True),
    }
    targets = [
        {"class_labels": torch.tensor(classes[row, :count]).long(), "boxes": torch.tensor(wanted[row, :count])}
        for row, count in enumerate(COUNTS)
    ]
    matcher = HungarianMatcher(class_cost=1, bbox_cost=5, giou_cost=2)
    theirs = ImageLoss(matcher, CLASSES, 0.1, ["labels", "boxes"])(outputs, targets)
    expected = torch.stack([theirs[name] for name in ("loss_ce", "loss_bbox", "loss_giou")])
    counts = np.array([weights.sum(), real.sum(), real.sum()])
    (expected * torch.tensor(counts)).sum().backward()

    tensors = [ms.Tensor(array) for array in arrays]
    slots = loss.matcher(*tensors[:5]).asnumpy()

    for row, (queries, objects) in enumerate(matcher(outputs, targets)):
        assert slots[row, queries.tolist()].tolist() == objects.tolist()
    np.testing.assert_allclose(loss(*tensors).asnumpy() / counts, expected.detach(), atol=1e-5)
    for gradient, output in zip(differentiate(*tensors), outputs.values(), strict=True):
        np.testing.assert_allclose(gradient.asnumpy(), output.grad, atol=1e-4)


def test_an_overflow_gives_a_loss_that_is_not_finite_and_no_error(loss):
    arrays = case(0)
    arrays[0][0, 0], arrays[1][0, 0] = np.nan, np.inf

    assert not np.isfinite(loss(*map(ms.Tensor, arrays)).asnumpy()).any()

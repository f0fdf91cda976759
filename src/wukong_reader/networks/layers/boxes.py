"""Box operations on tensors. `corners` are (x0, y0, x1, y1) and `centred` are (x, y, width, height), both in 0..1."""

import math

from mindspore import Tensor, ops

MIN_SIDE = 1e-3
MAX_GROWTH = math.log(1000 / 16)


def corners_of(centred: Tensor) -> Tensor:
    middle, half = centred[..., :2], centred[..., 2:] / 2
    return ops.concat([middle - half, middle + half], -1)


def centred_of(corners: Tensor) -> Tensor:
    near, far = corners[..., :2], corners[..., 2:]
    return ops.concat([(near + far) / 2, ops.maximum(far - near, MIN_SIDE)], -1)


def encode(corners: Tensor, references: Tensor) -> Tensor:
    """Return R-CNN's regression deltas: the centre's offset in units of the reference's size, and log size ratios."""
    box, reference = centred_of(corners), centred_of(references)
    sides = reference[..., 2:]
    return ops.concat([(box[..., :2] - reference[..., :2]) / sides, ops.log(box[..., 2:] / sides)], -1)


def decode(deltas: Tensor, references: Tensor) -> Tensor:
    """Apply R-CNN's deltas to the reference boxes, and return corners clipped to the page."""
    reference = centred_of(references)
    sides, growth = reference[..., 2:], ops.exp(ops.minimum(deltas[..., 2:], MAX_GROWTH))
    corners = corners_of(ops.concat([reference[..., :2] + deltas[..., :2] * sides, sides * growth], -1))
    return ops.minimum(ops.relu(corners), 1)


def iou(first: Tensor, second: Tensor) -> Tensor:
    """Return the IoU [...] of two sets of corners [..., 4] that broadcast."""
    intersection, union, _ = _areas(first, second)
    return intersection / (union + 1e-12)


def generalised_iou(first: Tensor, second: Tensor) -> Tensor:
    """Return the GIoU: the IoU minus the fraction of the enclosing box that neither box covers."""
    intersection, union, enclosing = _areas(first, second)
    return intersection / (union + 1e-12) - (enclosing - union) / (enclosing + 1e-12)


def _areas(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    left, top, right, bottom = ops.unstack(first, -1)
    x0, y0, x1, y1 = ops.unstack(second, -1)
    across = ops.relu(ops.minimum(right, x1) - ops.maximum(left, x0))
    intersection = across * ops.relu(ops.minimum(bottom, y1) - ops.maximum(top, y0))
    union = (right - left) * (bottom - top) + (x1 - x0) * (y1 - y0) - intersection
    enclosing = (ops.maximum(right, x1) - ops.minimum(left, x0)) * (ops.maximum(bottom, y1) - ops.minimum(top, y0))
    return intersection, union, enclosing

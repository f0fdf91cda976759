"""Boxes in a graph. `corners` are (x0, y0, x1, y1) and `centred` are (x, y, width, height), both in 0..1."""

from mindspore import Tensor, ops


def corners_of(centred: Tensor) -> Tensor:
    middle, half = centred[..., :2], centred[..., 2:] / 2
    return ops.concat([middle - half, middle + half], -1)


def generalised_iou(first: Tensor, second: Tensor) -> Tensor:
    """IoU, less the share of the box round both that neither covers. Corners [..., 4] that broadcast -> [...]."""
    left, top, right, bottom = ops.unstack(first, -1)
    x0, y0, x1, y1 = ops.unstack(second, -1)
    across = ops.relu(ops.minimum(right, x1) - ops.maximum(left, x0))
    shared = across * ops.relu(ops.minimum(bottom, y1) - ops.maximum(top, y0))
    either = (right - left) * (bottom - top) + (x1 - x0) * (y1 - y0) - shared
    around = (ops.maximum(right, x1) - ops.minimum(left, x0)) * (ops.maximum(bottom, y1) - ops.minimum(top, y0))
    return shared / (either + 1e-12) - (around - either) / (around + 1e-12)

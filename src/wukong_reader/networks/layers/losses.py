"""Losses that several tasks use, in FP32."""

import mindspore as ms
from mindspore import Tensor, ops


def cross_entropy_sum(logits: Tensor, classes: Tensor, weights: Tensor) -> Tensor:
    """Return the weighted sum of the cross-entropy, for logits [..., K] and classes and weights [...].

    A weight of 0 ignores a position. There is no ignore index, because Ascend must never index with -100.
    """
    flat = logits.astype(ms.float32).reshape(-1, logits.shape[-1])
    chosen = ops.one_hot(classes.reshape(-1), flat.shape[1], Tensor(1, ms.float32), Tensor(0, ms.float32))
    return (ops.SoftmaxCrossEntropyWithLogits()(flat, chosen)[0] * weights.reshape(-1)).sum()


def smooth_l1(errors: Tensor) -> Tensor:
    """Return the smooth L1 (Huber) loss of each error: half its square up to 1, and linear beyond."""
    sizes = ops.abs(errors)
    near = ops.minimum(sizes, 1)
    return near * (sizes - near / 2)

"""Gathering, pooling and normalising token vectors."""

import mindspore as ms
from mindspore import Tensor, ops


def masked_mean(tokens: Tensor, mask: Tensor) -> Tensor:
    """Return the mean [B, H] of tokens [B, L, H] under a mask [B, L].

    It is a matrix product, because MindSpore broadcasts slowly on a CPU.
    """
    shares = mask / ops.maximum(mask.sum(-1, keepdims=True), 1)
    return ops.bmm(shares.expand_dims(1), tokens.astype(ms.float32)).squeeze(1)


def unit_vectors(vectors: Tensor) -> Tensor:
    exact = vectors.astype(ms.float32)
    return exact * ops.rsqrt((exact * exact).sum(-1, keepdims=True) + 1e-12)


def standardised(vectors: Tensor) -> Tensor:
    """Scale vectors to mean 0 and standard deviation 1 along the last axis."""
    width = vectors.shape[-1:]
    return ops.LayerNorm(-1, -1, 1e-5)(vectors, ops.ones(width, ms.float32), ops.zeros(width, ms.float32))[0]


def gather_positions(values: Tensor, places: Tensor) -> Tensor:
    """Gather values [B, L, ...] at positions [B, P], giving [B, P, ...]. One flat gather works on every device."""
    rows, length = values.shape[:2]
    flat_places = places + ops.arange(rows).astype(ms.int32).reshape(rows, 1) * length
    return ops.gather(values.reshape((rows * length,) + values.shape[2:]), flat_places, 0)

"""One vector for a row of tokens."""

import mindspore as ms
from mindspore import Tensor, ops


def masked_mean(tokens: Tensor, mask: Tensor) -> Tensor:
    """tokens [B, L, H] and mask [B, L] -> [B, H]. As a product, because MindSpore broadcasts slowly on a CPU."""
    shares = mask / ops.maximum(mask.sum(-1, keepdims=True), 1)
    return ops.bmm(shares.expand_dims(1), tokens.astype(ms.float32)).squeeze(1)


def unit_vectors(vectors: Tensor) -> Tensor:
    exact = vectors.astype(ms.float32)
    return exact * ops.rsqrt((exact * exact).sum(-1, keepdims=True) + 1e-12)

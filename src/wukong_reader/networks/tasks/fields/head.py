"""The head that scores each word as the start, the end and a part of each slot's value."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.layers.spatial_bias import MASKED

PRIOR = -4.0  # Few words belong to a value, so every logit starts low.


class ValueHead(nn.Cell):
    """Gives `span_logits` [B, L, 3 * slots], read at each word's first token. The start token stands for "none".

    In training, `windows` consecutive rows are one document, and a field's start and end compete over all of them.
    """

    def __init__(self, width: int, slots: int, windows: int) -> None:
        super().__init__()
        self.scorer, self.windows = dense(width, 3 * slots), windows

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        return {"span_logits": self._logits(encoding), "features": masked_mean(encoding["tokens"], batch["mask"])}

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        return self.value_losses(encoding, batch)

    def value_losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        logits, targets = self._logits(encoding), batch["span_targets"]
        rows, length, channels = logits.shape
        by_document = (rows // self.windows, self.windows * length, channels)
        allowed = logits + ((1 - batch["choices"]) * MASKED).expand_dims(2)
        everywhere = _log_sum_exp(allowed.reshape(by_document))
        at_labels = _log_sum_exp((allowed + (1 - targets) * MASKED).reshape(by_document))
        competing = batch["competing"].reshape(-1, self.windows, channels).sum(1)
        softplus = ops.relu(logits) + ops.log(1 + ops.exp(-ops.abs(logits)))
        tagging = (softplus - logits * targets) * batch["tagged"]
        return ops.stack([((everywhere - at_labels) * competing).sum(), tagging.sum()])

    def _logits(self, encoding: dict[str, Tensor]) -> Tensor:
        return self.scorer(encoding["tokens"]).astype(ms.float32) + PRIOR


class RoleHead(ValueHead):
    """It also learns each word's role. That only teaches the encoder, so reading leaves it out."""

    def __init__(self, width: int, slots: int, roles: int) -> None:
        super().__init__(width, slots, 1)
        self.tagger = dense(width, roles)
        self.cross_entropy = ops.SoftmaxCrossEntropyWithLogits()
        self.one_hot = Tensor(np.eye(roles), ms.float32)

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        tokens = encoding["tokens"]
        logits = self.tagger(tokens.reshape(-1, tokens.shape[-1])).astype(ms.float32)
        surprise, _ = self.cross_entropy(logits, ops.gather(self.one_hot, batch["roles"].reshape(-1), 0))
        of_roles = (surprise * batch["choices"].reshape(-1)).sum()
        return ops.concat([self.value_losses(encoding, batch), of_roles.reshape(1)])


def _log_sum_exp(logits: Tensor) -> Tensor:
    """Reduce [documents, places, channels] over the places."""
    largest = ops.stop_gradient(ops.amax(logits, 1))
    return ops.log(ops.exp(logits - largest.expand_dims(1)).sum(1)) + largest

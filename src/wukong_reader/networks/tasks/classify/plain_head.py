"""The papers' head for document classification."""

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders import output_width
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.settings import ModelSettings


class PlainHead(nn.Cell):
    """One linear classifier over all of `pooled`, after a dense layer with tanh if `tanh_layer` is set.

    Nothing is normalised, so the features' norm reaches the logits and the scorers.
    """

    def __init__(self, model: ModelSettings, classes: int, tanh_layer: bool) -> None:
        super().__init__()
        width = output_width(model) * (3 if model.traits.fuses_grid else 1)
        self.hidden = dense(width, width) if tanh_layer else None
        self.classifier = dense(width, classes)

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return the `class_logits` [B, K], and the `features` [B, D] that enter the last layer."""
        features = encoding["pooled"].astype(ms.float32)
        if self.hidden is not None:
            features = ops.tanh(self.hidden(features).astype(ms.float32))
        return {"class_logits": self.classifier(features).astype(ms.float32), "features": features}

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        logits = self.construct(encoding, batch)["class_logits"]
        return cross_entropy_sum(logits, batch["class"], batch["classed"]).reshape(1)

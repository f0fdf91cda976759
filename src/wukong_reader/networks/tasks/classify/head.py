"""The head for document classification."""

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders import output_width, stage_channels
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense, filled
from wukong_reader.networks.layers.pooling import unit_vectors
from wukong_reader.settings import ModelSettings


class ZScores(nn.Cell):
    """Turns features [B, C] into z-scores over the training pages."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.centre, self.scale = filled(0, channels, trainable=False), filled(1, channels, trainable=False)

    def construct(self, features: Tensor) -> Tensor:
        return (features - self.centre) * self.scale

    def standardise(self, outputs: np.ndarray) -> None:
        """Set the centre and scale so that its `outputs` [N, C] would have had mean 0 and deviation near 1."""
        centre, scale = self.centre.asnumpy(), self.scale.asnumpy()
        means = outputs / scale + centre
        std = means.std(axis=0)
        self.centre.set_data(Tensor(means.mean(axis=0), ms.float32))
        self.scale.set_data(Tensor(1 / (std + 0.1 * std.mean() + 1e-3), ms.float32))


class Texture(ZScores):
    """Texture features: the channel means of the backbone's last three stages, as z-scores.

    Typefaces and halftones show in the middle stages, but differ so little between pages that they must be
    standardised.
    """

    def construct(self, stages: list[Tensor]) -> Tensor:
        means = ops.concat([maps.reshape(maps.shape[0], maps.shape[1], -1).mean(-1) for maps in stages[1:]], 1)
        return (means - self.centre) * self.scale


class ClassHead(nn.Cell):
    """Gives each view in `pooled`, and the image's texture, its own classifier and loss, and averages their logits.

    With a single loss, the strongest view fits a small data set alone, and the others learn nothing that could correct
    it.
    """

    def __init__(self, model: ModelSettings, classes: int) -> None:
        super().__init__()
        fused, channels = model.traits.fuses_grid, sum(stage_channels(model.image)[1:])
        self.views, self.width = 3 if fused else 1, output_width(model)
        self.texture = Texture(channels) if fused else None
        widths = [self.width] * self.views + [channels] * fused
        self.classifiers = nn.CellList([dense(width, classes) for width in widths])

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        features, logits = self._classify(encoding, batch)
        outputs = {"class_logits": logits.mean(1), "features": features.reshape(features.shape[0], -1)}
        if self.texture is not None:
            outputs["texture"] = self.texture(encoding["stages"])
        return outputs

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        _, logits = self._classify(encoding, batch)
        views = logits.shape[1]
        classes = ops.tile(batch["class"].reshape(-1, 1), (1, views))
        weights = ops.tile(batch["classed"].reshape(-1, 1), (1, views)) / views
        return cross_entropy_sum(logits, classes, weights).reshape(1)

    def _classify(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Return the features [B, views, H], scaled to equal norm, and the logits [B, classifiers, K]."""
        features = unit_vectors(encoding["pooled"].reshape(-1, self.views, self.width)) * self.width**0.5
        logits = [self.classifiers[view](features[:, view]) for view in range(self.views)]
        if self.texture is not None:
            texture = unit_vectors(self.texture(encoding["stages"])) * batch["has_image"].reshape(-1, 1)
            logits.append(self.classifiers[self.views](texture * texture.shape[1] ** 0.5))
        return features, ops.stack(logits, 1).astype(ms.float32)

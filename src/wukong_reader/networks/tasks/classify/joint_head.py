"""The class head for small data sets, which also reads features that fine-tuning hardly changes."""

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders import output_width, stage_channels
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense, filled
from wukong_reader.networks.layers.pooling import masked_mean, unit_vectors
from wukong_reader.networks.tasks.classify.head import Texture, ZScores
from wukong_reader.networks.tasks.classify.layout_statistics import STATISTICS
from wukong_reader.settings import ModelSettings

TUNED_VIEWS = 4
JOINT_NORM = 12.0  # Each input of the joint classifier has this norm. With its rate, it sets how fast the logits grow.


class JointHead(nn.Cell):
    """Averages the logits of two halves, in which every classifier has its own loss.

    The first half has a classifier for each view in `pooled`, for the text stream's mean token, and for the texture.
    These fine-tune the encoder, which soon learns a few hundred pages by heart, wrong labels and all. The second half
    is one linear classifier over the texture, the mean word embedding and the page's `layout_statistics`.
    """

    def __init__(self, model: ModelSettings, classes: int) -> None:
        super().__init__()
        self.width, channels = output_width(model), sum(stage_channels(model.image)[1:])
        self.texture, self.wording, self.layout = Texture(channels), ZScores(self.width), ZScores(STATISTICS)
        self.classifiers = nn.CellList([dense(width, classes) for width in [self.width] * TUNED_VIEWS + [channels]])
        self.joint = filled(0, channels + self.width + STATISTICS, classes)

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """The `features` [B, 4H + STATISTICS] are the tuned views and the layout, each of the same norm."""
        texture, wording, layout = self._z_scores(encoding, batch)
        views, logits = self._tuned(encoding, batch, texture)
        joint = ops.matmul(self._joint_inputs(batch, texture, wording, layout), self.joint)
        return {
            "class_logits": (logits.mean(1) + joint) / 2,
            "features": ops.concat([views.reshape(views.shape[0], -1), unit_vectors(layout) * self.width**0.5], 1),
            "texture": texture,
            "wording": wording,
            "layout": layout,
        }

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        texture, wording, layout = self._z_scores(encoding, batch)
        _, tuned = self._tuned(encoding, batch, texture)
        joint = ops.matmul(ops.stop_gradient(self._joint_inputs(batch, texture, wording, layout)), self.joint)
        logits = ops.concat([tuned, joint.expand_dims(1)], 1)
        count = logits.shape[1]
        classes = ops.tile(batch["class"].reshape(-1, 1), (1, count))
        weights = ops.tile(batch["classed"].reshape(-1, 1), (1, count)) / count
        return cross_entropy_sum(logits, classes, weights).reshape(1)

    def _z_scores(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        words = masked_mean(ops.gather(encoding["word_table"], batch["token_ids"], 0), batch["mask"])
        return self.texture(encoding["stages"]), self.wording(words), self.layout(batch["layout_statistics"])

    def _tuned(self, encoding: dict[str, Any], batch: dict[str, Tensor], texture: Tensor) -> tuple[Tensor, Tensor]:
        """Return the views [B, 4, H], scaled to equal norm, and the logits [B, 5, K]."""
        pooled = ops.concat([encoding["pooled"], masked_mean(encoding["text_stream"], batch["mask"])], 1)
        views = unit_vectors(pooled.reshape(-1, TUNED_VIEWS, self.width)) * self.width**0.5
        logits = [self.classifiers[view](views[:, view]) for view in range(TUNED_VIEWS)]
        seen = unit_vectors(texture) * batch["has_image"].reshape(-1, 1)
        logits.append(self.classifiers[TUNED_VIEWS](seen * texture.shape[1] ** 0.5))
        return views, ops.stack(logits, 1).astype(ms.float32)

    def _joint_inputs(self, batch: dict[str, Tensor], texture: Tensor, wording: Tensor, layout: Tensor) -> Tensor:
        seen = unit_vectors(texture) * batch["has_image"].reshape(-1, 1)
        return ops.concat([seen, unit_vectors(wording), unit_vectors(layout)], 1) * JOINT_NORM

"""Faster R-CNN on a feature pyramid, with every shape fixed. Boxes are corners in 0..1."""

from collections.abc import Sequence
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Normal, XavierUniform

from wukong_reader.networks.layers.boxes import centred_of, decode, encode, iou
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.pooling import gather_positions
from wukong_reader.networks.layers.pyramid import Pyramid
from wukong_reader.networks.layers.roi import BINS, RoiAlign
from wukong_reader.networks.tasks.detect.anchors import STRIDES
from wukong_reader.networks.tasks.detect.proposals import RegionProposalNetwork
from wukong_reader.networks.tasks.detect.vos import UncertaintyLoss
from wukong_reader.settings import DetectSettings

OBJECT_IOU = 0.5
# A box moves up a level when the square root of its area, in pixels, reaches each of these.
LEVEL_THRESHOLDS = (112, 224, 448)


class MultiLevelRoiAlign(nn.Cell):
    """Multi-level RoIAlign: each box is cropped from the pyramid level that suits its size.

    The levels are packed into one map, so that one call serves them all.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        sides = size // np.array(STRIDES)
        self.align, self.min_areas = RoiAlign(), Tensor((np.array(LEVEL_THRESHOLDS) / size) ** 2, ms.float32)
        self.sides = Tensor(sides[:, None], ms.float32)
        self.corners = Tensor(np.outer(np.cumsum(sides) - sides, [0, 1, 0, 1]), ms.float32)

    def construct(self, levels: list[Tensor], boxes: Tensor) -> Tensor:
        """Return the crops [B * K, C, 7, 7] of boxes [B, K, 4]."""
        width = levels[0].shape[3]
        wide = [ops.concat([it, ops.zeros(it.shape[:3] + (width - it.shape[3],), it.dtype)], 3) for it in levels[1:]]
        sizes = centred_of(boxes)
        level = (sizes[..., 2:3] * sizes[..., 3:] >= self.min_areas).astype(ms.int32).sum(-1)
        sides = ops.gather(self.sides, level, 0)
        within = ops.minimum(ops.maximum(boxes * sides, 0.5), sides - 0.5)  # no sample may touch another level
        return self.align(ops.concat([levels[0]] + wide, 2), (within + ops.gather(self.corners, level, 0)) / width)


class FasterRcnn(nn.Cell):
    """The detection head. The last of its K + 1 classes is the background, and box regression is class-agnostic."""

    image_only = True

    def __init__(self, channels: Sequence[int], size: int, settings: DetectSettings, classes: int) -> None:
        super().__init__()
        self.background, width = classes, settings.width
        self.pyramid, self.propose = Pyramid(channels, settings.channels), RegionProposalNetwork(size, settings)
        self.align = MultiLevelRoiAlign(size)
        self.fc1 = nn.Dense(settings.channels * BINS * BINS, width, XavierUniform(), "zeros")
        self.fc2 = nn.Dense(width, width, XavierUniform(), "zeros")
        self.classes = nn.Dense(width, classes + 1, Normal(0.01), "zeros")
        self.deltas = nn.Dense(width, 4, Normal(0.001), "zeros")
        self.delta_scale = Tensor([10, 10, 5, 5], ms.float32)
        self.vos, self.has_train_hook = UncertaintyLoss() if settings.vos else None, bool(settings.vos)

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        levels = self.pyramid(encoding["stages"])
        proposals, _, _ = self.propose(levels)
        features, logits, deltas = self._box_head(levels, proposals)
        boxes = decode(deltas / self.delta_scale, proposals)
        return {"region_logits": logits, "region_boxes": boxes, "region_features": features}

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor | tuple[Tensor, Tensor]:
        """Return the loss sums. The page's gold objects are added to its proposals.

        With VOS, also return each box's features and class, [B, P + G, D + 1], for the training hook.
        """
        levels, objects, real = self.pyramid(encoding["stages"]), batch["objects"], batch["object_real"]
        proposals, anchor_logits, anchor_deltas = self.propose(levels)
        boxes = ops.concat([proposals, objects], 1)
        features, logits, deltas = self._box_head(levels, boxes)

        ious = iou(boxes.expand_dims(2), objects.expand_dims(1)) * real.expand_dims(1)
        nearest, best = ops.ArgMaxWithValue(2)(ious)
        nearest, counted = nearest.astype(ms.int32), ops.concat([batch["proposal_weights"], real], 1)
        found = (best >= OBJECT_IOU).astype(ms.float32) * counted
        classes = (gather_positions(batch["object_classes"], nearest) - self.background) * found.astype(ms.int32)
        classes = classes + self.background
        errors = ops.abs(deltas - encode(gather_positions(objects, nearest), boxes) * self.delta_scale).sum(-1)
        objectness, proposal = self.propose.losses(anchor_logits, anchor_deltas, batch)
        sums = (objectness, proposal, cross_entropy_sum(logits, classes, counted), (errors * found).sum())
        if self.vos is None:
            return ops.stack(sums)
        virtual = self.classes(batch["outliers"]).astype(ms.float32)
        uncertainty = self.vos(logits[..., :-1], found, virtual[:, :-1], batch["outlier_real"])
        return ops.stack(sums + (uncertainty,)), ops.concat([features, classes.astype(ms.float32).expand_dims(-1)], -1)

    def _box_head(self, levels: list[Tensor], boxes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the boxes' features [B, N, D], class logits [B, N, K + 1] and regression deltas [B, N, 4]."""
        rows, count, _ = boxes.shape
        features = ops.relu(self.fc2(ops.relu(self.fc1(self.align(levels, boxes).reshape(rows * count, -1)))))
        parts = (features, self.classes(features), self.deltas(features))
        return tuple([part.astype(ms.float32).reshape(rows, count, -1) for part in parts])

"""RoIAlign and the box head, which extract the features of boxes from a feature map."""

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import XavierUniform

BINS = 7


class RoiAlign(nn.Cell):
    """Detectron2's half-pixel-aligned RoIAlign, with 2 x 2 samples a bin."""

    def __init__(self, bins: int = BINS) -> None:
        super().__init__()
        # The operator's gradient is right only in the mode that adds 1 to a box's far corner, so that is taken off.
        self.align = ops.ROIAlign(bins, bins, 1.0, 2, 1)
        self.shift = Tensor([0.5, 0.5, 1.5, 1.5], ms.float32)

    def construct(self, maps: Tensor, boxes: Tensor) -> Tensor:
        """Crop boxes [B, K, 4] in 0..1 from maps [B, C, s, s], giving [B * K, C, bins, bins]."""
        rows, count, _ = boxes.shape
        pages = ops.broadcast_to(ops.arange(rows).astype(ms.float32).reshape(rows, 1, 1), (rows, count, 1))
        rois = ops.concat([pages, boxes * maps.shape[-1] - self.shift], -1)
        return self.align(maps.astype(ms.float32), rois.reshape(-1, 5))


class RoiHead(nn.Cell):
    """Mask R-CNN's box head: RoIAlign and two dense layers. It returns [B * K, width]."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.align = RoiAlign()
        self.fc1 = nn.Dense(channels * BINS * BINS, width, XavierUniform(), "zeros")
        self.fc2 = nn.Dense(width, width, XavierUniform(), "zeros")

    def construct(self, maps: Tensor, boxes: Tensor) -> Tensor:
        crops = self.align(maps, boxes)
        return ops.relu(self.fc2(ops.relu(self.fc1(crops.reshape(crops.shape[0], -1)))))

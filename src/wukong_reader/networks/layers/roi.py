"""RoIAlign and the box head, which extract the features of boxes from a feature map."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import XavierUniform

from wukong_reader.networks.layers.cpu_forms import CpuForm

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


class RoiAlignByProducts(nn.Cell):
    """`RoiAlign` for boxes within the page, as one matrix product down the map and one across it.

    Bilinear sampling is separable, and a CPU does the products many times faster than the built-in kernel.
    """

    def __init__(self) -> None:
        super().__init__()
        self.samples = Tensor((np.arange(2 * BINS) + 0.5) / (2 * BINS), ms.float32)
        self.times_transposed = ops.BatchMatMul(transpose_b=True)

    def construct(self, maps: Tensor, boxes: Tensor) -> Tensor:
        rows, channels, side, _ = maps.shape
        x0, y0, x1, y1 = ops.unstack(boxes.reshape(-1, 1, 4), -1)
        by_row = maps.astype(ms.float32).transpose(0, 2, 1, 3).reshape(rows, side, -1)
        strips = ops.bmm(self._weights(y0, y1, side).reshape(rows, -1, side), by_row)  # [B, K * bins, C * s]
        crops = self.times_transposed(strips.reshape(-1, BINS * channels, side), self._weights(x0, x1, side))
        return crops.reshape(-1, BINS, channels, BINS).transpose(0, 2, 1, 3)

    def _weights(self, near: Tensor, far: Tensor, side: int) -> Tensor:
        """Return each cell's weight in each bin, [N, bins, side], for boxes from `near` to `far` [N, 1]."""
        places = ops.minimum(ops.relu((near + (far - near) * self.samples) * side - 0.5), side - 1)
        weights = ops.relu(1 - ops.abs(places.expand_dims(-1) - ops.arange(side).astype(ms.float32)))
        first, second = ops.unstack(weights.reshape(-1, BINS, 2, side), 2)
        return ops.stop_gradient((first + second) / 2)


class RoiHead(CpuForm):
    """Mask R-CNN's box head: RoIAlign and two dense layers. It returns [B * K, width]."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.align, self.by_products = RoiAlign(), RoiAlignByProducts()
        self.fc1 = nn.Dense(channels * BINS * BINS, width, XavierUniform(), "zeros")
        self.fc2 = nn.Dense(width, width, XavierUniform(), "zeros")

    def construct(self, maps: Tensor, boxes: Tensor) -> Tensor:
        crops = self.by_products(maps, boxes) if self.cpu_form else self.align(maps, boxes)
        return ops.relu(self.fc2(ops.relu(self.fc1(crops.reshape(crops.shape[0], -1)))))

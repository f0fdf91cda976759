"""The Swin Transformer. Shifting, window partitioning and patch merging are each one gather of the tokens."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Normal

from wukong_reader.networks.layers.embeddings import PatchEmbedding
from wukong_reader.networks.layers.parameters import INIT_STD, normal
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.layers.transformer import LayerNorm, PreNormLayer
from wukong_reader.settings import ImageSettings

WINDOW = 7
EDGE_EPSILON = 1e-5  # of the norms before and between the stages, whatever a checkpoint's config.json says


def _partition(grid: np.ndarray, side: int) -> np.ndarray:
    """Partition a grid [s, s] into squares [squares, side, side], row by row."""
    count = len(grid) // side
    return grid.reshape(count, side, count, side).transpose(0, 2, 1, 3).reshape(-1, side, side)


class SwinBlock(nn.Cell):
    def __init__(self, settings: ImageSettings, stage: int, side: int, shift: int) -> None:
        super().__init__()
        width, self.heads = settings.width << stage, settings.heads[stage]
        self.layer = PreNormLayer(width, self.heads, int(width * settings.expansion), settings.norm_epsilon, 0)
        self.offsets = normal((2 * WINDOW - 1) ** 2, self.heads)
        y, x = np.indices((WINDOW, WINDOW)).reshape(2, -1, 1)
        self.offset_of = Tensor((y - y.T + WINDOW - 1) * (2 * WINDOW - 1) + x - x.T + WINDOW - 1, ms.int32)
        order = _partition(np.roll(np.arange(side * side).reshape(side, side), (-shift, -shift), (0, 1)), WINDOW)
        self.order, self.back = Tensor(order.ravel(), ms.int32), Tensor(order.ravel().argsort(), ms.int32)
        # The shift wraps round, and tokens from opposite edges must not meet.
        wrapped = (2 * (order // side < shift) + (order % side < shift)).reshape(len(order), 1, 1, -1)
        self.apart = Tensor((wrapped != wrapped.swapaxes(2, 3)) * MASKED, ms.float32)  # [windows, 1, 49, 49]

    def construct(self, tokens: Tensor) -> Tensor:
        """Apply window attention to tokens [B, s * s, C]. The result has the same shape."""
        rows, _, width = tokens.shape
        offsets = ops.gather(self.offsets, self.offset_of, 0).transpose(2, 0, 1).expand_dims(0)
        apart = ops.tile(self.apart, (rows, self.heads, 1, 1))
        bias = ops.tile(offsets, (apart.shape[0], 1, 1, 1)) + apart
        hidden = self.layer(ops.gather(tokens, self.order, 1).reshape(-1, width), bias, None)
        return ops.gather(hidden.reshape(tokens.shape), self.back, 1)


class PatchMerging(nn.Cell):
    """Swin's patch merging: each 2 x 2 group of tokens, taken column by column, becomes one of twice the width."""

    def __init__(self, width: int, side: int) -> None:
        super().__init__()
        self.norm = LayerNorm(4 * width, EDGE_EPSILON)
        self.reduction = nn.Dense(4 * width, 2 * width, Normal(INIT_STD), has_bias=False)
        self.order = Tensor(_partition(np.arange(side * side).reshape(side, side), 2).swapaxes(1, 2).ravel(), ms.int32)

    def construct(self, tokens: Tensor) -> Tensor:
        rows, _, width = tokens.shape
        merged = self.reduction(self.norm(ops.gather(tokens, self.order, 1).reshape(-1, 4 * width)))
        return merged.astype(ms.float32).reshape(rows, -1, 2 * width)


class Swin(nn.Cell):
    def __init__(self, settings: ImageSettings) -> None:
        super().__init__()
        width, self.side = settings.width, settings.size // settings.patch
        self.patches, self.patch_norm = PatchEmbedding(settings.patch, width), LayerNorm(width, EDGE_EPSILON)
        stages = []
        for stage, depth in enumerate(settings.depths):
            side = self.side >> stage
            shift = WINDOW // 2 if side > WINDOW else 0
            stages.append(nn.SequentialCell([SwinBlock(settings, stage, side, n % 2 * shift) for n in range(depth)]))
        self.layer1, self.layer2, self.layer3, self.layer4 = stages
        self.merges = nn.CellList([PatchMerging(width << stage, self.side >> stage) for stage in range(3)])
        self.norm = LayerNorm(width << 3, settings.norm_epsilon)

    def construct(self, image: Tensor) -> list[Tensor]:
        """Return the feature maps at strides 4, 8, 16 and 32 for normalised images [B, 3, S, S]."""
        rows = image.shape[0]
        first = self.layer1(self.patch_norm(self.patches(image)).reshape(rows, self.side * self.side, -1))
        second = self.layer2(self.merges[0](first))
        third = self.layer3(self.merges[1](second))
        stages = (first, second, third, self.norm(self.layer4(self.merges[2](third))))
        return [stages[n].transpose(0, 2, 1).reshape(rows, -1, self.side >> n, self.side >> n) for n in range(4)]

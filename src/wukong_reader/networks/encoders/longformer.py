"""Longformer: RoBERTa with sliding-window attention, and global attention to and from the start token."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops

from wukong_reader.networks.encoders.bert import BertEncoder
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.layers.transformer import Attention
from wukong_reader.settings import ModelSettings


def _neighbour_positions(length: int, reach: int) -> np.ndarray:
    """Return the positions [blocks, 3 * reach] in each block of `reach` tokens and in its two neighbours.

    At the ends of the row, some of them are out of range.
    """
    return np.arange(0, length, reach)[:, None] + np.arange(-reach, 2 * reach)


@ops.constexpr
def _key_positions(length: int, reach: int) -> Tensor:
    """Return the key positions [blocks * (1 + 3 * reach)] that each block attends to, the start token first."""
    return Tensor(np.pad(_neighbour_positions(length, reach).clip(0, length - 1), [(0, 0), (1, 0)]).ravel(), ms.int32)


@ops.constexpr
def _band_mask(length: int, reach: int) -> Tensor:
    """Return the band mask [1, blocks, reach, 1 + 3 * reach], as an additive bias.

    It hides keys that are too far away or outside the row, and the second copy of the start token.
    """
    keys, queries = _neighbour_positions(length, reach)[:, None], np.arange(length).reshape(-1, reach, 1)
    hidden = (np.abs(keys - queries) > reach) | (keys <= 0) | (keys >= length)
    return Tensor(np.pad(hidden * MASKED, [(0, 0), (0, 0), (1, 0)])[None], ms.float32)


class WindowedAttention(Attention):
    """Sliding-window attention. Each block of queries is a batch row of its own, so no [L, L] tensor is made."""

    def __init__(self, width: int, heads: int, reach: int) -> None:
        super().__init__(width, heads)
        self.reach = reach
        self.query_global, self.key_global, self.value_global = (dense(width, width) for _ in range(3))

    def construct(self, hidden: Tensor, bias: tuple[Tensor, Tensor]) -> Tensor:
        block_bias, start_bias = bias
        rows, _, _, length = start_bias.shape
        shape, keys = (rows, length, hidden.shape[1]), _key_positions(length, self.reach)
        key = ops.gather(self.key(hidden).reshape(shape), keys, 1)
        value = ops.gather(self.value(hidden).reshape(shape), keys, 1)
        near = self.mix(self.query(hidden), key, value, block_bias).reshape(shape)
        start = self.query_global(hidden.reshape(shape)[:, 0])
        start = self.mix(start, self.key_global(hidden), self.value_global(hidden), start_bias)
        return self.output(ops.concat([start.expand_dims(1), near[:, 1:]], 1).reshape(hidden.shape))


class LongformerEncoder(BertEncoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self.reach = settings.text.window // 2
        for layer in self.layers:
            layer.attention = WindowedAttention(self.width, self.heads, self.reach)

    def attention_bias(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Return the biases of the blocks, [B * blocks, heads, reach, 1 + 3 * reach], and of the start token.

        The start token's is [B, heads, 1, L].
        """
        rows, length = batch["mask"].shape
        padding, shown = (1 - batch["mask"]) * MASKED, 1 + 3 * self.reach
        near = ops.gather(padding, _key_positions(length, self.reach), 1).reshape(rows, -1, 1, shown)
        near = (near + _band_mask(length, self.reach)).reshape(-1, 1, self.reach, shown)
        return ops.tile(near, (1, self.heads, 1, 1)), ops.tile(padding.reshape(rows, 1, 1, -1), (1, self.heads, 1, 1))

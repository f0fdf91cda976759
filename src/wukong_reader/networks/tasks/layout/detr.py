"""DETR's transformer. States are flat, [B * N, D]. Position embeddings are added to queries and keys in every layer."""

import math

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import XavierUniform

from wukong_reader.networks.layers.ascend_forms import ExactProduct
from wukong_reader.networks.layers.transformer import Attention, LayerNorm
from wukong_reader.settings import LayoutSettings

EPSILON = 1e-5


def xavier(inputs: int, outputs: int) -> nn.Dense:
    return nn.Dense(inputs, outputs, XavierUniform(), "zeros")


class SinePositionEmbedding(nn.Cell):
    """DETR's sine position embedding of points (x, y) in 0..1: [..., 2] -> [..., D], with y's channels first."""

    def __init__(self, width: int) -> None:
        super().__init__()
        steps = np.arange(width // 2)
        rates = 2 * math.pi / 10000 ** (steps // 2 * 2 / (width // 2))
        self.rates = Tensor(np.kron([[0, 1], [1, 0]], rates), ms.float32)
        self.phases = Tensor(np.tile(steps % 2 * math.pi / 2, 2), ms.float32)  # every other wave is a cosine
        self.angles = ExactProduct()

    def construct(self, points: Tensor) -> Tensor:
        return ops.sin(self.angles(points.reshape(-1, 2), self.rates) + self.phases).reshape(points.shape[:-1] + (-1,))


class DetrLayer(nn.Cell):
    """An encoder layer, or with `decodes` a decoder layer, which adds cross-attention (`reading`) to the memory."""

    def __init__(self, settings: LayoutSettings, decodes: bool) -> None:
        super().__init__()
        width = settings.width
        self.attention, self.attention_norm = Attention(width, settings.heads), LayerNorm(width, EPSILON)
        self.reading = Attention(width, settings.heads) if decodes else None
        self.reading_norm = LayerNorm(width, EPSILON) if decodes else None
        self.expand = xavier(width, settings.intermediate_size)
        self.contract, self.output_norm = xavier(settings.intermediate_size, width), LayerNorm(width, EPSILON)

    def construct(self, hidden: Tensor, positions: Tensor, bias: Tensor, memory: tuple[Tensor, ...] = ()) -> Tensor:
        """Apply the layer. `memory` holds the keys, the values and the bias [B, heads, Q, M] for cross-attention."""
        placed = hidden + positions
        hidden = self.attention_norm(hidden + self.attention.between(placed, placed, hidden, bias))
        if self.reading is not None and self.reading_norm is not None:
            hidden = self.reading_norm(
                hidden + self.reading.between(hidden + positions, memory[0], memory[1], memory[2])
            )
        return self.output_norm(hidden + self.contract(ops.relu(self.expand(hidden))))


class Detr(nn.Cell):
    """DETR's encoder, decoder and box head: all of a checkpoint but its backbone, queries and classifier."""

    def __init__(self, settings: LayoutSettings, channels: int) -> None:
        super().__init__()
        self.width, self.heads = settings.width, settings.heads
        self.projection = xavier(channels, self.width)
        self.encoder = nn.CellList([DetrLayer(settings, False) for _ in range(settings.encoder_layers)])
        self.decoder = nn.CellList([DetrLayer(settings, True) for _ in range(settings.decoder_layers)])
        self.norm = LayerNorm(self.width, EPSILON)
        # A last layer of zeros starts each box where its query is.
        last = nn.Dense(self.width, 4, "zeros" if settings.proposals else XavierUniform(), "zeros")
        self.box = nn.CellList([xavier(self.width, self.width), xavier(self.width, self.width), last])

    def encode(self, maps: Tensor, positions: Tensor) -> Tensor:
        """Encode maps [B, C, s, s], with position embeddings [B, s * s, D], into the memory [B, s * s, D]."""
        rows, cells, _ = positions.shape
        hidden = self.projection(maps.reshape(rows, -1, cells).transpose(0, 2, 1).reshape(rows * cells, -1))
        hidden = hidden.astype(ms.float32)
        for index in range(len(self.encoder)):
            unbiased = ops.zeros((rows, self.heads, cells, cells), ms.float32)
            hidden = self.encoder[index](hidden, positions.reshape(-1, self.width), unbiased)
        return hidden.reshape(rows, cells, self.width)

    def construct(
        self, hidden: Tensor, positions: Tensor, bias: Tensor, memory: tuple[Tensor, ...]
    ) -> tuple[Tensor, ...]:
        """Return every decoder layer's states [layers * B * Q, D], and the box head's four raw outputs for each."""
        layers = []
        for layer in self.decoder:
            hidden = layer(hidden, positions, bias, memory)
            layers.append(hidden)
        states = self.norm(ops.concat(layers))
        return states, self.box[2](ops.relu(self.box[1](ops.relu(self.box[0](states))))).astype(ms.float32)

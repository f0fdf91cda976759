"""The two kinds of decoder query. Each defines the initial states, and how the box head's outputs become boxes."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.boxes import corners_of, generalised_iou
from wukong_reader.networks.layers.embeddings import BucketEmbedding
from wukong_reader.networks.layers.parameters import filled, normal
from wukong_reader.networks.layers.roi import RoiAlign
from wukong_reader.networks.layers.transformer import LayerNorm
from wukong_reader.networks.tasks.layout.detr import EPSILON, SinePositionEmbedding, xavier
from wukong_reader.networks.tasks.layout.ink_blocks import BLOCK_FEATURES
from wukong_reader.settings import LayoutSettings

CROP_BINS = 3
OUTSIDE = -6.0  # the bias of half of the heads against memory that lies outside a query's block
TABLE_SCALE = 8.0  # the tables hold logits, which must move by whole units


class LearnedQueries(nn.Cell):
    """DETR's object queries: zero states with learned position embeddings, whose boxes may lie anywhere."""

    def __init__(self, settings: LayoutSettings) -> None:
        super().__init__()
        self.heads, self.places = settings.heads, normal(settings.queries, settings.width, std=1.0)

    def construct(self, stages: list[Tensor], points: Tensor, _: dict[str, Tensor]) -> tuple[Tensor, ...]:
        """Return the initial states and position embeddings, each [B * Q, D], and two attention biases.

        These are [B, heads, Q, Q] for self-attention, and [B, heads, Q, M] for cross-attention to memory at `points`.
        """
        rows, queries = points.shape[0], self.places.shape[0]
        places = ops.tile(self.places, (rows, 1))
        self_bias, cross_bias = (rows, self.heads, queries, queries), (rows, self.heads, queries, points.shape[1])
        return (
            ops.zeros(places.shape, ms.float32),
            places,
            ops.zeros(self_bias, ms.float32),
            ops.zeros(cross_bias, ms.float32),
        )

    def boxes(self, outputs: Tensor, _: dict[str, Tensor]) -> Tensor:
        return ops.sigmoid(outputs)


class BlockQueries(nn.Cell):
    """One query for each proposal in the batch's centred `blocks` [B, Q, 4].

    A query starts from its block's RoI features and buckets, and refines the block's box.
    """

    def __init__(self, settings: LayoutSettings, channels: list[int]) -> None:
        super().__init__()
        width, self.heads = settings.width, settings.heads
        self.align, self.crop = RoiAlign(CROP_BINS), xavier((channels[1] + channels[2]) * CROP_BINS**2, width)
        self.crop_norm, self.facts = LayerNorm(width, EPSILON), BucketEmbedding(BLOCK_FEATURES, width)
        self.sine, self.place = SinePositionEmbedding(width), xavier(2 * width, width)
        self.rivals = filled(0, 3, self.heads)
        self.near_heads = Tensor([[[[OUTSIDE * (head % 2)]] for head in range(self.heads)]], ms.float32)

    def construct(self, stages: list[Tensor], points: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, ...]:
        corners = corners_of(batch["blocks"])
        rows, queries, _ = corners.shape
        crops = ops.concat([self.align(stages[1], corners), self.align(stages[2], corners)], 1)
        states = self.crop_norm(self.crop(crops.reshape(rows * queries, -1)))
        states = states + self.facts(batch["block_facts"]).reshape(states.shape) * TABLE_SCALE
        places = self.place(self.sine(corners.reshape(-1, 2, 2)).reshape(rows * queries, -1)).astype(ms.float32)

        # Blocks nest, and only one of a nest can be the region, so each head learns which of them to attend to.
        mine, others = corners.expand_dims(2), corners.expand_dims(1)
        holds = _within(others[..., :2], mine, 0.004) * _within(others[..., 2:], mine, 0.004)
        relations = ops.stack([holds, holds.transpose(0, 2, 1), generalised_iou(mine, others)], -1)
        self_bias = ops.matmul(relations.reshape(-1, 3), self.rivals * TABLE_SCALE**2).reshape(
            rows, queries, queries, -1
        )
        outside = 1 - _within(points.expand_dims(1), mine, 0.02)
        return states, places, self_bias.transpose(0, 3, 1, 2), outside.expand_dims(1) * self.near_heads

    def boxes(self, outputs: Tensor, batch: dict[str, Tensor]) -> Tensor:
        """Shift and resize the blocks by the box head's outputs [layers, B, Q, 4].

        The step grows only with the square root of the size, since an edge's error is much the same at any size.
        """
        middle, size = batch["blocks"][..., :2], batch["blocks"][..., 2:]
        step = ops.sqrt(size) * 0.05
        return ops.concat([middle + outputs[..., :2] * step, ops.abs(size + outputs[..., 2:] * step)], -1)


def _within(points: Tensor, corners: Tensor, margin: float) -> Tensor:
    """Return 1 where points [..., 2] lie within `margin` of boxes [..., 4], and else 0. The two broadcast."""
    x, y = ops.unstack(points, -1)
    x0, y0, x1, y1 = ops.unstack(corners, -1)
    return (ops.maximum(ops.maximum(x0 - x, x - x1), ops.maximum(y0 - y, y - y1)) < margin).astype(ms.float32)

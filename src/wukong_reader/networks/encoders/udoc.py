"""UDoc: each region's sentence embedding, RoI features and box are summed, and a transformer runs over the regions."""

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Normal

from wukong_reader.networks.batching.local_geometry import bucket_features
from wukong_reader.networks.encoders.backbones import build_backbone, stage_channels
from wukong_reader.networks.encoders.bert import BertEncoder
from wukong_reader.networks.layers.dropout import MaskTable, dropout
from wukong_reader.networks.layers.embeddings import BucketEmbedding
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import gather_positions, masked_mean, standardised
from wukong_reader.networks.layers.roi import RoiAlign
from wukong_reader.networks.layers.spatial_bias import MASKED, PolarBias, padding_bias
from wukong_reader.networks.layers.transformer import LayerNorm, TransformerLayer, stack_of_layers
from wukong_reader.settings import ModelSettings

BINS = 2
BUCKET_GAIN = 3  # the other inputs are sums over thousands of weights, and would change faster than a table's rows


def content_width(settings: ModelSettings) -> int:
    return (
        settings.text.hidden_size * settings.region.text + sum(stage_channels(settings.image)) * settings.region.vision
    )


class SentenceEncoder(BertEncoder):
    """Encodes all of a row's sentences at once. Each counts its positions from 0, and attends only to itself."""

    def attention_bias(self, batch: dict[str, Tensor]) -> Tensor:
        regions = batch["region_of"]
        apart = (regions.expand_dims(1) != regions.expand_dims(2)).astype(ms.float32) * MASKED
        return ops.tile(apart.expand_dims(1), (1, self.heads, 1, 1))

    def places(self, batch: dict[str, Tensor]) -> Tensor:
        return ops.gather(self.positions, batch["places"], 0)


class UdocEncoder(nn.Cell):
    """Returns `regions` [B, R, H], their mean as `pooled`, and their `content` [B, R, C] before any masking.

    Each token also gets its region's vector: the final one in `tokens` [B, L, H], and the one from before the context
    layers in `lone_tokens`.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        region = settings.region
        self.width, self.heads = width, _ = region.width, region.heads
        self.text = SentenceEncoder(settings.model_copy(update={"dropout": 0})) if region.text else None
        self.image, self.align = build_backbone(settings.image) if region.vision else None, RoiAlign(BINS)
        self.projection = dense(content_width(settings), width)
        self.position = nn.Dense(4, width, Normal(1), has_bias=False) if region.position else None
        features = bucket_features(settings)
        self.buckets = BucketEmbedding(features, width) if features else None
        self.norm = LayerNorm(width, 1e-5)
        self.polar_bias = PolarBias(region.heads) if settings.polar_bias else None
        if self.polar_bias is not None:
            self.polar_bias.image_term.requires_grad = False  # there are no image tokens
        self.context = (
            stack_of_layers(region.layers, width, region.heads, 2 * width, 1e-5, 1) if region.layers else None
        )
        self.dropout = MaskTable(settings.dropout, width, 1 + region.layers * TransformerLayer.SITES)

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Any]:
        firsts, real = batch["region_token"], batch["region_mask"]
        rows, count = real.shape
        numbers = ops.arange(1, count + 1).astype(ms.int32).reshape(1, count, 1)
        members = (batch["region_of"].expand_dims(1) == numbers).astype(ms.float32)  # [B, R, L]
        boxes = gather_positions(batch["boxes"], firsts)
        content = self._content(batch, members, boxes.astype(ms.float32) / 1000)
        masked = batch.get("mfm")
        hidden = self.projection(content if masked is None else content * (1 - masked).expand_dims(-1))
        if self.position is not None:
            hidden = hidden + self.position(boxes.astype(ms.float32) / 500 - 1)
        if self.buckets is not None:
            hidden = hidden + self.buckets(gather_positions(batch["buckets"], firsts)) * BUCKET_GAIN
        lone = self.norm(hidden)

        drawn = batch.get("noise")
        noise = None if drawn is None else self.dropout(drawn[:, :count])
        hidden = dropout(lone.reshape(-1, self.width), noise, 0)
        if self.context is not None:
            bias = padding_bias(real, self.heads)
            if self.polar_bias is not None:
                lines, neighbours = (
                    gather_positions(batch["lines"], firsts),
                    gather_positions(batch["neighbours"], firsts),
                )
                no_image = ops.zeros((1, count), ms.float32)
                bias = bias + self.polar_bias(boxes, lines, neighbours, no_image).transpose(0, 3, 1, 2)
            for layer in self.context:
                hidden = layer(hidden, bias, noise)
        regions, owners = hidden.reshape(lone.shape), members.transpose(0, 2, 1)
        return {
            "regions": regions,
            "pooled": masked_mean(regions, real),
            "content": content,
            "tokens": ops.bmm(owners, regions),
            "lone_tokens": ops.bmm(owners, lone),
        }

    def _content(self, batch: dict[str, Tensor], members: Tensor, boxes: Tensor) -> Tensor:
        """Return each region's mean token, concatenated with the mean of each backbone stage within its box.

        Each part is standardised, so that none dominates the others.
        """
        rows, count, _ = members.shape
        parts = []
        if self.text is not None:
            shares = members / ops.maximum(members.sum(-1, keepdims=True), 1)
            parts.append(standardised(ops.bmm(shares, self.text(batch)["tokens"])))
        if self.image is not None:
            for maps in self.image.stages(batch["image"]):
                crops = self.align(maps, boxes).reshape(rows, count, -1, BINS * BINS).mean(-1)
                parts.append(standardised(crops) * batch["has_image"].reshape(rows, 1, 1))
        return ops.concat(parts, -1)

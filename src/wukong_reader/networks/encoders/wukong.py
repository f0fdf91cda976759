"""The Wukong-Reader encoder: an image stream and a text stream, then fusion layers over both."""

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.builder import GRID, IMAGE_TOKENS
from wukong_reader.networks.batching.local_geometry import bucket_features
from wukong_reader.networks.encoders.resnet import SHAPES, ResNet
from wukong_reader.networks.layers.ascend_forms import Corner
from wukong_reader.networks.layers.cpu_forms import HeadsFirst
from wukong_reader.networks.layers.dropout import MaskTable, dropout
from wukong_reader.networks.layers.embeddings import BoxEmbedding, BucketEmbedding
from wukong_reader.networks.layers.parameters import dense, normal
from wukong_reader.networks.layers.pixels import NormalisedBackbone
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.layers.pyramid import PYRAMID_CHANNELS, FinestLevel
from wukong_reader.networks.layers.spatial_bias import PolarBias, RelativeBias, padding_bias, position_ids
from wukong_reader.networks.layers.transformer import LayerNorm, TransformerLayer, stack_of_layers
from wukong_reader.settings import ImageSettings, ModelSettings


class ImageEncoder(NormalisedBackbone):
    def __init__(self, settings: ImageSettings, width: int) -> None:
        super().__init__(ResNet(SHAPES[settings.backbone]))
        self.pyramid = FinestLevel(self.backbone.channels) if settings.fpn else None
        self.projection = dense(PYRAMID_CHANNELS if settings.fpn else self.backbone.channels[-1], width)

    def construct(self, image: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        features, maps, stages = self.features(image)
        return self.tokens(features), maps, stages

    def features(self, image: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Return the grid's features [B, 49, C], the map [B, C, s, s] that they pool, and the backbone's stages.

        `image` is [B, 3, S, S], in bytes.
        """
        stages = self.stages(image)
        maps = stages[-1] if self.pyramid is None else self.pyramid(stages)
        cell = maps.shape[-1] // GRID
        pooled = maps if cell == 1 else ops.AvgPool(cell, cell)(maps)
        return pooled.reshape(maps.shape[0], -1, IMAGE_TOKENS).transpose(0, 2, 1), maps, stages

    def features_learn(self) -> bool:
        return self.pyramid is not None or bool(self.backbone.trainable_params())

    def tokens(self, features: Tensor) -> Tensor:
        return self.projection(features).astype(ms.float32)


def _is_image(length: int) -> Tensor:
    return ops.concat([ops.zeros((1, length), ms.float32), ops.ones((1, IMAGE_TOKENS), ms.float32)], 1)


class WukongEncoder(nn.Cell):
    """The two-stream encoder. It takes the arrays of `BatchBuilder`, and `noise` [B, L + 49] when training.

    A batch may hold precomputed `image_features` in place of `image`.

    It returns `tokens` [B, L, H], `visual` [B, 49, H], `maps` and `word_table` [V, H], and from before fusion
    `text_stream` [B, L, H], `image_stream` [B, 49, H] and the backbone's four `stages`. `pooled` [B, 3H] concatenates
    the start token, the mean image token before fusion, and the mean image token after it.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        text = settings.text
        self.width = width = text.hidden_size
        self.words, self.positions = normal(text.vocabulary_size, width), normal(text.positions, width)
        self.text_segment, self.image_segment = normal(width), normal(width)
        self.boxes = BoxEmbedding(width)
        features = bucket_features(settings)
        self.buckets = BucketEmbedding(features, width) if features else None
        self.text_norm, self.image_norm = LayerNorm(width, text.norm_epsilon), LayerNorm(width, text.norm_epsilon)
        self.image = ImageEncoder(settings.image, width)
        self.heads, self.text_layers, self.corner = text.heads, text.text_layers, Corner()
        self.heads_first = HeadsFirst(text.heads)
        self.relative_bias = RelativeBias(text.heads, text.positions) if settings.relative_bias else None
        self.polar_bias = PolarBias(text.heads) if settings.polar_bias else None
        self.layers = stack_of_layers(text.layers, width, text.heads, text.intermediate_size, text.norm_epsilon, 3)
        self.dropout = MaskTable(settings.dropout, width, 3 + text.layers * TransformerLayer.SITES)
        edges = np.arange(GRID + 1) * 1000 // GRID
        cells = [[edges[x], edges[y], edges[x + 1], edges[y + 1]] for y in range(GRID) for x in range(GRID)]
        self.cell_boxes = Tensor([cells], ms.int32)  # [1, 49, 4]

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Any]:
        rows, length = batch["token_ids"].shape
        drawn = batch.get("noise")
        noise = self.dropout(drawn)
        text_noise = None if drawn is None else self.dropout(drawn[:, :length])
        image_noise = None if drawn is None else self.dropout(drawn[:, length:])
        bias = self._bias(batch)

        text = ops.gather(self.words, batch["token_ids"], 0) + self.boxes(batch["boxes"])
        text = text + (self.positions[:length] + self.text_segment)
        if self.buckets is not None:
            text = text + self.buckets(batch["buckets"])
        if marks is not None:
            text = text + marks
        text = dropout(self.text_norm(text.reshape(-1, self.width)), text_noise, 0)
        text_bias = self.corner(bias, (rows, self.heads, length, length))
        for index in range(self.text_layers):
            text = self.layers[index](text, text_bias, text_noise)
        text = text.reshape(rows, length, self.width)

        given = batch.get("image_features")
        image, maps, stages = self.image(batch["image"]) if given is None else (self.image.tokens(given), None, None)
        placed = image + (self.boxes(self.cell_boxes) + self.positions[:IMAGE_TOKENS] + self.image_segment)
        placed = dropout(self.image_norm(placed.reshape(-1, self.width)), image_noise, 1)

        fused = ops.concat([text, placed.reshape(rows, IMAGE_TOKENS, self.width)], 1).reshape(-1, self.width)
        for index in range(self.text_layers, len(self.layers)):
            fused = self.layers[index](fused, bias, noise)
        fused = dropout(fused, noise, 2).reshape(rows, -1, self.width)
        visual, image_mask = fused[:, length:], ops.tile(batch["has_image"].reshape(rows, 1), (1, IMAGE_TOKENS))
        return {
            "tokens": self.corner(fused, (rows, length, self.width)),
            "pooled": ops.concat([fused[:, 0], masked_mean(image, image_mask), masked_mean(visual, image_mask)], 1),
            "visual": visual,
            "maps": maps,
            "text_stream": text,
            "image_stream": image,
            "stages": stages,
            "word_table": self.words,
        }

    def _bias(self, batch: dict[str, Tensor]) -> Tensor:
        """Return the attention bias [B, heads, L + 49, L + 49]. The text stream uses its top left corner."""
        rows, length = batch["token_ids"].shape
        boxes = ops.concat([batch["boxes"], ops.tile(self.cell_boxes, (rows, 1, 1))], 1)
        terms = []
        if self.relative_bias is not None:
            terms.append(self.relative_bias(position_ids(length, IMAGE_TOKENS), boxes))
        if self.polar_bias is not None:
            lines = ops.concat([batch["lines"], ops.zeros((rows, IMAGE_TOKENS), ms.int32)], 1)
            neighbours = ops.concat([batch["neighbours"], ops.zeros((rows, IMAGE_TOKENS, 4), ms.int32)], 1)
            terms.append(self.polar_bias(boxes, lines, neighbours, _is_image(length)))
        visible = ops.concat([batch["mask"], ops.tile(batch["has_image"].reshape(rows, 1), (1, IMAGE_TOKENS))], 1)
        mask = padding_bias(visible, self.heads)
        return self.heads_first(ops.addn(terms)) + mask if terms else mask

"""LayoutLMv3: one stream over text tokens and image patches, with LayoutLMv2's spatial-aware attention."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders.patch_weights import fold_pixel_normalisation
from wukong_reader.networks.encoders.sources import Source
from wukong_reader.networks.encoders.tensor_names import Rules, Tensors, renamed
from wukong_reader.networks.layers.dropout import MaskTable, dropout
from wukong_reader.networks.layers.embeddings import COORDINATES, PatchTokens
from wukong_reader.networks.layers.parameters import normal
from wukong_reader.networks.layers.pixels import NormalisedBackbone
from wukong_reader.networks.layers.spatial_bias import RelativeBias, padding_bias, position_ids
from wukong_reader.networks.layers.transformer import LayerNorm, TransformerLayer, stack_of_layers
from wukong_reader.settings import ModelSettings

_NAMES: Rules = (
    (r"^patch_embed\.proj", "image.backbone.patches.projection"),
    (r"^cls_token", "image.backbone.start"),
    (r"^pos_embed", "image.backbone.positions"),
    (r"^norm\.", "image_norm."),
    (r"^LayerNorm\.", "joint_norm."),
    (r"^encoder\.rel_pos_bias\.weight", "relative_bias.order.table"),
    (r"^encoder\.rel_pos_([xy])_bias\.weight", r"relative_bias.\1.table"),
)


class JoinedBoxEmbedding(nn.Cell):
    """LayoutLMv3's 2-D embedding, [..., 4] -> [..., H]. It concatenates both corners, the height and the width."""

    def __init__(self, width: int) -> None:
        super().__init__()
        corner = -(-width // 6)
        self.x, self.y = normal(COORDINATES, corner), normal(COORDINATES, corner)
        self.height, self.width = (normal(COORDINATES, width // 2 - 2 * corner) for _ in range(2))

    def construct(self, boxes: Tensor) -> Tensor:
        x0, y0, x1, y1 = ops.unstack(boxes, -1)
        tables, rows = (self.x, self.y, self.x, self.y, self.height, self.width), (x0, y0, x1, y1, y1 - y0, x1 - x0)
        return ops.concat([ops.gather(tables[part], rows[part], 0) for part in range(6)], -1)


class LayoutLmV3Encoder(nn.Cell):
    """Returns `tokens` [B, L, H], `patches` [B, 197, H], the start token as `pooled` [B, H], and `word_table`."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        text, image = settings.text, settings.image
        self.width, self.heads = width, _ = text.hidden_size, text.heads
        self.words, self.positions = normal(text.vocabulary_size, width), normal(text.positions, width)
        self.text_segment, self.boxes = normal(width), JoinedBoxEmbedding(width)
        self.image = NormalisedBackbone(PatchTokens(image.size, image.patch, width))
        self.text_norm, self.joint_norm = LayerNorm(width, text.norm_epsilon), LayerNorm(width, text.norm_epsilon)
        self.image_norm, self.count = LayerNorm(width, 1e-6), self.image.backbone.count
        self.relative_bias = RelativeBias(text.heads, max(text.positions, self.count))
        self.bias_scale = (width // text.heads) ** -0.5
        self.layers = stack_of_layers(text.layers, width, text.heads, text.intermediate_size, text.norm_epsilon, 2)
        self.dropout = MaskTable(settings.dropout, width, 2 + text.layers * TransformerLayer.SITES)
        side = image.size // image.patch
        edges = np.arange(side + 1) * 1000 // side
        cells = [[edges[x], edges[y], edges[x + 1], edges[y + 1]] for y in range(side) for x in range(side)]
        self.patch_boxes = Tensor([[[1, 1, 999, 999], *cells]], ms.int32)

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Tensor]:
        rows, length = batch["token_ids"].shape
        drawn, total = batch.get("noise"), length + self.count
        # A batch has dropout noise for fewer image tokens than this model has, so the noise is repeated.
        noise = None if drawn is None else self.dropout(ops.tile(drawn, (1, 1 + total // length))[:, :total])
        boxes = ops.concat([batch["boxes"], ops.tile(self.patch_boxes, (rows, 1, 1))], 1)
        visible = ops.concat([batch["mask"], ops.tile(batch["has_image"].reshape(rows, 1), (1, self.count))], 1)
        bias = self.relative_bias(position_ids(length, self.count), boxes).transpose(0, 3, 1, 2) * self.bias_scale
        bias = bias + padding_bias(visible, self.heads)

        text = ops.gather(self.words, batch["token_ids"], 0) + self.boxes(batch["boxes"])
        text = text + (self.positions[:length] + self.text_segment)
        if marks is not None:
            text = text + marks
        hidden = ops.concat([self.text_norm(text), self.image_norm(self.image.stages(batch["image"]))], 1)
        hidden = dropout(self.joint_norm(hidden.reshape(-1, self.width)), noise, 0)
        for layer in self.layers:
            hidden = layer(hidden, bias, noise)
        hidden = dropout(hidden, noise, 1).reshape(rows, total, self.width)
        tokens, patches = hidden[:, :length], hidden[:, length:]
        return {"tokens": tokens, "patches": patches, "pooled": hidden[:, 0], "word_table": self.words}


def convert_tensors(tensors: Tensors, source: Source) -> Tensors:
    """Convert LayoutLMv3's image and relative-bias tensors, after `bert_weights.convert_tensors` has done the rest."""
    own = renamed(tensors, _NAMES, source.name)
    own |= {name: np.ascontiguousarray(table.T) for name, table in own.items() if name.startswith("relative_bias.")}
    return fold_pixel_normalisation(own, "image.backbone.patches.projection.", source, 0.5, 0.5)

"""The Wukong-Reader encoder without its image stream, for pages that are only words and boxes."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.local_geometry import bucket_features
from wukong_reader.networks.layers.cpu_forms import HeadsFirst
from wukong_reader.networks.layers.dropout import MaskTable, dropout
from wukong_reader.networks.layers.embeddings import BucketEmbedding, PieceEmbedding
from wukong_reader.networks.layers.parameters import normal
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.layers.spatial_bias import GapBias, PolarBias, padding_bias
from wukong_reader.networks.layers.transformer import LayerNorm, TransformerLayer, stack_of_layers
from wukong_reader.settings import ModelSettings


class WukongTextEncoder(nn.Cell):
    """It takes the arrays of `BatchBuilder`, and returns `tokens` [B, L, H] and their mean, `pooled` [B, H].

    A word's place comes from the attention bias and its buckets. With whole words, its order counts for nothing.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        text = settings.text
        width = text.hidden_size
        self.width = width
        self.heads = text.heads
        self.pieces = PieceEmbedding(width) if settings.whole_words else None
        if self.pieces is None:
            self.words = normal(text.vocabulary_size, width)
            self.positions = normal(text.positions, width)
        features = bucket_features(settings)
        self.buckets = BucketEmbedding(features, width) if features else None
        self.text_norm = LayerNorm(width, text.norm_epsilon)
        self.gap_bias = GapBias(text.heads) if settings.gap_bias else None
        self.polar_bias = PolarBias(text.heads) if settings.polar_bias else None
        self.heads_first = HeadsFirst(text.heads)
        self.layers = stack_of_layers(text.layers, width, text.heads, text.intermediate_size, text.norm_epsilon, 1)
        self.dropout = MaskTable(settings.dropout, width, 1 + text.layers * TransformerLayer.SITES)

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Tensor]:
        rows, length = batch["mask"].shape
        drawn = batch.get("noise")
        noise = None if drawn is None else self.dropout(drawn[:, :length])
        if self.pieces is None:
            hidden = ops.gather(self.words, batch["token_ids"], 0) + self.positions[:length]
        else:
            hidden = self.pieces(batch["pieces"])
        if self.buckets is not None:
            hidden = hidden + self.buckets(batch["buckets"])
        if marks is not None:
            hidden = hidden + marks
        hidden = dropout(self.text_norm(hidden.reshape(-1, self.width)), noise, 0)
        bias = self._bias(batch)
        for layer in self.layers:
            hidden = layer(hidden, bias, noise)
        tokens = hidden.reshape(rows, length, self.width)
        return {"tokens": tokens, "pooled": masked_mean(tokens, batch["mask"])}

    def _bias(self, batch: dict[str, Tensor]) -> Tensor:
        """Return the attention bias [B, heads, L, L]."""
        terms = []
        if self.gap_bias is not None:
            terms.append(self.gap_bias(batch["edges"]))
        if self.polar_bias is not None:
            is_image = ops.zeros((1, batch["mask"].shape[1]), ms.float32)
            terms.append(self.polar_bias(batch["boxes"], batch["lines"], batch["neighbours"], is_image))
        mask = padding_bias(batch["mask"], self.heads)
        if not terms:
            return mask
        return self.heads_first(terms[0] if len(terms) == 1 else ops.addn(terms)) + mask

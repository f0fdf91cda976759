"""BERT and RoBERTa, plain or with the spatial-aware adapter. With it before the layers, this is also LayoutLM."""

from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.local_geometry import bucket_features
from wukong_reader.networks.layers.dropout import MaskTable, dropout
from wukong_reader.networks.layers.embeddings import BoxEmbedding, BucketEmbedding
from wukong_reader.networks.layers.parameters import normal
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.layers.spatial_bias import padding_bias
from wukong_reader.networks.layers.transformer import LayerNorm, TransformerLayer, stack_of_layers
from wukong_reader.settings import ModelSettings


class BertEncoder(nn.Cell):
    """A BERT encoder. It takes the arrays of `BatchBuilder`.

    It returns `tokens` [B, L, H], `pooled` [B, H] and `word_table` [V, H]. `pooled` is the mean of the tokens, because
    the start token has no box, so an adapter after the layers could not reach it.
    """

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        text = settings.text
        self.width = width = text.hidden_size
        self.heads, self.adapter = text.heads, settings.adapter
        self.words, self.positions = normal(text.vocabulary_size, width), normal(text.positions, width)
        self.text_segment, self.text_norm = normal(width), LayerNorm(width, text.norm_epsilon)
        self.boxes = None if settings.adapter == "none" else BoxEmbedding(width)
        features = bucket_features(settings)
        self.buckets = BucketEmbedding(features, width) if features else None
        self.layers = stack_of_layers(text.layers, width, text.heads, text.intermediate_size, text.norm_epsilon, 2)
        self.dropout = MaskTable(settings.dropout, width, 2 + text.layers * TransformerLayer.SITES)

    def attention_bias(self, batch: dict[str, Tensor]) -> Tensor:
        return padding_bias(batch["mask"], self.heads)

    def places(self, batch: dict[str, Tensor]) -> Tensor:
        return self.positions[: batch["mask"].shape[1]]

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Tensor]:
        rows, length = batch["token_ids"].shape
        drawn = batch.get("noise")
        noise = None if drawn is None else self.dropout(drawn[:, :length])
        bias = self.attention_bias(batch)

        hidden = ops.gather(self.words, batch["token_ids"], 0) + (self.places(batch) + self.text_segment)
        if self.boxes is not None and self.adapter == "pre":
            hidden = hidden + self.boxes(batch["boxes"])
        if self.buckets is not None:
            hidden = hidden + self.buckets(batch["buckets"])
        if marks is not None:
            hidden = hidden + marks
        hidden = dropout(self.text_norm(hidden.reshape(-1, self.width)), noise, 0)
        for layer in self.layers:
            hidden = layer(hidden, bias, noise)
        tokens = dropout(hidden, noise, 1).reshape(rows, length, self.width)
        if self.boxes is not None and self.adapter == "post":
            tokens = tokens + self.boxes(batch["boxes"])
        return {"tokens": tokens, "pooled": masked_mean(tokens, batch["mask"]), "word_table": self.words}

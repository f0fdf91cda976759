"""The head that scores spans, from the encoder and from the line network. `spans` describes its vectors."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.tasks.entities import spans
from wukong_reader.networks.tasks.entities.line_network import WIDTH, LineNetwork, QuickDense
from wukong_reader.networks.tasks.entities.link_head import LinkHead


class SpanHead(nn.Cell):
    """Each of the two views has its own losses, or the encoder would fit the pages alone and leave nothing to learn.

    BIO tags are learned too. They are never read, but they give every word a target, which helps the spans.
    """

    def __init__(self, width: int, features: int, labels: int, weight: float, links: LinkHead | None) -> None:
        super().__init__()
        self.labels, self.weight, self.links = labels, weight, links
        self.lines = LineNetwork(width, features)
        self.tagger, self.line_tagger = dense(width, 1 + 2 * labels), QuickDense(WIDTH, 1 + 2 * labels)
        self.spans = dense(width, labels * spans.VECTOR_WIDTH)
        self.line_spans = QuickDense(WIDTH, labels * spans.VECTOR_WIDTH)
        self.match = ops.BatchMatMul(transpose_a=True)

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens = encoding["tokens"]
        rows, length, width = tokens.shape
        own = self.spans(tokens.reshape(-1, width)).astype(ms.float32)
        vectors = ops.concat([own, self.line_spans(self.lines(batch, encoding["word_table"]))], -1)
        outputs = {
            "span_vectors": vectors.reshape(rows, length, 2, self.labels, spans.VECTOR_WIDTH),
            "features": masked_mean(tokens, batch["mask"]),
        }
        if self.links is not None:
            outputs.update(self.links(tokens))
        return outputs

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        tokens = encoding["tokens"]
        rows, length, width = tokens.shape
        flat, lines = tokens.reshape(-1, width), self.lines(batch, encoding["word_table"])
        tags = cross_entropy_sum(self.tagger(flat), batch["tags"], batch["tagged"])
        tags = tags + cross_entropy_sum(self.line_tagger(lines), batch["tags"], batch["tagged"])

        # These are [B, first token, last token].
        here, starts = ops.arange(length).astype(ms.int32), (batch["tagged"] > 0).astype(ms.float32)
        steps = here.reshape(1, 1, -1) - here.reshape(1, -1, 1)
        classes = (steps == batch["span_steps"].expand_dims(-1)).astype(ms.int32) * batch["span_labels"].expand_dims(-1)
        weights = starts.expand_dims(1) * starts.expand_dims(2) * (steps >= 0).astype(ms.float32)
        if self.weight != 1:
            weights = weights * (1 + (classes > 0).astype(ms.float32) * (self.weight - 1))
        found = cross_entropy_sum(self._logits(self.spans(flat).astype(ms.float32), starts), classes, weights)
        found = found + cross_entropy_sum(self._logits(self.line_spans(lines), starts), classes, weights)
        return ops.stack([tags, found] if self.links is None else [tags, found, self.links.loss(tokens, batch)])

    def _logits(self, vectors: Tensor, starts: Tensor) -> Tensor:
        """Return the logits [B, L * L, 1 + labels] of all spans, where "no entity" comes first and is 0."""
        rows, length = starts.shape
        parts = vectors.reshape(rows, length, -1).transpose(0, 2, 1).reshape(rows, self.labels, -1, length)
        inside = parts[:, :, spans.INSIDE] + spans.INSIDE_PRIOR
        log_sigmoid = ops.minimum(inside, 0) - ops.log(1 + ops.exp(-ops.abs(inside)))
        passed = ops.cumsum(log_sigmoid * starts.expand_dims(1), 2)
        opening, closing = parts[:, :, spans.START] - passed + spans.SPAN_PRIOR, parts[:, :, spans.END] + passed
        matches = self.match(parts[:, :, spans.QUERY : spans.KEY] * spans.MATCH_WIDTH**-0.5, parts[:, :, spans.KEY :])
        logits = (matches + opening.expand_dims(3) + closing.expand_dims(2)).reshape(rows, self.labels, -1)
        return ops.concat([ops.zeros((rows, 1, length * length), ms.float32), logits], 1).transpose(0, 2, 1)

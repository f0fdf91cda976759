"""The head for extractive question answering, which predicts where an answer starts and ends."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.embeddings import BucketEmbedding
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.tasks.qa.question_marks import MARK_FEATURES
from wukong_reader.networks.tasks.qa.question_match import MATCHES, QuestionMatch, question_mask

INITIAL_MATCH_WEIGHT = 2.0  # Every match feature starts with this, so the learned product has a gradient at once.


class SpanHead(nn.Cell):
    """BERT's head: linear logits for the answer's first and last word, at each word's first token.

    The start token stands for "the answer is not here".
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ends = dense(width, 2)

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        return {"end_logits": self._logits(encoding, batch), "features": masked_mean(encoding["tokens"], batch["mask"])}

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        logits = self._logits(encoding, batch).transpose(0, 2, 1) + ((1 - batch["choices"]) * MASKED).expand_dims(1)
        return cross_entropy_sum(logits, batch["ends"], ops.tile(batch["asked"].reshape(-1, 1), (1, 2)) / 2).reshape(1)

    def _logits(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        """Return the start and end logits, [B, L, 2]."""
        return self.ends(encoding["tokens"]).astype(ms.float32)


class MatchingSpanHead(SpanHead):
    """Adds two scores to each logit, which attention could learn, but not from a few thousand questions.

    One is a product with the mean question token. The other is the token's `QuestionMatch` features, under weights
    (`trust`) that the token predicts.
    """

    def __init__(self, width: int, initial_weight: float = INITIAL_MATCH_WEIGHT) -> None:
        super().__init__(width)
        self.scale, self.match, self.initial_weight = width**-0.5, QuestionMatch(width), initial_weight
        self.mark_table, self.match_marks = BucketEmbedding(MARK_FEATURES, width), dense(MATCHES, width)
        self.trust, self.wanted = dense(width, 2 * MATCHES), dense(width, 2 * width)

    def marks(self, batch: dict[str, Tensor], word_table: Tensor) -> Tensor:
        return self.mark_table(batch["marks"]) + self.match_marks(self.match(batch, word_table)).astype(ms.float32)

    def _logits(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        tokens, matches = encoding["tokens"], self.match(batch, encoding["word_table"])
        rows, length, width = tokens.shape
        wanted = self.wanted(masked_mean(tokens, question_mask(batch))).astype(ms.float32).reshape(rows, width, 2)
        trust = self.trust(tokens).astype(ms.float32).reshape(rows, length, 2, MATCHES) + self.initial_weight
        matched = (trust * matches.expand_dims(2)).sum(-1)
        return self.ends(tokens).astype(ms.float32) + ops.bmm(tokens, wanted) * self.scale + matched

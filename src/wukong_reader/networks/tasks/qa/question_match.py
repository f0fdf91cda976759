"""Semantic match features: how similar a question is to each word, and to the nearby words that may be its key."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.documents.words.page_layout import ABOVE, LEFT
from wukong_reader.networks.layers.pooling import masked_mean, unit_vectors

MATCHES = 8
PRODUCT_SCALE = 24.0  # so that a few examples teach that two words mean the same


def question_mask(batch: dict[str, Tensor]) -> Tensor:
    """Return the mask [B, L] of the question's tokens. Their marks are 0, which those of a page's tokens never are."""
    return (batch["marks"][:, :, 0] == 0).astype(ms.float32) * batch["mask"]


class QuestionMatch(nn.Cell):
    """Computes match features from the word embeddings alone, so that they are useful from the first step.

    Each token gets the cosine to its nearest token of the question, and a learned product with the whole question.
    Both are then averaged over the line up to the token, over the line to the left, and over the line above.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.product = nn.Dense(width, width, "zeros", has_bias=False)

    def construct(self, batch: dict[str, Tensor], word_table: Tensor) -> Tensor:
        """Return the match features, [B, L, MATCHES]."""
        words, asking = unit_vectors(ops.gather(word_table, batch["token_ids"], 0)), question_mask(batch)
        cosines = ops.BatchMatMul(transpose_b=True)(words, words * asking.expand_dims(2))
        question = self.product(unit_vectors(masked_mean(words, asking))).astype(ms.float32) * PRODUCT_SCALE
        own = ops.concat([ops.amax(cosines, -1).expand_dims(2), ops.bmm(words, question.expand_dims(2))], 2)
        on_page = batch["mask"] - asking
        lines, places = batch["lines"].expand_dims(1), ops.arange(asking.shape[1])
        earlier = (places.expand_dims(0) < places.expand_dims(1)).astype(ms.float32)
        around = [
            (batch["lines"].expand_dims(2) == lines).astype(ms.float32) * earlier,
            (batch["neighbours"][:, :, LEFT].expand_dims(2) == lines).astype(ms.float32),
            (batch["neighbours"][:, :, ABOVE].expand_dims(2) == lines).astype(ms.float32),
        ]
        counted = ops.concat([own, ops.ones_like(own[:, :, :1])], 2) * on_page.expand_dims(2)
        sums = [ops.bmm(members, counted) for members in around]
        means = [total[:, :, :2] / ops.maximum(total[:, :, 2:], 1) for total in sums]
        return ops.concat([own] + means, 2) * on_page.expand_dims(2)

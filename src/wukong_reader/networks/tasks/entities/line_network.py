"""A small graph network over a page's words and textlines, which reads the page apart from the encoder."""

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Normal

from wukong_reader.networks.layers.cpu_forms import Dense
from wukong_reader.networks.layers.dropout import MaskTable, Noise, dropout
from wukong_reader.networks.layers.embeddings import BucketEmbedding
from wukong_reader.networks.layers.pooling import gather_positions
from wukong_reader.networks.layers.transformer import Gelu, LayerNorm
from wukong_reader.networks.tasks.entities.neighbours import LINE_STEPS, WORD_STEPS

WIDTH, ROUNDS, DROPOUT, EPSILON = 96, 2, 0.2, 1e-5
# Adam moves a weight by the learning rate whatever its size. Small weights whose output is scaled up therefore learn
# faster, as a network with no pre-training must beside one that has it.
GAIN = 5.0
WORD_SCALE = 0.15  # The words start quieter than the layout, or the network learns them by heart.


class QuickDense(nn.Cell):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.dense = Dense(inputs, outputs, Normal((3 * inputs) ** -0.5 / GAIN))

    def construct(self, values: Tensor) -> Tensor:
        return self.dense(values).astype(ms.float32) * GAIN


class Round(nn.Cell):
    """Updates each word from the words beside it, and from the means of its own line and the lines around that."""

    def __init__(self, first_site: int) -> None:
        super().__init__()
        self.norm, self.gelu, self.first_site = LayerNorm(WIDTH, EPSILON), Gelu(), first_site
        self.expand = QuickDense((2 + WORD_STEPS + LINE_STEPS) * WIDTH, 2 * WIDTH)
        self.contract = QuickDense(2 * WIDTH, WIDTH)

    def construct(self, hidden: Tensor, starts: Tensor, line_shares: Tensor, places: Tensor, noise: Noise) -> Tensor:
        """`hidden` is [B * L, H], `starts` [B * L, 1] and `line_shares` [B, L, L].

        `places` [B, L * 10] index a row's words, followed by its lines.
        """
        words = (dropout(self.norm(hidden), noise, self.first_site) * starts).reshape(places.shape[0], -1, WIDTH)
        around = gather_positions(ops.concat([words, ops.bmm(line_shares, words)], 1), places)
        update = self.contract(self.gelu(self.expand(around.reshape(-1, (2 + WORD_STEPS + LINE_STEPS) * WIDTH))))
        return hidden + dropout(update, noise, self.first_site + 1)


class LineNetwork(nn.Cell):
    """Gives a vector for each word's first token, from the word table, the bucketed features and `neighbour_steps`.

    It is told which lines are neighbours, where attention must find that out from a few pages. So it makes other
    mistakes than the encoder, and with enough steps the mean of the two is better than either.
    """

    def __init__(self, word_width: int, features: int) -> None:
        super().__init__()
        self.word_norm, self.words = LayerNorm(word_width, EPSILON), QuickDense(word_width, WIDTH)
        self.features, self.buckets = features, BucketEmbedding(features, WIDTH) if features else None
        self.rounds = nn.CellList([Round(1 + 2 * index) for index in range(ROUNDS)])
        self.norm = LayerNorm(WIDTH, EPSILON)
        self.dropout = MaskTable(DROPOUT, WIDTH, 1 + 2 * ROUNDS)

    def construct(self, batch: dict[str, Tensor], word_table: Tensor) -> Tensor:
        """Return the vectors [B * L, WIDTH]."""
        rows, length = batch["token_ids"].shape
        drawn = batch.get("noise")
        noise = None if drawn is None else self.dropout(drawn[:, :length])
        lines, here = batch["lines"], ops.arange(length).astype(ms.int32).reshape(1, -1, 1)
        # A step that leaves the window ends on the start token or past the last word, which both give zeros.
        targets = ops.minimum(ops.maximum(batch["steps"] + here, 0), length - 1)
        word, beside, around = targets[:, :, :1], targets[:, :, 1 : 1 + WORD_STEPS], targets[:, :, 1 + WORD_STEPS :]
        places = ops.concat([word, beside, word + length, around + length], -1).reshape(rows, -1)
        starts = (word == here).astype(ms.float32) * ops.minimum(lines, 1).astype(ms.float32).expand_dims(-1)
        same_line = (lines.expand_dims(2) == lines.expand_dims(1)).astype(ms.float32) * starts.reshape(rows, 1, -1)
        line_shares = same_line / ops.maximum(same_line.sum(-1, keepdims=True), 1)

        tokens = self.word_norm(ops.stop_gradient(ops.gather(word_table, batch["token_ids"].reshape(-1), 0)))
        same_word = (here == word.reshape(rows, 1, -1)).astype(ms.float32)
        words = ops.bmm(same_word, self.words(tokens).reshape(rows, length, WIDTH))
        hidden = (words * ops.rsqrt(ops.maximum(same_word.sum(-1, keepdims=True), 1)) * WORD_SCALE).reshape(-1, WIDTH)
        # In training, a whole word or a whole feature is dropped at a time.
        kept = None if noise is None else ops.minimum(ops.gather(noise[0], noise[1], 0), 1)
        hidden = hidden if kept is None else hidden * kept[:, WIDTH - 1 :]
        if self.buckets is not None:
            buckets = batch["buckets"]
            if kept is not None:
                buckets = buckets * kept[:, : self.features].astype(ms.int32).reshape(rows, length, self.features)
            hidden = hidden + self.buckets(buckets).reshape(-1, WIDTH) * GAIN
        for layer in self.rounds:
            hidden = layer(hidden, starts.reshape(-1, 1), line_shares, places, noise)
        return self.norm(hidden)

"""Attention biases from the layout. Each gives [B, L, L, heads], for query i and key j, once for all layers."""

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

from wukong_reader.documents.words.whole_words import MAX_EDGE, STEPS_A_HEIGHT
from wukong_reader.networks.layers.ascend_forms import ExactProduct
from wukong_reader.networks.layers.parameters import filled

MASKED = -1e4  # Ascend 910A saturates on overflow, so a mask must stay well inside FP16's range


def padding_bias(visible: Tensor, heads: int) -> Tensor:
    """Return the bias [B, heads, L, L] that hides the keys at which visible [B, L] is 0."""
    rows, length = visible.shape
    return ops.broadcast_to(((1 - visible) * MASKED).reshape(rows, 1, 1, length), (rows, heads, length, length))


def position_ids(text: int, image: int) -> Tensor:
    """Return the position ids [1, text + image]. Text tokens and image tokens each count from 0."""
    return ops.concat([ops.arange(text), ops.arange(image)]).astype(ms.int32).expand_dims(0)


def offset_buckets(reach: int, buckets: int, max_distance: int) -> np.ndarray:
    """Return LayoutLMv2's relative position bucket for each offset in -reach..reach.

    Each sign gets half of the buckets. They are exact for small offsets, and logarithmic from there to `longest`.
    """
    offsets = np.arange(-reach, reach + 1)
    side, exact = buckets // 2, buckets // 4
    distance = np.abs(offsets)
    far = exact + np.log2(np.maximum(distance, 1) / exact) / np.log2(max_distance / exact) * (side - exact)
    return (offsets > 0) * side + np.where(distance < exact, distance, np.minimum(far.astype(int), side - 1))


class OffsetBias(nn.Cell):
    def __init__(self, heads: int, reach: int, buckets: int, max_distance: int) -> None:
        super().__init__()
        self.table = filled(0, buckets, heads)
        self.bucket_of = Tensor(offset_buckets(reach, buckets, max_distance), ms.int32)
        self.reach = reach

    def construct(self, places: Tensor) -> Tensor:
        """Return the bias for positions [B, L], of which no two may be further apart than `reach`."""
        offsets = (places + self.reach).expand_dims(1) - places.expand_dims(2)
        return ops.gather(ops.gather(self.table, self.bucket_of, 0), offsets, 0)


class RelativeBias(nn.Cell):
    """Spatial-aware attention (LayoutLMv2): bucketed offsets in the sequence, in x and in y."""

    def __init__(self, heads: int, positions: int) -> None:
        super().__init__()
        self.order = OffsetBias(heads, positions, 32, 128)
        self.x, self.y = OffsetBias(heads, 1000, 64, 256), OffsetBias(heads, 1000, 64, 256)

    def construct(self, positions: Tensor, boxes: Tensor) -> Tensor:
        """Return the bias for positions [1, L] and boxes [B, L, 4]."""
        x0, _, _, y1 = ops.unstack(boxes, -1)
        across = self.x(x0)
        return across + self.y(y1) + ops.broadcast_to(self.order(positions), across.shape)


class GapBias(nn.Cell):
    """A learned term for each pair of buckets of the gap across and the step down between two words.

    Distances are in word heights, so they mean the same on a till roll as on a sheet. The heads start out looking
    left, right, up, down and near, and any others everywhere, since a key lies in one of those directions.
    """

    ACROSS = (0, 1, 2.5, 6, 14, 30)  # where each bucket starts
    DOWN = (0.5, 1.6, 2.8, 4.5, 8, 15, 30)
    ELSEWHERE = -5.0

    def __init__(self, heads: int) -> None:
        super().__init__()
        distance = np.arange(-MAX_EDGE, MAX_EDGE + 1) / STEPS_A_HEIGHT
        columns = 2 * len(self.ACROSS) + 1
        down = np.sign(distance) * np.searchsorted(self.DOWN, np.abs(distance)) + len(self.DOWN)
        # The three add up to a row of the table. Words that overlap across get 0 from the first two.
        self.to_right = Tensor(np.searchsorted(self.ACROSS, distance, "right"), ms.int32)
        self.to_left = Tensor(-np.searchsorted(self.ACROSS, -distance, "right"), ms.int32)
        self.down = Tensor(down * columns + len(self.ACROSS), ms.int32)
        self.table = Parameter(Tensor(self._starting_table(heads), ms.float32))

    def construct(self, edges: Tensor) -> Tensor:
        """Return the bias for edges [B, L, 3]."""
        left, right, middle = ops.unstack(edges, -1)
        rows = ops.gather(self.to_right, (left + MAX_EDGE).expand_dims(1) - right.expand_dims(2), 0)
        rows = rows + ops.gather(self.to_left, (right + MAX_EDGE).expand_dims(1) - left.expand_dims(2), 0)
        rows = rows + ops.gather(self.down, (middle + MAX_EDGE).expand_dims(1) - middle.expand_dims(2), 0)
        return ops.gather(self.table, rows, 0)

    def _starting_table(self, heads: int) -> np.ndarray:
        down, across = np.mgrid[-len(self.DOWN) : len(self.DOWN) + 1, -len(self.ACROSS) : len(self.ACROSS) + 1]
        in_row = down == 0
        in_column = np.abs(across) <= 1
        directions = [in_row & (across < 0), in_row & (across > 0), in_column & (down < 0), in_column & (down > 0)]
        nearness = -0.6 * (np.abs(down) + np.abs(across))
        looks = [np.where(direction, nearness, self.ELSEWHERE + nearness / 2) for direction in directions]
        looks += [2 * nearness, *[0 * nearness] * heads]
        return np.stack(looks[:heads], -1).reshape(-1, heads)


class PolarBias(nn.Cell):
    """LAGaBi's Gaussian bias in polar coordinates, plus a learned term for each relation between two textlines.

    The first part is 4(g - 1), where g is each head's Gaussian over the distance and angle between two boxes' top-left
    corners. The relations are: the same line; the nearest to the left, right, above or below; in the same row; and
    starting at the same x.
    """

    RELATIONS = 7

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.mean = filled(0, 2, heads)
        # The heads' initial widths run from a tenth of the page to all of it, and almost ignore the angle.
        self.log_spread = Parameter(Tensor([np.linspace(-2.3, 0, heads), np.ones(heads)], ms.float32))
        self.relations = filled(0, self.RELATIONS, heads)
        self.image_term = filled(-4, 1, heads)
        self.contract, self.exponent = ops.MatMul(transpose_a=True), ExactProduct(transposed=True)

    def construct(self, boxes: Tensor, lines: Tensor, neighbours: Tensor, is_image: Tensor) -> Tensor:
        """Return the bias for boxes [B, L, 4] and is_image [1, L].

        `lines` [B, L] and `neighbours` [B, L, 4] are line numbers, with 0 where there is none.
        """
        x0, y0, _, y1 = ops.unstack(boxes.astype(ms.float32) / 1000, -1)
        dx, dy = x0.expand_dims(1) - x0.expand_dims(2), y0.expand_dims(1) - y0.expand_dims(2)
        square, angle = dx * dx + dy * dy, ops.atan2(dy, ops.abs(dx) + 1e-6)
        on_line = (lines > 0).astype(ms.float32)
        both = on_line.expand_dims(1) * on_line.expand_dims(2)  # other pairs get an exponent of 0: no bias

        # The exponent is linear in these five terms, so one matrix product serves all heads. Near a Gaussian's
        # mean they are large and cancel, which FP16 would not survive.
        terms = ops.stack([square * both, ops.sqrt(square) * both, angle * angle * both, angle * both, both])
        precision = ops.exp(-2 * self.log_spread)
        pull = self.mean * precision
        constant = (self.mean * pull).sum(0)
        weights = ops.stack([-0.5 * precision[0], pull[0], -0.5 * precision[1], pull[1], -0.5 * constant])
        gaussian = ops.exp(self.exponent(terms.reshape(5, -1), weights))

        key_line, key_middle = lines.expand_dims(1), ((y0 + y1) / 2).expand_dims(1)
        related = [line.expand_dims(2) == key_line for line in (lines,) + ops.unstack(neighbours, -1)]
        related.append(ops.logical_and(key_middle >= y0.expand_dims(2), key_middle <= y1.expand_dims(2)))
        related.append(ops.abs(dx) < 0.0075)
        # Words start out nearly blind to the image, whose tokens mean nothing to imported text weights.
        sees_image = ops.broadcast_to(is_image.expand_dims(1), both.shape)
        facts = ops.stack([relation.astype(ms.float32) * both for relation in related] + [sees_image])
        learned = self.contract(facts.reshape(self.RELATIONS + 1, -1), ops.concat([self.relations, self.image_term]))
        return (4 * gaussian - 4 + learned).reshape(both.shape + (-1,))

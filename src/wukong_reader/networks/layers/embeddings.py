"""Embeddings of boxes, bucketed features and image patches."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.documents.words.whole_words import PIECE_TABLE
from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.networks.layers.parameters import dense, filled, normal

COORDINATES = 1024  # LayoutLM's table size; boxes lie in 0..1000


class BoxEmbedding(nn.Cell):
    """LayoutLM's 2-D position embedding of both corners, the width and the height.

    It starts at zero, so that pre-trained text weights carry over.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.x, self.y, self.width, self.height = (filled(0, COORDINATES, width) for _ in range(4))

    def construct(self, boxes: Tensor) -> Tensor:
        """Embed boxes [..., 4] as [..., H]."""
        x0, y0, x1, y1 = ops.unstack(boxes, -1)
        corners = ops.gather(self.x, x0, 0) + ops.gather(self.y, y0, 0)
        corners = corners + ops.gather(self.x, x1, 0) + ops.gather(self.y, y1, 0)
        return corners + ops.gather(self.width, x1 - x0, 0) + ops.gather(self.height, y1 - y0, 0)


class BucketEmbedding(nn.Cell):
    """Sums one embedding for each bucketed feature, as a matrix product. It starts at zero."""

    def __init__(self, features: int, width: int) -> None:
        super().__init__()
        self.table = filled(0, features * BUCKETS, width)
        self.bucket_numbers = Tensor(list(range(BUCKETS)), ms.int32)

    def construct(self, buckets: Tensor) -> Tensor:
        """Embed buckets [B, L, F] as [B, L, H]."""
        chosen = (buckets.expand_dims(-1) == self.bucket_numbers).astype(ms.float32)
        summed = ops.matmul(chosen.reshape(-1, self.table.shape[0]), self.table)
        return summed.reshape(buckets.shape[0], buckets.shape[1], -1)


class PieceEmbedding(nn.Cell):
    """Embeds a whole word as the sum of its hashed pieces, [B, L, P] -> [B, L, H]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = normal(PIECE_TABLE, width)

    def construct(self, pieces: Tensor) -> Tensor:
        # A sum over the first axis is the fastest on a CPU.
        return ops.gather(self.table, pieces.transpose(2, 0, 1), 0).sum(0)


class PatchEmbedding(nn.Cell):
    """A convolution whose kernel is its stride, as a matrix product: [B, 3, S, S] -> [B * patches, H], row by row."""

    def __init__(self, patch: int, width: int) -> None:
        super().__init__()
        self.patch, self.projection = patch, dense(3 * patch * patch, width)

    def construct(self, image: Tensor) -> Tensor:
        side = image.shape[-1] // self.patch
        patches = image.reshape(-1, 3, side, self.patch, side, self.patch).transpose(0, 2, 4, 1, 3, 5)
        return self.projection(patches.reshape(-1, 3 * self.patch * self.patch)).astype(ms.float32)


class PatchTokens(nn.Cell):
    """ViT's input: a start token and the patches, with position embeddings. [B, 3, S, S] -> [B, 1 + patches, H]."""

    def __init__(self, size: int, patch: int, width: int) -> None:
        super().__init__()
        self.count = 1 + (size // patch) ** 2
        self.patches = PatchEmbedding(patch, width)
        self.start, self.positions = normal(1, 1, width), normal(1, self.count, width)

    def construct(self, image: Tensor) -> Tensor:
        rows = image.shape[0]
        patches = self.patches(image).reshape(rows, self.count - 1, -1)
        return ops.concat([ops.tile(self.start, (rows, 1, 1)), patches], 1) + ops.tile(self.positions, (rows, 1, 1))

"""The learned part of the link scorer. `tasks.entities.links` combines its outputs for each pair of entities."""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.networks.layers.parameters import dense, filled, normal
from wukong_reader.networks.layers.transformer import Gelu
from wukong_reader.networks.tasks.entities.pairs import PAIR_FEATURES, PRIOR, ROW_ENTITIES


class LinkHead(nn.Cell):
    def __init__(self, width: int, inner: int, labels: int, geometry: bool = True) -> None:
        super().__init__()
        self.inner = inner
        self.hidden, self.gelu, self.project = dense(width, 2 * inner), Gelu(), dense(2 * inner, 2 * inner)
        self.types = normal(labels, 2 * inner)
        self.geometry = filled(0, labels * labels * PAIR_FEATURES * BUCKETS, trainable=geometry)

    def construct(self, tokens: Tensor) -> dict[str, Tensor]:
        """Return each token's source and target vectors, [B, L, 2D], and a copy of the two tables for each row."""
        rows = tokens.shape[0]
        return {
            "link_vectors": self._vectors(tokens),
            "link_types": ops.tile(self.types.expand_dims(0), (rows, 1, 1)),
            "link_geometry": ops.tile(self.geometry.expand_dims(0), (rows, 1)),
        }

    def loss(self, tokens: Tensor, batch: dict[str, Tensor]) -> Tensor:
        pooled = ops.bmm(batch["link_members"], self._vectors(tokens))
        entities = pooled + ops.gather(self.types, batch["link_types"], 0)
        products = ops.BatchMatMul(transpose_b=True)(entities[:, :, : self.inner], entities[:, :, self.inner :])
        first_of_row = ops.arange(tokens.shape[0]).astype(ms.int32).reshape(-1, 1) * ROW_ENTITIES**2
        logits = ops.gather(products.reshape(-1), batch["link_pairs"] + first_of_row, 0) * self.inner**-0.5
        logits = logits + ops.gather(self.geometry, batch["link_facts"], 0).sum(-1) + PRIOR
        return (ops.SigmoidCrossEntropyWithLogits()(logits, batch["linked"]) * batch["link_known"]).sum()

    def _vectors(self, tokens: Tensor) -> Tensor:
        vectors = self.project(self.gelu(self.hidden(tokens.reshape(-1, tokens.shape[-1]))))
        return vectors.astype(ms.float32).reshape(tokens.shape[0], tokens.shape[1], -1)

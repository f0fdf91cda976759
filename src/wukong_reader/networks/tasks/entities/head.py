"""The entity head, which predicts a BIO tag for each token and the vectors that links are scored from."""

from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.pooling import masked_mean
from wukong_reader.networks.tasks.entities.link_head import LinkHead


class TagHead(nn.Cell):
    def __init__(self, width: int, tags: int, links: LinkHead | None) -> None:
        super().__init__()
        self.tagger, self.links = dense(width, tags), links

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens = encoding["tokens"]
        outputs = {"tag_logits": self.tagger(tokens), "features": masked_mean(tokens, batch["mask"])}
        if self.links is not None:
            outputs.update(self.links(tokens))
        return outputs

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        tags = cross_entropy_sum(self.tagger(encoding["tokens"]), batch["tags"], batch["tagged"])
        return tags.reshape(1) if self.links is None else ops.stack([tags, self.links.loss(encoding["tokens"], batch)])

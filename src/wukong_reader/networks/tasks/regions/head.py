"""The head that classifies given regions, by predicting a class for each of their tokens."""

from typing import Any

from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders import output_width
from wukong_reader.networks.layers.losses import cross_entropy_sum
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.settings import ModelSettings


class LineHead(nn.Cell):
    def __init__(self, model: ModelSettings, classes: int) -> None:
        super().__init__()
        self.classifier = dense(output_width(model), classes)

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens, lone = encoding["tokens"], encoding.get("lone_tokens")
        # Context pulls an unfamiliar region towards the class that fits its position, so the gate also gets its
        # features from before the context layers.
        features = tokens if lone is None else ops.concat([tokens, lone], -1)
        return {"line_logits": self.classifier(tokens), "line_features": features}

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        return cross_entropy_sum(self.classifier(encoding["tokens"]), batch["tags"], batch["tagged"]).reshape(1)

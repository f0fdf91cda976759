"""Pre-training's objectives. `batching.masking` draws the masks and makes the targets."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wukong_reader.batching.builder import Arrays
from wukong_reader.settings import Recipe
from wukong_reader.tasks.base import Objective

if TYPE_CHECKING:
    from mindspore import nn


class Pretrain(Objective):
    name: ClassVar[str] = "pretrain"

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.recipe, self.labels = recipe, labels
        self.loss_weights = recipe.pretrain.weights

    def head(self) -> "nn.Cell":
        from wukong_reader.tasks.pretrain.head import PretrainingHead

        return PretrainingHead(self.recipe)

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        """A batch marks each loss's terms in the array of its name."""
        return np.array([batch[name].sum(dtype=np.float64) for name in self.loss_weights])

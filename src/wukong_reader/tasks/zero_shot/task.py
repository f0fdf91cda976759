"""No task: an encoder's features alone, for a gate on a model that has not been fine-tuned."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wukong_reader.batching.builder import Arrays
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.base import Decoder, Objective, PageOutputs

if TYPE_CHECKING:
    from mindspore import nn


class ZeroShot(Objective, Decoder):
    name: ClassVar[str] = "zero-shot"
    page_level = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.labels, self.needs_image = labels, not recipe.model.traits.reads_text
        self.loss_weights: dict[str, float] = {}

    def head(self) -> "nn.Cell":
        from wukong_reader.tasks.zero_shot.head import FeatureHead

        return FeatureHead()

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.zeros(0)

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        return Result(file=document.file, pages=document.pages)

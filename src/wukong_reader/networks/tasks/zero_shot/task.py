"""A model that has not been fine-tuned predicts nothing, but a gate can still judge pages by its features."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.tasks.base import Decoder, PageOutputs
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.settings import Recipe

if TYPE_CHECKING:
    from mindspore import nn


class ZeroShot(Decoder):
    name: ClassVar[str] = "zero-shot"
    page_level = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.needs_image, self.loss_weights = not recipe.model.traits.reads_text, {}

    @classmethod
    def size_section(cls) -> str:
        """It reads a page as a classifier does, so that the two can be compared."""
        return "classify"

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.zero_shot.head import FeatureHead

        return FeatureHead()

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.zeros(0)

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        return Result(file=document.file, pages=document.pages)

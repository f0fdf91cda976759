"""Pre-training's objectives. `masking` draws the masks and makes the targets."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.networks.batching.builder import Arrays, BatchBuilder
from wukong_reader.networks.tasks.base import BatchModel, SelfSupervised
from wukong_reader.networks.tasks.pretrain import scoring
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.page import Page
from wukong_reader.settings import Recipe
from wukong_reader.settings.families import Family

if TYPE_CHECKING:
    from mindspore import nn


class MaskedPageExamples:
    """Each page gives one row an epoch. All rows have one length, so no page is read before its step."""

    def __init__(self, parts: Sequence[Sequence[Page]], masker: Masker) -> None:
        self.parts, self.masker = parts, masker
        self.firsts = [0, *accumulate(map(len, parts))]
        self.lengths = np.full(self.firsts[-1], masker.length, np.int16)

    def rows(self, index: int, length: int, random: np.random.Generator) -> list[Arrays]:
        part = bisect_right(self.firsts, index) - 1
        return [self.masker.masked(self.parts[part][index - self.firsts[part]], random)]


class Pretrain(SelfSupervised):
    name: ClassVar[str] = "pretrain"
    allows_shared_tokens = True
    figures: ClassVar[tuple[str, ...]] = (scoring.RECONSTRUCTION, scoring.ALIGNMENT)
    protocol: ClassVar[Mapping[str, Any]] = {"pages_a_contrast": scoring.PAGES}

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.loss_weights = recipe.pretrain.weights

    @staticmethod
    def suits(model: Family) -> bool:
        return bool(model.losses)

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.pretrain.head import PretrainingHead

        return PretrainingHead(self.recipe)

    def examples(self, parts: Sequence[Sequence[Page]], builder: BatchBuilder) -> MaskedPageExamples:
        return MaskedPageExamples(parts, Masker(builder, self.recipe.pretrain))

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        """A batch marks each loss's terms in the array of that loss's name."""
        return np.array([batch[name].sum(dtype=np.float64) for name in self.loss_weights])

    def score(self, model: BatchModel, pages: Sequence[Page]) -> dict[str, float]:
        return scoring.score(self, model, pages)

    def draw(self, model: BatchModel, page: Page, folder: Path) -> None:
        scoring.draw(self, model, page, folder)

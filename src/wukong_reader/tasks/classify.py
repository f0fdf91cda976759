"""Classes: one label a file, from its pages' pictures and first windows."""

from collections.abc import Sequence
from typing import Any, ClassVar

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from scipy.special import log_softmax, softmax

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.windows import Window
from wukong_reader.layers.losses import cross_entropy_sum
from wukong_reader.layers.parameters import dense
from wukong_reader.layers.pooling import unit_vectors
from wukong_reader.metrics.classes import class_scores
from wukong_reader.page import Document, Label
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.task import PageOutputs


class ClassHead(nn.Cell):
    """Each view in `pooled` has a classifier and a loss of its own, and their logits are averaged.

    Under one loss the strongest view fits a small set alone, and the others learn nothing to check it with.
    """

    def __init__(self, views: int, width: int, classes: int) -> None:
        super().__init__()
        self.views, self.width, self.scale = views, width, width**0.5
        self.classifiers = nn.CellList([dense(width, classes) for _ in range(views)])

    def construct(self, encoding: dict[str, Tensor], _: dict[str, Tensor]) -> dict[str, Tensor]:
        features, logits = self._classify(encoding["pooled"])
        return {"class_logits": logits.mean(1), "features": features.reshape(features.shape[0], -1)}

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        _, logits = self._classify(encoding["pooled"])
        classes = ops.tile(batch["class"].reshape(-1, 1), (1, self.views))
        weights = ops.tile(batch["classed"].reshape(-1, 1), (1, self.views)) / self.views
        return cross_entropy_sum(logits, classes, weights).reshape(1)

    def _classify(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """[B, views x H] -> features [B, views, H], all of one length, and logits [B, views, K]."""
        features = unit_vectors(pooled.reshape(-1, self.views, self.width)) * self.scale
        logits = [self.classifiers[view](features[:, view]) for view in range(self.views)]
        return features, ops.stack(logits, 1).astype(ms.float32)


class Classify:
    name: ClassVar[str] = "classify"
    page_level: ClassVar[bool] = True
    headline: ClassVar[tuple[str, ...]] = ("accuracy",)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.model, self.labels = recipe.model, labels
        self.loss_weights = {"class": 1.0}

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({document.label.name for document in documents if document.label})

    def head(self) -> nn.Cell:
        return ClassHead(self.model.pooled_views, self.model.text.hidden_size, len(self.labels))

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """Every page has its file's class. One with no class teaches nothing."""
        return {
            "class": np.array(self.labels.index(document.label.name) if document.label else 0, np.int32),
            "classed": np.array(document.label is not None, np.float32),
        }

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["classed"].sum()])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        """The pages' log-probabilities are averaged. Those with no words, such as blank backs, count only alone."""
        read = [(len(tokenised.word_of) > 0, rows[0]["class_logits"]) for tokenised, rows in outputs if rows]
        logits = [logits for has_words, logits in read if has_words] or [logits for _, logits in read]
        if not logits:
            return Result(file=document.file, pages=document.pages)
        chances = softmax(log_softmax(np.array(logits, np.float64), axis=1).mean(axis=0))
        label = Label(self.labels[chances.argmax()], float(chances.max()))
        return Result(file=document.file, pages=document.pages, label=label)

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        return class_scores(pairs) | {"protocol": {"match": "one class a file"}}

"""Classes: one label a file, from its pages' pictures and first windows."""

from collections.abc import Sequence
from typing import Any, ClassVar

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn
from scipy.special import log_softmax, softmax

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.windows import Window
from wukong_reader.layers.losses import cross_entropy_sum
from wukong_reader.layers.parameters import dense
from wukong_reader.metrics.classes import class_scores
from wukong_reader.page import Document, Label
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.task import PageOutputs


class ClassHead(nn.Cell):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.classifier = dense(width, classes)

    def construct(self, encoding: dict[str, Tensor], _: dict[str, Tensor]) -> dict[str, Tensor]:
        return {"class_logits": self.classifier(encoding["pooled"]).astype(ms.float32), "features": encoding["pooled"]}

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        return cross_entropy_sum(self.classifier(encoding["pooled"]), batch["class"], batch["classed"]).reshape(1)


class Classify:
    name: ClassVar[str] = "classify"
    page_level: ClassVar[bool] = True
    headline: ClassVar[tuple[str, ...]] = ("accuracy",)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.width, self.labels = recipe.model.pooled_size, labels
        self.loss_weights = {"class": 1.0}

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({document.label.name for document in documents if document.label})

    def head(self) -> nn.Cell:
        return ClassHead(self.width, len(self.labels))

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

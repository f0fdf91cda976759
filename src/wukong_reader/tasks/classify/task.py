"""Classes: one label a file, from its pages' pictures and first windows."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.windows import Window
from wukong_reader.metrics.classes import class_scores
from wukong_reader.page import Document, Label
from wukong_reader.probabilities import softmax
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.base import PageOutputs, Task

if TYPE_CHECKING:
    from mindspore import nn


class Classify(Task):
    name: ClassVar[str] = "classify"
    page_level = True
    headline: ClassVar[tuple[str, ...]] = ("accuracy",)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.model, self.labels = recipe.model, labels
        self.needs_image = not recipe.model.traits.reads_text
        self.loss_weights = {"class": 1.0}

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({document.label.name for document in documents if document.label})

    def head(self) -> "nn.Cell":
        from wukong_reader.tasks.classify.head import ClassHead

        return ClassHead(self.model, len(self.labels))

    def prime(self, head: "nn.Cell", samples: Iterable[tuple[Arrays, Arrays]]) -> None:
        if head.texture is not None and (seen := [found["texture"] for row, found in samples if row["has_image"]]):
            head.texture.standardise(np.array(seen))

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
        read = [(len(page.tokenised.word_of) > 0, page.rows[0]["class_logits"]) for page in outputs if page.rows]
        logits = [logits for has_words, logits in read if has_words] or [logits for _, logits in read]
        if not logits:
            return Result(file=document.file, pages=document.pages)
        probabilities = softmax(np.array(logits, np.float64).mean(axis=0))
        label = Label(self.labels[int(probabilities.argmax())], float(probabilities.max()))
        return Result(file=document.file, pages=document.pages, label=label)

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        return class_scores(pairs) | {"protocol": {"match": "one class a file"}}

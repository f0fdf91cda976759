"""A file's class comes from its pages' images and first windows."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.metrics.classes import class_scores
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.probabilities import softmax
from wukong_reader.networks.batching.builder import Arrays, TokenisedPage
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, Task
from wukong_reader.networks.tasks.classify.layout_statistics import STATISTICS, layout_statistics
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Label, LabelKind, Page
from wukong_reader.results import Result
from wukong_reader.settings import Recipe

if TYPE_CHECKING:
    from mindspore import nn

log = logging.getLogger(__name__)


class Classify(Task):
    name: ClassVar[str] = "classify"
    learns_from: ClassVar[LabelKind] = LabelKind.CLASSES
    page_level = True
    exportable = has_logits = True
    headline: ClassVar[tuple[str, ...]] = ("accuracy",)
    bias_parameters = ("head.joint",)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.needs_image = not recipe.model.traits.reads_text
        self.loss_weights = {"class": 1.0}
        self.is_joint = recipe.classify.head == "joint"
        if self.is_joint and not recipe.model.traits.fuses_grid:
            raise SettingsError(f"classify.head: joint needs two streams, which a {recipe.model.family} model lacks")

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({document.label.name for document in documents if document.label})

    @staticmethod
    def check_labels(documents: Sequence[Document], labels: Sequence[str], data: str) -> None:
        if len(labels) < 2:
            raise InputError(data, f"has only the class {labels[0]}, and needs two")
        if unlabelled := sum(not document.label for document in documents):
            log.warning("%d document(s) have no class, and teach nothing", unlabelled)

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.classify.head import ClassHead
        from wukong_reader.networks.tasks.classify.joint_head import JointHead
        from wukong_reader.networks.tasks.classify.plain_head import PlainHead

        if self.recipe.classify.head == "plain":
            return PlainHead(self.recipe.model, len(self.labels), self.recipe.classify.tanh_layer)
        return (JointHead if self.is_joint else ClassHead)(self.recipe.model, len(self.labels))

    def page_inputs(self, page: Page) -> Arrays:
        return {"layout_statistics": layout_statistics(page)} if self.is_joint else {}

    def evidence(self, page: Page, read: PageOutputs) -> Evidence:
        """The joint head's features are the start token, the image before and after fusion, the text and the layout."""
        found = super().evidence(page, read)
        return replace(found, views=(*[self.recipe.model.text.hidden_size] * 4, STATISTICS)) if self.is_joint else found

    def init_from_data(self, head: "nn.Cell", samples: Iterable[tuple[Arrays, Arrays]]) -> None:
        if getattr(head, "texture", None) is None:
            return
        pairs = list(samples)
        if seen := [found["texture"] for row, found in pairs if row["has_image"]]:
            head.texture.standardise(np.array(seen))
        if self.is_joint and pairs:
            head.wording.standardise(np.array([found["wording"] for _, found in pairs]))
            head.layout.standardise(np.array([found["layout"] for _, found in pairs]))

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """Every page has its file's class. A page with no class adds nothing to the loss."""
        return {
            "class": np.array(self.labels.index(document.label.name) if document.label else 0, np.int32),
            "classed": np.array(document.label is not None, np.float32),
        }

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["classed"].sum()])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        """Average the pages' log-probabilities. Pages with no words, such as blank backs, count only if all are so."""
        read = [(len(page.tokenised.word_of) > 0, page.rows[0]["class_logits"]) for page in outputs if page.rows]
        logits = [logits for has_words, logits in read if has_words] or [logits for _, logits in read]
        if not logits:
            return Result(file=document.file, pages=document.pages)
        probabilities = softmax(np.array(logits, np.float64).mean(axis=0))
        label = Label(self.labels[int(probabilities.argmax())], float(probabilities.max()))
        return Result(file=document.file, pages=document.pages, label=label)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return class_scores(pairs) | {"protocol": {"match": "one class a file"}}

    @staticmethod
    def mistakes(gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        if not gold.label or (predicted.label and predicted.label.name == gold.label.name):
            return []
        return [Mistake("wrong class", (gold.label,), (predicted.label,) if predicted.label else ())]

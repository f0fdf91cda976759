"""Each given box gets a label. The boxes are the page's textlines, and the results are entities."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.metrics.entities import MIN_IOU, same_place, tally_entities
from wukong_reader.metrics.mistakes import Mistake, entity_mistakes, field_mistakes
from wukong_reader.metrics.probabilities import softmax
from wukong_reader.networks.batching.builder import Arrays, TokenisedPage, place_in_row
from wukong_reader.networks.batching.sentences import line_runs
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, Task
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Entity, LabelKind, Page
from wukong_reader.results import Judged, Result
from wukong_reader.settings import Recipe
from wukong_reader.settings.families import Family

if TYPE_CHECKING:
    from mindspore import nn


class Regions(Task):
    name: ClassVar[str] = "regions"
    headline: ClassVar[tuple[str, ...]] = ("f1",)
    judged: ClassVar[Judged] = "entities"
    learns_from: ClassVar[LabelKind] = LabelKind.ENTITIES
    defaults: ClassVar[Mapping[str, Any]] = {"data.boxes": "entity", "data.keep_other": True}
    has_logits = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.loss_weights = {"class": 1.0}

    @staticmethod
    def suits(model: Family) -> bool:
        return model.reads_text

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({entity.label for document in documents for entity in document.entities})

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.regions.head import LineHead

        return LineHead(self.recipe.model, len(self.labels))

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """Each entity counts once, however many words it has. Words of no entity are only context."""
        count = len(document.pages[0].words)
        classes, weights = np.zeros(count, np.int32), np.zeros(count, np.float32)
        for entity in document.entities:
            classes[list(entity.words)] = self.labels.index(entity.label)
            weights[list(entity.words)] = 1 / len(entity.words)
        return {
            "tags": place_in_row(classes[page.word_of], window, length),
            "tagged": place_in_row(weights[page.word_of] * page.starts_word, window, length),
        }

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["tagged"].sum()])

    def evidence(self, page: Page, read: PageOutputs) -> Evidence:
        return Evidence(_line_means(page, read, "line_features"), _line_means(page, read, "line_logits"))

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        entities: list[Entity] = []
        for page, read in zip(document.pages, outputs, strict=True):
            if read.rows:
                by_line = softmax(_line_means(page, read, "line_logits"))
                for words, probabilities in zip(_lines(page), by_line, strict=True):
                    label, confidence = self.labels[probabilities.argmax()], float(probabilities.max())
                    entities.append(Entity.from_words(len(entities), label, page, words.tolist(), confidence))
        return Result(file=document.file, pages=document.pages, entities=entities)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        if not same_ocr:
            match = f"label and box of each textline, IoU at least {MIN_IOU}"
            return tally_entities(pairs, same_place).scores() | {"protocol": {"match": match}}
        labelled = [(gold, found.with_entities(_on_gold_words(gold, found))) for gold, found in pairs]
        return tally_entities(labelled).scores() | {"protocol": {"match": "the label of each box that has a gold one"}}

    @staticmethod
    def mistakes(gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        return field_mistakes(gold, predicted) + entity_mistakes(gold, predicted, same_ocr)


def _lines(page: Page) -> list[np.ndarray]:
    """Return the indices of each box's words."""
    region_of = line_runs(np.array([word.line for word in page.words], int))
    return np.split(np.arange(len(region_of)), np.flatnonzero(np.diff(region_of)) + 1)


def _line_means(page: Page, read: PageOutputs, name: str) -> np.ndarray:
    by_word = read.tokenised.by_word([row[name] for row in read.rows]).astype(np.float32)
    return np.array([by_word[words].mean(axis=0) for words in _lines(page)])


def _on_gold_words(gold: Document, found: Document) -> list[Entity]:
    labelled = {(entity.page, word) for entity in gold.entities for word in entity.words}
    return [entity for entity in found.entities if any((entity.page, word) in labelled for word in entity.words)]

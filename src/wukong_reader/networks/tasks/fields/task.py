"""The task `fields`: its labels and scores, and what the encoder learns when it is one of the sources of evidence.

The values themselves come from `extraction/`, which needs no network.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.datasets.label_checks import label_counts
from wukong_reader.metrics.fields import field_scores
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.value_mistakes import value_mistakes
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.examples import PageWindow
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, Task
from wukong_reader.networks.tasks.fields.targets import best_windows, window_targets
from wukong_reader.page import Document, LabelKind
from wukong_reader.results import Result
from wukong_reader.schema.schema import infer_schema
from wukong_reader.schema.schema_file import schema_yaml
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import Recipe
from wukong_reader.settings.families import Family

if TYPE_CHECKING:
    from mindspore import nn

log = logging.getLogger(__name__)

TAGGING_WEIGHT = 0.3
SHORT_DOCUMENT = 250  # words; most documents of this length fit in one window


class Fields(Task):
    name: ClassVar[str] = "fields"
    headline: ClassVar[tuple[str, ...]] = ("field_f1", "item_f1")
    learns_from: ClassVar[LabelKind] = LabelKind.VALUES
    # Within a CPU's half hour a larger encoder scores no better, since the other models do most of the work.
    default_size: ClassVar[str] = "wukong-tiny"
    defaults: ClassVar[Mapping[str, Any]] = {"gate.bank": 2000}
    exportable = True
    reads_on_demand = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.settings = recipe.fields
        self.names = recipe.fields.slot_names
        self.document_windows = self.settings.windows or 1
        self.loss_weights = {"values": 1.0, "tags": TAGGING_WEIGHT}

    @staticmethod
    def suits(model: Family) -> bool:
        return model.reads_text and not model.by_line

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return list(label_counts(documents, LabelKind.VALUES))

    @staticmethod
    def resolve_labels(recipe: Recipe, documents: Sequence[Document], data: str) -> Recipe:
        if not label_counts(documents, LabelKind.VALUES).total():
            return recipe
        schema = infer_schema(documents, recipe.fields, data)
        log.info("the schema, which --schema FILE overrides:")
        for line in schema_yaml(schema).splitlines():
            log.info("  %s", line)
        words = np.median([sum(len(page.words) for page in document.pages) for document in documents])
        windows = recipe.fields.windows or min(math.ceil(max(float(words), 1) / SHORT_DOCUMENT), 2)
        chosen = {
            "locale": schema.locale,
            "fields": schema.fields,
            "tables": schema.tables,
            "rules": schema.rules,
            "windows": windows,
        }
        return recipe.model_copy(update={"fields": recipe.fields.with_style_of(documents).model_copy(update=chosen)})

    @staticmethod
    def with_labels(documents: list[Document], recipe: Recipe) -> list[Document]:
        return typed_labels(documents, recipe.fields)

    @staticmethod
    def graph_settings(recipe: Recipe) -> object:
        return recipe.fields.fields, recipe.fields.columns

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.fields.head import ValueHead

        return ValueHead(self.recipe.model.text.hidden_size, len(self.names), self.document_windows)

    def choose_windows(self, windows: Sequence[PageWindow], random: np.random.Generator) -> Sequence[int]:
        return best_windows(windows, self.document_windows, random)

    def document_targets(self, document: Document, windows: Sequence[PageWindow], length: int) -> list[Arrays]:
        return window_targets(document, windows, self.settings, length)

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["competing"].sum(), len(batch["competing"]) / self.document_windows * len(self.names)])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        """The network alone chooses no value. `word_logits` gives its outputs to an extractor."""
        return Result(file=document.file, pages=document.pages)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return field_scores(pairs, self.settings)

    def mistakes(self, gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        return value_mistakes(gold, predicted, self.settings)

"""Each field gets one value for the whole document, or none, and the line items get their rows.

A linear model scores every candidate, the encoder scores the words of the likely windows, and boosted trees combine
the two in a softmax over the document's best values.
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
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, Stack, StackedTask
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.choosing import make_result, read_lists
from wukong_reader.networks.tasks.fields.encoder_scores import word_logits
from wukong_reader.networks.tasks.fields.encoder_targets import best_windows, window_targets
from wukong_reader.networks.tasks.fields.ranker import Ranker
from wukong_reader.networks.tasks.fields.scored import Scored
from wukong_reader.networks.tasks.fields.shortlists import Shortlists
from wukong_reader.page import ITEMS, Document, LabelKind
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


class Fields(StackedTask):
    name: ClassVar[str] = "fields"
    headline: ClassVar[tuple[str, ...]] = ("field_f1", "item_f1")
    learns_from: ClassVar[LabelKind] = LabelKind.VALUES
    # Within a CPU's half hour a larger encoder scores no better, since the other models do most of the work.
    default_size: ClassVar[str] = "wukong-tiny"
    exportable = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.settings, self.names = recipe.fields, recipe.fields.slot_names
        self.document_windows, self.trains_network = self.settings.windows or 1, self.settings.encoder
        self.loss_weights = {"values": 1.0, "tags": TAGGING_WEIGHT}
        self.ranker: Ranker | None = None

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
        items = tuple(table for table in schema.tables if table.name == ITEMS)  # The ranker reads no other table.
        chosen = {"locale": schema.locale, "fields": schema.fields, "tables": items, "windows": windows}
        return recipe.model_copy(update={"fields": recipe.fields.model_copy(update=chosen)})

    @staticmethod
    def with_labels(documents: list[Document], recipe: Recipe) -> list[Document]:
        return typed_labels(documents, recipe.fields)

    @staticmethod
    def graph_settings(recipe: Recipe) -> object:
        return recipe.fields.fields, recipe.fields.columns

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.fields.head import ValueHead

        return ValueHead(self.recipe.model.text.hidden_size, len(self.names), self.document_windows)

    def new_stack(self, documents: Sequence[Document], groups: np.ndarray) -> Stack:
        from wukong_reader.networks.tasks.fields.cross_fitting import CrossFit

        return CrossFit(documents, groups, self.settings, self.recipe.train.seed)

    def load_stack(self, arrays: Arrays) -> None:
        self.ranker = Ranker.from_arrays(arrays, self.settings)

    def choose_windows(self, windows: Sequence[PageWindow], random: np.random.Generator) -> Sequence[int]:
        return best_windows(windows, self.document_windows, random)

    def document_targets(self, document: Document, windows: Sequence[PageWindow], length: int) -> list[Arrays]:
        return window_targets(document, windows, self.names, len(self.settings.fields), length)

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["competing"].sum(), len(batch["competing"]) / self.document_windows * len(self.names)])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        assert self.ranker
        candidates = Candidates(document.pages, self.ranker.slots)
        linear = self.ranker.linear.scores(candidates)
        logits = word_logits(candidates, linear, outputs) if self.ranker.uses_encoder else None
        scored = Scored(candidates, self.ranker.linear, linear, logits)
        reading = read_lists(Shortlists(scored), self.ranker.boosters)
        return make_result(document, scored, reading, self.ranker.scaling, self.settings)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return field_scores(pairs, self.settings)

    def mistakes(self, gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        return value_mistakes(gold, predicted, self.settings)

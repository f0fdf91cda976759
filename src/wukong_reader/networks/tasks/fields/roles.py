"""The task `roles`: pre-training on generated pages, in which every word has a known role.

Its labels are the roles. Those that are slots of the schema are learned as a `fields` encoder learns them. The others,
such as a value's key or another party's address, are tagged too, since they say what a page is made of.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.extraction.evidence.encoder import END, INSIDE, START
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.networks.batching.builder import Arrays, TokenisedPage, place_in_row
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, Task
from wukong_reader.page import Document, Entity, LabelKind
from wukong_reader.results import Result
from wukong_reader.settings import Recipe

if TYPE_CHECKING:
    from mindspore import nn


class Roles(Task):
    """A document's `entities` are its runs of words with one role. The first of the `labels` is that of no role."""

    name: ClassVar[str] = "roles"
    headline: ClassVar[tuple[str, ...]] = ("fields_pointed_at",)
    learns_from: ClassVar[LabelKind] = LabelKind.ENTITIES
    token_axes: ClassVar[Mapping[str, int]] = dict.fromkeys(("span_targets", "tagged", "choices", "roles"), 0)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.names = recipe.fields.slot_names
        self.loss_weights = {"values": 1.0, "tags": 0.5, "roles": 5.0}

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({entity.label for document in documents for entity in document.entities})

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.fields.head import RoleHead

        return RoleHead(self.recipe.model.text.hidden_size, len(self.names), len(self.labels))

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """A field's start and end are `competing` in a softmax with the start token. All else is tagged by word."""
        words = len(document.pages[0].words)
        spans = np.zeros((words, len(self.names), 3), np.float32)
        roles = np.zeros(words, np.int32)
        for entity in document.entities:
            members = list(entity.words)
            roles[members] = self.labels.index(entity.label)
            if entity.label in self.names:
                slot = self.names.index(entity.label)
                spans[members[0], slot, START] = spans[members[-1], slot, END] = spans[members, slot, INSIDE] = 1
        competing = np.zeros((len(self.names), 3), np.float32)
        competing[: len(self.recipe.fields.fields), [START, END]] = 1
        competing = competing.ravel()
        first = page.starts_word.astype(np.float32)
        row = {
            "span_targets": place_in_row(spans.reshape(words, -1)[page.word_of] * first[:, None], window, length),
            "tagged": place_in_row(first[:, None] * (1 - competing), window, length),
            "choices": place_in_row(first, window, length),
            "roles": place_in_row(roles[page.word_of], window, length),
            "competing": competing,
        }
        row["span_targets"][0] = competing * (row["span_targets"].sum(0) == 0)
        row["choices"][0] = 1
        return row

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["competing"].sum(), len(batch["competing"]) * len(self.names), batch["choices"].sum()])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        """Point at the likeliest last word of each field that the document seems to have."""
        best: dict[str, tuple[float, Entity]] = {}
        for page, read in zip(document.pages, outputs, strict=True):
            if not read.rows:
                continue
            leads = read.tokenised.by_word([row["span_logits"] - row["span_logits"][0] for row in read.rows])
            for slot, field in enumerate(self.recipe.fields.fields):
                ends = leads[:, 3 * slot + END]
                if ends.max() > best.get(field.name, (0, None))[0]:
                    best[field.name] = (ends.max(), Entity.from_words(slot, field.name, page, [int(ends.argmax())]))
        return Result(file=document.file, pages=document.pages, entities=[entity for _, entity in best.values()])

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        """The F1 of the fields, each of which is right if the word pointed at is in one of its places."""
        fields = [field.name for field in self.recipe.fields.fields]
        right = given = wanted = 0
        for gold, predicted in pairs:
            places = {(entity.label, entity.page, word) for entity in gold.entities for word in entity.words}
            wanted += len({label for label, _, _ in places}.intersection(fields))
            given += len(predicted.entities)
            right += sum((entity.label, entity.page, entity.words[0]) in places for entity in predicted.entities)
        return {"fields_pointed_at": 2 * right / max(given + wanted, 1), "protocol": {}}

    def mistakes(self, gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        return []

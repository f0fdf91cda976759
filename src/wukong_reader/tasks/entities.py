"""Entities: one BIO tag a word, read from the word's first token."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from mindspore import Tensor, nn

from wukong_reader.batching.builder import Arrays, TokenisedPage, place_in_row
from wukong_reader.batching.tags import decode_spans, tag_words
from wukong_reader.batching.windows import Window
from wukong_reader.layers.losses import cross_entropy_sum
from wukong_reader.layers.parameters import dense
from wukong_reader.layers.pooling import masked_mean
from wukong_reader.metrics.entities import LEAST_IOU, same_place, same_words, tally_entities, tally_fields
from wukong_reader.page import Document, Entity
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.task import PageOutputs


class TagHead(nn.Cell):
    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.tagger = dense(width, tags)

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens = encoding["tokens"]
        return {"tag_logits": self.tagger(tokens), "features": masked_mean(tokens, batch["mask"])}

    def losses(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        return cross_entropy_sum(self.tagger(encoding["tokens"]), batch["tags"], batch["tagged"]).reshape(1)


class Entities:
    name: ClassVar[str] = "entities"
    page_level: ClassVar[bool] = False
    headline: ClassVar[tuple[str, ...]] = ("f1", "field_f1")

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.width, self.labels = recipe.model.text.hidden_size, labels
        self.loss_weights = {"tags": 1.0}

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({entity.label for document in documents for entity in document.entities})

    def head(self) -> nn.Cell:
        return TagHead(self.width, 1 + 2 * len(self.labels))

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        tags = tag_words(len(document.pages[0].words), document.entities, self.labels)
        return {
            "tags": place_in_row(tags[page.word_of], window, length),
            "tagged": place_in_row(page.starts_word.astype(np.float32), window, length),
        }

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["tagged"].sum()])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        entities: list[Entity] = []
        for page, (tokenised, rows) in zip(document.pages, outputs, strict=True):
            if not rows:
                continue
            # Windows are joined before decoding, so an entity across a seam comes out whole.
            for label, words, confidence in decode_spans(tokenised.by_word([row["tag_logits"] for row in rows])):
                entities.append(Entity.from_words(len(entities), self.labels[label], page, words, confidence))
        return Result(file=document.file, pages=document.pages, entities=entities)

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        scores = tally_entities(pairs, same_words if same_ocr else same_place).scores()
        protocol = {"match": "label and exact words" if same_ocr else f"label and box, IoU at least {LEAST_IOU}"}
        if same_ocr:
            scores["overlap_f1"] = tally_entities(pairs, same_place).scores()["f1"]
        if with_fields := [(gold, predicted) for gold, predicted in pairs if gold.fields]:
            fields = tally_fields(with_fields).scores()
            scores |= {"field_f1": fields["f1"], "fields": fields["labels"]}
            protocol["field_match"] = "exact text of each label's most confident entity, with no corrections"
        return scores | {"protocol": protocol}

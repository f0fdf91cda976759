"""What answering questions and asking for fields share: the network, its rows, and the ranking of spans."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wukong_reader.networks.batching.builder import Arrays, BatchBuilder
from wukong_reader.networks.tasks.base import NOT_FINITE, PageOutputs, Task
from wukong_reader.networks.tasks.qa.question_marks import question_marks
from wukong_reader.networks.tasks.qa.ranking import Candidate, Ranking, not_finite_pages
from wukong_reader.networks.tasks.qa.skimming import skim
from wukong_reader.page import Document, Page
from wukong_reader.results import Reason
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.settings import Recipe
from wukong_reader.settings.families import Family

if TYPE_CHECKING:
    from mindspore import nn


class SpanTask(Task):
    exportable = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.width, self.settings = recipe.model.text.hidden_size, recipe.qa
        self.loss_weights = {"answer": 1.0}
        self.word_input_names = ("marks",) if self.settings.match else ()

    @staticmethod
    def suits(model: Family) -> bool:
        return model.reads_text and not model.by_line

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.tasks.qa.head import MatchingSpanHead, SpanHead

        if not self.settings.match:
            return SpanHead(self.width)
        return MatchingSpanHead(self.width, initial_weight=0) if self.settings.squad else MatchingSpanHead(self.width)

    def import_head(self, head: "nn.Cell") -> list[dict[str, str]]:
        from wukong_reader.networks.tasks.qa.squad_weights import import_head

        if self.settings.squad:
            import_head(head, self.recipe.model.text.source)
        return []

    def prefix(self, builder: BatchBuilder, question: str | None) -> Sequence[int]:
        """Return the question's tokens and what ends it. A question never takes more than half of a row."""
        vocabulary, words = builder.vocabulary, (question or "").split()
        kept = min(self.settings.question_tokens, builder.data.window // 2)
        if self.settings.squad:
            return [*vocabulary.encode_text(" ".join(words))[:kept], *vocabulary.between_texts]
        return [*vocabulary.encode(words)[0][:kept].tolist(), vocabulary.end]

    def word_inputs(self, page: Page, question: str | None) -> Arrays:
        return {"marks": question_marks(page, question or "")} if self.settings.match else {}

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["asked"].sum()])

    def ranked(
        self, document: Document, outputs: Sequence[PageOutputs], kinds: Sequence[ValueKind]
    ) -> tuple[list[list[Candidate]], list[Reason]]:
        """Skim the document for each of its questions, and rank the values of that question's kind."""
        ranking = Ranking(document.pages, self.settings, self.recipe.fields.locale or COMMON_LOCALES[0])
        ranked, faulty = [], set()
        for number, (question, kind) in enumerate(zip(self.questions(document), kinds, strict=True)):
            windows = skim(document.pages, outputs, question, number)
            faulty |= not_finite_pages(windows)
            ranked.append(ranking.ranked([it for it in windows if it.page_index not in faulty], question, kind))
        return ranked, [Reason("not_finite", document.pages[index].number, NOT_FINITE) for index in sorted(faulty)]

"""Questions: the answer is a run of words on one of the file's pages, or there is none."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.batching.builder import Arrays, TokenisedPage, place_in_row
from wukong_reader.batching.windows import Window
from wukong_reader.families import Family
from wukong_reader.metrics.answers import answer_scores
from wukong_reader.page import Answer, Document, Entity, Page
from wukong_reader.probabilities import softmax
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks.base import PageOutputs, Task

if TYPE_CHECKING:
    from mindspore import nn


class Questions(Task):
    name: ClassVar[str] = "qa"
    headline: ClassVar[tuple[str, ...]] = ("anls",)

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        self.width, self.labels, self.settings = recipe.model.text.hidden_size, labels, recipe.qa
        self.question_tokens = recipe.qa.question_tokens
        self.loss_weights = {"answer": 1.0}

    @staticmethod
    def suits(model: Family) -> bool:
        return model.reads_text and not model.by_line

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return ["answer"] if any(document.answers for document in documents) else []

    def head(self) -> "nn.Cell":
        from wukong_reader.tasks.qa.head import SpanHead

        return SpanHead(self.width)

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """A window that lacks a part of the answer has none."""
        first_token, ends = np.flatnonzero(page.starts_word), np.zeros(2, np.int32)
        for answer in document.entities:
            tokens = first_token[[min(answer.words), max(answer.words)]]
            if all(token in window.seen for token in tokens.tolist()):
                ends[:] = tokens - window.seen.start + window.first
        choices = place_in_row(page.starts_word.astype(np.float32), window, length)
        choices[0] = 1
        return {"ends": ends, "choices": choices, "asked": np.array(1, np.float32)}

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        return np.array([batch["asked"].sum()])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        pages = [(page, read.asked) for page, read in zip(document.pages, outputs, strict=True) if read.asked]
        answers = [
            self._answer(answer.question, [(page, asked[index]) for page, asked in pages])
            for index, answer in enumerate(document.answers)
        ]
        return Result(file=document.file, pages=document.pages, answers=answers)

    def _answer(self, question: str, pages: Sequence[tuple[Page, PageOutputs]]) -> Answer:
        """Every run of every page competes, by its margin over its own window's "not here". No answer has 0."""
        margins = [span_margins(read, self.settings.answer_words) for _, read in pages]
        nothing = 0 if self.settings.abstain or not pages else -np.inf
        probabilities = softmax(np.concatenate([[nothing], *(page.ravel() for page in margins)]))
        place = int(probabilities.argmax()) - 1
        for (page, _), runs in zip(pages, margins, strict=True):
            if 0 <= place < runs.size:
                first, more = divmod(place, runs.shape[1])
                found = Entity.from_words(0, "", page, range(first, first + more + 1))
                return Answer(question, found.text, page.number, found.box, float(probabilities.max()))
            place -= runs.size
        return Answer(question, None, None, None, float(probabilities.max()))

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        return answer_scores(pairs) | {"protocol": {"match": "ANLS at 0.5; with no answer, only saying so is right"}}


def span_margins(read: PageOutputs, longest: int) -> np.ndarray:
    """[W, longest]: of the run from each word over 1 to `longest` words, the best that any window gives it."""
    page = read.tokenised
    first_token = np.flatnonzero(page.starts_word)
    margins = np.full((len(first_token), longest), -np.inf)
    for window, row in zip(page.windows, read.rows, strict=True):
        words = np.flatnonzero((first_token >= window.seen.start) & (first_token < window.seen.stop))
        logits = row["end_logits"].astype(np.float64)
        starts, ends = (logits[first_token[words] - window.seen.start + window.first] - logits[0]).T
        later = np.append(ends, np.full(longest, -np.inf))[np.arange(len(words))[:, None] + np.arange(longest)]
        margins[words] = np.maximum(margins[words], starts[:, None] + later)
    return margins

"""An answer is a run of words on one of the file's pages, or there is none."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from wukong_reader.metrics.answers import answer_scores, score_answers
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.probabilities import softmax
from wukong_reader.networks.batching.builder import Arrays, TokenisedPage, place_in_row
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs, Pairs
from wukong_reader.networks.tasks.qa.answer_words import answer_words
from wukong_reader.networks.tasks.qa.span_task import SpanTask
from wukong_reader.networks.tasks.qa.submission import submission
from wukong_reader.page import Answer, Document, Entity, LabelKind, Page
from wukong_reader.results import Result
from wukong_reader.schema.kinds import TEXT
from wukong_reader.settings import Recipe
from wukong_reader.system.atomic import write_text


class Questions(SpanTask):
    name: ClassVar[str] = "qa"
    headline: ClassVar[tuple[str, ...]] = ("anls",)
    learns_from: ClassVar[LabelKind] = LabelKind.ANSWERS
    token_axes: ClassVar[Mapping[str, int]] = {"choices": 0}
    with_schema = "asked-fields"
    takes_questions = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.reads_on_demand = self.skims = self.settings.squad

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return ["answer"] if any(document.answers for document in documents) else []

    def page_labels(self, document: Document) -> Iterator[tuple[str | None, Sequence[Entity]]]:
        """A question whose answer is secret, or is not among the page's words, is left out."""
        page = document.pages[0]
        for answer in document.answers:
            if (words := answer_words(answer, page)) is not None:
                yield answer.question, [Entity.from_words(0, "answer", page, words)] if words else []

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        """The answer is the document's only entity. A window that lacks a part of it is taught to give none."""
        first_token, ends = page.first_token, np.zeros(2, np.int32)
        for answer in document.entities:
            tokens = first_token[[min(answer.words), max(answer.words)]]
            if self.settings.squad:  # Such a model ends an answer at its last token, and not at its last word's first.
                tokens[1] = np.searchsorted(page.word_of, max(answer.words), "right") - 1
            if all(token in window.seen for token in tokens.tolist()):
                ends[:] = tokens - window.seen.start + window.first
        choices = place_in_row((page.starts_word | self.settings.squad).astype(np.float32), window, length)
        choices[0] = 1
        return {"ends": ends, "choices": choices, "asked": np.array(1, np.float32)}

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        if self.skims:
            ranked, reasons = self.ranked(document, outputs, [TEXT] * len(document.answers))
            best = zip(self.questions(document), (found[0].found for found in ranked), strict=True)
            answers = [Answer(question, it.text, it.page, it.box, it.confidence) for question, it in best]
            return Result(file=document.file, pages=document.pages, answers=answers, reasons=reasons)
        pages = [(page, read.asked) for page, read in zip(document.pages, outputs, strict=True) if read.asked]
        answers = [
            self._answer(answer.question, [(page, asked[index]) for page, asked in pages])
            for index, answer in enumerate(document.answers)
        ]
        return Result(file=document.file, pages=document.pages, answers=answers)

    def _answer(self, question: str, pages: Sequence[tuple[Page, PageOutputs]]) -> Answer:
        """Every span of every page competes, by its margin over its window's "not here". No answer has margin 0."""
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

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return answer_scores(pairs) | {"protocol": {"match": "ANLS at 0.5; with no answer, only saying so is right"}}

    @staticmethod
    def mistakes(gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        """Every answer that is not exact is a mistake, whatever share of a point it earns."""
        return [
            Mistake("wrong answer", (one.gold,), (one.predicted,), one.gold.question, one.accepted, one.anls)
            for one in score_answers(gold, predicted)
            if not one.exact
        ]

    @staticmethod
    def write_predictions(path: Path, pairs: Pairs) -> None:
        write_text(path, json.dumps(submission(pairs)))


def span_margins(read: PageOutputs, longest: int) -> np.ndarray:
    """Return [W, longest]: the best margin in any window of the span that starts at each word and has each length."""
    page = read.tokenised
    first_token = page.first_token
    margins = np.full((len(first_token), longest), -np.inf)
    for window, row in zip(page.windows, read.rows, strict=True):
        words = np.flatnonzero((first_token >= window.seen.start) & (first_token < window.seen.stop))
        logits = row["end_logits"].astype(np.float64)
        starts, ends = (logits[first_token[words] - window.seen.start + window.first] - logits[0]).T
        later = np.append(ends, np.full(longest, -np.inf))[np.arange(len(words))[:, None] + np.arange(longest)]
        margins[words] = np.maximum(margins[words], starts[:, None] + later)
    return margins

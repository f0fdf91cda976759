"""From a document to a result, whatever runs the network. No MindSpore."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wukong_reader.batching.builder import Arrays, BatchBuilder
from wukong_reader.batching.input_spec import Pass, can_read
from wukong_reader.batching.vocabulary import Vocabulary
from wukong_reader.batching.windows import Window
from wukong_reader.errors import InputError, ModelError
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Page
from wukong_reader.results import Reason, Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks import HEADS
from wukong_reader.tasks.base import Decoder, PageOutputs, Task


class ReadingModel(ABC):
    def __init__(self, task: str, recipe: Recipe, labels: Sequence[str], vocabulary: Vocabulary) -> None:
        if task not in HEADS:
            raise ModelError(f"the model's task, {task}, is unknown to this release")
        self.recipe, self.objective = recipe, HEADS[task](recipe, labels)
        self.builder = BatchBuilder(vocabulary, recipe.model, recipe.data)

    @abstractmethod
    def read_row(self, row: Arrays) -> Arrays:
        """The head's outputs for one row."""

    def length_for(self, window: Window) -> int:
        return self.builder.length_for(window)

    @property
    def task(self) -> Task:
        if not isinstance(self.objective, Task):
            raise ModelError(f"a {self.objective.name} model gives no results; fine-tune it first")
        return self.objective

    @property
    def decoder(self) -> Decoder:
        if not isinstance(self.objective, Decoder):
            raise ModelError(f"a {self.objective.name} model gives no results; fine-tune it first")
        return self.objective

    def predict(self, document: Document) -> Result:
        return self.read(document)[0]

    def read(self, document: Document) -> tuple[Result, dict[int, Evidence]]:
        """The result before any gate, and by page number the evidence that a gate goes by.

        Of the document's `answers`, only the questions are looked at.
        """
        decoder = self.decoder
        questions = [answer.question for answer in document.answers] if decoder.question_tokens else []
        outputs, reasons, evidence, damage = [], [], {}, []
        for page in (page.upright() for page in document.pages):
            try:
                picture = self.builder.image(page)
            except InputError as error:
                picture = None
                damage.append(error)
                reasons.append(Reason("unreadable", page.number, error.cause))
            read = self._read_page(page, decoder, picture, questions)
            if isinstance(read, Reason):
                # A damaged picture has given its own reason.
                reasons += [] if read.code == "no_image" and page.load_image else [read]
                read = PageOutputs(self.builder.tokenise(page), [])
            else:
                evidence[page.number] = decoder.evidence(page, read)
            outputs.append(read)
        if damage and len(damage) == len(document.pages):
            raise damage[0]
        result = decoder.decode(document, outputs)
        return replace(result, verdict="review" if reasons else "uncalibrated", reasons=reasons), evidence

    def _read_page(
        self, page: Page, decoder: Decoder, picture: np.ndarray | None, questions: Sequence[str]
    ) -> PageOutputs | Reason:
        """Or why the model can say nothing about it."""
        if not can_read(page, decoder, picture is not None):
            if decoder.needs_image:
                return Reason("no_image", page.number, "no image, and the model goes by the picture")
            return Reason("no_words", page.number, page.empty_reason or "no words")
        first, *asked = passes = [self.run(page, picture, question) for question in (None, *questions)]
        if not all(np.isfinite(values).all() for read in passes for row in read.rows for values in row.values()):
            return Reason("not_finite", page.number, "the model's output is not a finite number")
        return replace(first, asked=asked)

    def run(self, page: Page, picture: np.ndarray | None, question: str | None) -> PageOutputs:
        """The head's outputs for an upright page."""
        decoder = self.decoder
        reading, inputs, rows = Pass.over(page, self.builder, decoder, question), decoder.page_inputs(page), []
        for window in reading.tokenised.windows:
            row = reading.row(self.builder, window, picture, self.length_for(window)) | inputs
            rows.append(self.read_row(row))
        return PageOutputs(reading.tokenised, rows)

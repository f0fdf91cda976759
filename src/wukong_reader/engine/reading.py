"""The predict stage: from a prepared document to the model's prediction, whatever runs the network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from wukong_reader.batching.builder import Arrays, BatchBuilder
from wukong_reader.batching.input_spec import can_read, tokenise_for
from wukong_reader.batching.vocabulary import Vocabulary
from wukong_reader.batching.windows import Window
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.errors import InputError, ModelError
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Page
from wukong_reader.results import Judged, Reason, Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks import task_class
from wukong_reader.tasks.base import Decoder, PageOutputs, StackedTask, Task


@dataclass(frozen=True)
class Prediction:
    """What a model says of a document, before `trust.decide` gives it a verdict.

    `result` has the reasons why any page could not be read, and all regions, however weak. `evidence` is by page
    number, and has a row for each page, entity or confident region, as `judged` says.
    """

    result: Result
    evidence: Mapping[int, Evidence]
    judged: Judged = "pages"
    min_confidence: float = 0

    @property
    def confident(self) -> Result:
        return self.result.confident(self.min_confidence)


class ReadPages(NamedTuple):
    """The outputs for each page, the reasons why any could not be read, and the others' evidence by page number."""

    outputs: list[PageOutputs]
    reasons: list[Reason]
    evidence: dict[int, Evidence]


class _OnDemand(Sequence[Arrays]):
    """A page's rows, each computed when it is first asked for."""

    def __init__(self, count: int, read: Callable[[int], Arrays]) -> None:
        self._count, self._read = count, cache(read)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._read(range(self._count)[index])


class ReadingModel(ABC):
    def __init__(self, task: str, recipe: Recipe, labels: Sequence[str], vocabulary: Vocabulary) -> None:
        self.recipe, self.objective = recipe, task_class(task)(recipe, labels)
        self.builder = BatchBuilder(vocabulary, recipe.model, recipe.data)

    def with_stack(self, folder: ModelFolder) -> Self:
        """Load the task's second model, if it has one."""
        if isinstance(self.objective, StackedTask):
            self.objective.load_stack(folder.stack())
        return self

    @abstractmethod
    def read_row(self, row: Arrays) -> Arrays:
        """Return the head's outputs for one row."""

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

    def predict(self, document: Document) -> Prediction:
        """Run the model on every page. The document's `answers` supply the questions to ask, and nothing else."""
        outputs, reasons, evidence = self.read_pages(document)
        result = self.decoder.decode(document, outputs)
        result = replace(result, reasons=[*reasons, *result.reasons])
        return Prediction(result, evidence, self.decoder.judged, self.decoder.min_confidence)

    def read_pages(self, document: Document) -> ReadPages:
        decoder = self.decoder
        questions = [answer.question for answer in document.answers] if decoder.takes_questions else []
        outputs, reasons, evidence, damage = [], [], {}, []
        for page in (page.upright() for page in document.pages):
            try:
                image = self.builder.image(page)
            except InputError as error:
                image = None
                damage.append(error)
                reasons.append(Reason("unreadable", page.number, error.cause))
            read = self._read_page(page, decoder, image, questions)
            if isinstance(read, Reason):
                # A damaged image has already given its own reason.
                reasons += [] if read.code == "no_image" and page.load_image else [read]
                read = PageOutputs(self.builder.tokenise(page), [])
            else:
                evidence[page.number] = decoder.evidence(page, read)
            outputs.append(read)
        if damage and len(damage) == len(document.pages):
            raise damage[0]
        return ReadPages(outputs, reasons, evidence)

    def _read_page(
        self, page: Page, decoder: Decoder, image: np.ndarray | None, questions: Sequence[str]
    ) -> PageOutputs | Reason:
        """Run the model on a page. Returns a `Reason` if it lacks words or an image, or the outputs are not finite."""
        if not can_read(page, decoder, image is not None):
            if decoder.needs_image:
                return Reason("no_image", page.number, "no image, and the model goes by the picture")
            return Reason("no_words", page.number, page.empty_reason or "no words")
        first, *asked = passes = [self.run(page, image, question) for question in (None, *questions)]
        rows = [first.rows[0]] if decoder.reads_on_demand else [row for read in passes for row in read.rows]
        if not all(np.isfinite(values).all() for row in rows for values in row.values()):
            return Reason("not_finite", page.number, "the model's output is not a finite number")
        return replace(first, asked=asked)

    def run(self, page: Page, image: np.ndarray | None, question: str | None) -> PageOutputs:
        """Return the head's outputs for each window of an upright page."""
        tokenised, inputs = tokenise_for(self.decoder, self.builder, page, question), self.decoder.page_inputs(page)

        def read(index: int) -> Arrays:
            window = tokenised.windows[index]
            return self.read_row(self.builder.row(tokenised, window, image, self.length_for(window)) | inputs)

        rows = _OnDemand(len(tokenised.windows), read)
        return PageOutputs(tokenised, rows if self.decoder.reads_on_demand else list(rows))

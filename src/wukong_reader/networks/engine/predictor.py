"""What the pipeline asks of a model, whether that is a network, an extractor of fields, or both."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from wukong_reader.errors import ModelError
from wukong_reader.networks.tasks import task_class
from wukong_reader.networks.tasks.base import Decoder, PageOutputs, Task
from wukong_reader.ood import Evidence
from wukong_reader.page import Document
from wukong_reader.results import Judged, Reason, Result
from wukong_reader.settings import Recipe
from wukong_reader.system.ranks import Ranks


@dataclass(frozen=True)
class Prediction:
    """What a model says of a document, before `pipeline.decide` gives it a verdict.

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
    evidence: Mapping[int, Evidence]


class Predictor(ABC):
    """It works in two steps, since a gate needs only the first, and a network runs that in batches."""

    ranks = Ranks()  # These share the reading of a data set.

    def __init__(self, task: str, recipe: Recipe, labels: Sequence[str]) -> None:
        self.recipe = recipe
        self.objective = task_class(task)(recipe, labels)

    @abstractmethod
    def read_pages(self, document: Document) -> ReadPages: ...

    @abstractmethod
    def decode(self, document: Document, read: ReadPages) -> Prediction: ...

    def read_many(self, documents: Iterable[Document]) -> Iterator[Callable[[], ReadPages]]:
        """Yield for each document a function that gives what `read_pages` does."""
        return (partial(self.read_pages, document) for document in documents)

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
        return self.decode(document, self.read_pages(document))

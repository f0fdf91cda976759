"""What the engine asks of a task. A task knows encodings and batches, and no encoder by name.

An exported model decodes with the same tasks, so they import their heads, and with them MindSpore, only when asked.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, runtime_checkable

import numpy as np

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.examples import Teacher
from wukong_reader.batching.input_spec import Scope
from wukong_reader.families import Family
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Page
from wukong_reader.results import Judged, Result
from wukong_reader.settings import Recipe

if TYPE_CHECKING:
    from mindspore import nn


@dataclass(frozen=True)
class PageOutputs:
    """The head's outputs for each window that was read. There are none for a page that it can say nothing about."""

    tokenised: TokenisedPage
    rows: Sequence[Arrays]
    asked: Sequence["PageOutputs"] = ()  # for each of the document's questions


class Coach(Protocol):
    """A part of training that runs on the host, and remembers earlier steps."""

    memory: Arrays  # saved with a checkpoint, and changed in place

    def inputs(self, progress: float, random: np.random.Generator) -> Arrays:
        """More arrays for the next batch. `progress` is the share of the run's steps that are done."""

    def note(self, notes: np.ndarray) -> None: ...


class Objective(Protocol):
    """Enough to train."""

    name: ClassVar[str]
    labels: Sequence[str]
    loss_weights: dict[str, float]

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None: ...

    @staticmethod
    def suits(model: Family) -> bool:
        """Whether such an encoder gives what the head needs."""
        return True

    def head(self) -> "nn.Cell":
        """`head(encoding, batch)` gives a dict of outputs, and `head.losses(encoding, batch)` each loss's sum, [K].

        A head with `marks` also has `head.marks(batch, word_table)` added to the encoder's word embeddings.
        For one that is `image_only`, the encoding is the backbone's `stages` alone.
        One that is `coached` returns from `losses` the sums and its notes for the coach.
        """

    def coach(self) -> Coach | None:
        return None

    def import_head(self, head: "nn.Cell") -> list[dict[str, str]]:
        """Fill the head from any source of its own, and return that one's name and licence."""
        return []

    def prime(self, head: "nn.Cell", samples: Iterable[tuple[Arrays, Arrays]]) -> None:
        """Before the first step, set what in the head is measured and not learned, from (row, outputs) pairs."""
        return

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        """[K]: how many terms each sum has. The engine adds them up over devices before it divides."""


@runtime_checkable
class Decoder(Scope, Protocol):
    """Enough to read. A gate judges its pages, or else each of its entities or regions."""

    judged: ClassVar[Judged] = "pages"
    least_confidence: float = 0  # of a region that is shown to a user or to a gate

    def evidence(self, page: Page, read: PageOutputs) -> Evidence:
        """One row for the page, from the head's `features` [D] and any `class_logits` [K].

        Or one for each of the page's entities or confident regions, in the order that `decode` gives them.
        """
        return Evidence(*(_mean_row(read, name) for name in ("features", "class_logits") if name in read.rows[0]))

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result: ...


@runtime_checkable
class Task(Objective, Decoder, Teacher, Protocol):
    """An objective that learns from labels, and whose outputs are results."""

    headline: ClassVar[tuple[str, ...]]  # the scores that validation logs

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]: ...

    @staticmethod
    def settle(recipe: Recipe, documents: Sequence[Document]) -> Recipe:
        """The recipe with whatever the training documents, or a source of weights, decide."""
        return recipe

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        """Scores of (gold, predicted) pairs, with the `protocol` behind them."""


def _mean_row(read: PageOutputs, name: str) -> np.ndarray:
    return np.mean([row[name] for row in read.rows], 0)[None]

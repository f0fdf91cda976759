"""What the engine asks of a task. A task knows encodings and batches, and no encoder by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from mindspore import nn

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.examples import Teacher
from wukong_reader.batching.passes import Scope
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.settings import Recipe


@dataclass(frozen=True)
class PageOutputs:
    """The head's outputs for each window that was read. There are none for a page that it can say nothing about."""

    tokenised: TokenisedPage
    rows: Sequence[Arrays]
    asked: Sequence["PageOutputs"] = ()  # for each of the document's questions


class Objective(Protocol):
    """Enough to train."""

    name: ClassVar[str]
    labels: Sequence[str]
    loss_weights: dict[str, float]

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None: ...

    def head(self) -> nn.Cell:
        """`head(encoding, batch)` gives a dict of outputs, and `head.losses(encoding, batch)` each loss's sum, [K].

        A head with `marks` also has `head.marks(batch, word_table)` added to the encoder's word embeddings.
        For one that is `picture_only`, the encoding is the backbone's `stages` alone.
        """

    def import_head(self, head: nn.Cell) -> list[dict[str, str]]:
        """Fill the head from any source of its own, and return that one's name and licence."""
        return []

    def prime(self, head: nn.Cell, samples: Iterable[tuple[Arrays, Arrays]]) -> None:
        """Before the first step, set what in the head is measured and not learned, from (row, outputs) pairs."""
        return

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        """[K]: how many terms each sum has. The engine adds them up over devices before it divides."""


@runtime_checkable
class Decoder(Scope, Protocol):
    """Enough to read. The head gives the gate `features` [B, D], and `class_logits` [B, K] where it has them."""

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

"""What the engine asks of a task. A task knows encodings and batches, and no encoder by name."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from mindspore import nn

from wukong_reader.batching.builder import Arrays, TokenisedPage
from wukong_reader.batching.windows import Window
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.settings import Recipe

# The head's outputs for each window that was read. There are none for a page that the model can say nothing about.
PageOutputs = tuple[TokenisedPage, list[Arrays]]


class Objective(Protocol):
    """Enough to train."""

    name: ClassVar[str]
    labels: Sequence[str]
    loss_weights: dict[str, float]

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None: ...

    def head(self) -> nn.Cell:
        """`head(encoding, batch)` gives a dict of outputs, and `head.losses(encoding, batch)` each loss's sum, [K]."""

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        """[K]: how many terms each sum has. The engine adds them up over devices before it divides."""


@runtime_checkable
class Decoder(Protocol):
    """Enough to read. The head gives the gate `features` [B, D], and `class_logits` [B, K] where it has them."""

    # Whether it speaks of the page as a whole, from the picture and the first window, and not of each word.
    page_level: ClassVar[bool]

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result: ...


@runtime_checkable
class Task(Objective, Decoder, Protocol):
    """An objective that learns from labels, and whose outputs are results."""

    headline: ClassVar[tuple[str, ...]]  # the scores that validation logs

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]: ...

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays: ...

    def score(self, pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
        """Scores of (gold, predicted) pairs, with the `protocol` behind them."""

"""What a training run needs from its data, whether that has labels or not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from wukong_reader.batching.feed import Examples
from wukong_reader.engine.model import Model


class TrainingData(Protocol):
    labels: list[str]
    text_sources: list[str]
    digests: list[str]  # A packed corpus is too large to compare on resume, so its digest stands for it.

    def words(self) -> Iterator[str]:
        """Yield text to train a tokenizer on, for a model that has none."""

    def examples(self, model: Model) -> Examples: ...

    def baseline(self, model: Model) -> dict[str, float]:
        """Return the held-out scores before the first step, if those say anything."""

    def validate(self, model: Model) -> dict[str, float]:
        """Score the held-out pages. Every rank scores them all, so none waits for another and each counts once."""

    def finish(self, model: Model, folder: Path) -> None:
        """Add to the saved model what is made from the data: a gate, or figures."""

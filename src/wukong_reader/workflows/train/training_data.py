"""What a run needs from its data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from wukong_reader.batching.feed import Examples
from wukong_reader.engine.model import Model


class Material(Protocol):
    labels: list[str]
    text_sources: list[str]
    digests: list[str]  # of packed corpora, which are too large to compare on resume

    def words(self) -> Iterator[str]:
        """Text to train a tokenizer on, for a model that has none."""

    def examples(self, model: Model) -> Examples: ...

    def baseline(self, model: Model) -> dict[str, float]:
        """Held-out scores before the first step, where those say something."""

    def validate(self, model: Model) -> dict[str, float]:
        """Every rank scores all held-out pages, so none waits for another and each page counts once."""

    def finish(self, model: Model, folder: Path) -> None:
        """Add to the saved model what is made from the data: a gate, or pictures."""

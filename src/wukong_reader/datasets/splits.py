"""The documents that a model and its gate are fitted on, and those that are held out to measure them."""

from collections.abc import Sequence
from functools import cache, cached_property

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.rescanned import reading_words, training_words
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.streaming import joined
from wukong_reader.page import Document
from wukong_reader.settings import DataSettings


class Splits:
    """The training and held-out documents of some data sets. Each list is read when it is first asked for.

    `training` and `held_out` have the words that `data.words` asks for, which may take hours of OCR. The `given_`
    lists have the data sets' own words. `held_out` may be given, in place of the share that training holds out.
    `skipped` is the count of damaged files that the data sets share.
    """

    def __init__(
        self,
        datasets: Sequence[Dataset],
        settings: DataSettings,
        skipped: Skipped,
        held_out: Sequence[Document] | None = None,
    ) -> None:
        self.datasets, self.settings, self.skipped, self._held_out = datasets, settings, skipped, held_out
        self.of_dataset = cache(Dataset.for_training)

    @property
    def given_training(self) -> Sequence[Document]:
        return joined([self.of_dataset(dataset)[0] for dataset in self.datasets])

    @property
    def given_held_out(self) -> Sequence[Document]:
        if self._held_out is not None:
            return self._held_out
        return joined([self.of_dataset(dataset)[1] for dataset in self.datasets])

    @cached_property
    def training(self) -> Sequence[Document]:
        """The order is by data set. A checkpoint resumes only on the same order."""
        return joined([training_words(self.of_dataset(it)[0], self.settings, self.skipped) for it in self.datasets])

    @cached_property
    def held_out(self) -> Sequence[Document]:
        return reading_words(self.given_held_out, self.settings, self.skipped)

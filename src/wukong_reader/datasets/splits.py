"""The documents that a model and its gate are fitted on, and those that are held out to measure them."""

from collections.abc import Sequence
from functools import cache, cached_property

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.rescanned import reading_words, training_words
from wukong_reader.page import Document
from wukong_reader.settings import DataSettings


class Splits:
    """The training and held-out documents of some data sets. Each list is read when it is first asked for.

    `training` and `held_out` have the words that `data.words` asks for, which may take hours of OCR. The `given_`
    lists have the data sets' own words. `held_out` may be given, in place of the share that training holds out.
    """

    def __init__(
        self, datasets: Sequence[Dataset], settings: DataSettings, held_out: list[Document] | None = None
    ) -> None:
        self.datasets, self.settings, self._held_out = datasets, settings, held_out
        self.of_dataset = cache(Dataset.for_training)

    @property
    def given_training(self) -> list[Document]:
        return [document for dataset in self.datasets for document in self.of_dataset(dataset)[0]]

    @property
    def given_held_out(self) -> list[Document]:
        if self._held_out is not None:
            return self._held_out
        return [document for dataset in self.datasets for document in self.of_dataset(dataset)[1]]

    @cached_property
    def training(self) -> list[Document]:
        """The order is by data set. A checkpoint resumes only on the same order."""
        parts = (training_words(self.of_dataset(dataset)[0], self.settings) for dataset in self.datasets)
        return [document for part in parts for document in part]

    @cached_property
    def held_out(self) -> list[Document]:
        return reading_words(self.given_held_out, self.settings)

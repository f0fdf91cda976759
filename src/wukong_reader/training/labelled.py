"""Labelled data sets as a run's material."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from wukong_reader.batching.examples import LabelledWindows
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.rescanned import with_ocr_words
from wukong_reader.engine.model import Model
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.progress import tracked
from wukong_reader.settings import DataSettings
from wukong_reader.tasks.task import Task

log = logging.getLogger(__name__)


class LabelledMaterial:
    def __init__(self, task: type[Task], roots: Sequence[Path], settings: DataSettings) -> None:
        self.digests: list[str] = []
        self.documents: list[Document] = []
        self.held_out: list[Document] = []
        for root in roots:
            dataset = Dataset(root, settings)
            documents, held_out = dataset.for_training()
            log.info(
                "%s: %s, %d documents to train on, %d held out", root, dataset.format, len(documents), len(held_out)
            )
            self.documents += _with_words(documents, settings.words)
            self.held_out += _with_words(held_out, "ocr" if settings.words == "ocr" else "given")
        self.labels = task.labels_in(self.documents)
        if not self.labels:
            raise InputError(", ".join(map(str, roots)), f"has no labels for the task {task.name}")
        self.text_sources = sorted({page.text_source for document in self.documents for page in document.pages})

    def words(self) -> Iterator[str]:
        return (word.text for document in self.documents for page in document.pages for word in page.words)

    def examples(self, model: Model) -> LabelledWindows:
        return LabelledWindows(self.documents, model.builder, model.task.targets)

    def baseline(self, model: Model) -> dict[str, float]:
        return {}

    def draw(self, model: Model, folder: Path) -> None:
        """`read --report` shows what a labelled task has learned."""

    def validate(self, model: Model) -> dict[str, float]:
        if not self.held_out:
            return {}
        scores = model.task.score([(gold, model.predict(gold)) for gold in self.held_out])
        return {name: scores[name] for name in model.task.headline if name in scores}


def _with_words(documents: list[Document], words: str) -> list[Document]:
    if words == "given":
        return documents
    return (documents if words == "both" else []) + [with_ocr_words(document) for document in tracked(documents, "OCR")]

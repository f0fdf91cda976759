"""Labelled data sets as a run's material."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from wukong_reader.batching.examples import WindowExamples
from wukong_reader.datasets.catalogue import LEARNS_FROM, Dataset, check_withheld
from wukong_reader.datasets.rescanned import reading_words, training_words
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.model import Model
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document
from wukong_reader.settings import DataSettings, Recipe
from wukong_reader.tasks.base import Task
from wukong_reader.trust.fitting import TooFewPages, check_enough_pages, fill_bank, fit_gate
from wukong_reader.trust.storage import save_gate

log = logging.getLogger(__name__)


class LabelledMaterial:
    def __init__(self, task: type[Task], roots: Sequence[Path], settings: DataSettings) -> None:
        self.task, self.names = task, ", ".join(map(str, roots))
        self.digests: list[str] = []
        self.documents: list[Document] = []
        self.held_out: list[Document] = []
        datasets = [Dataset(root, settings) for root in roots]
        for dataset in datasets:
            dataset.check_gives(LEARNS_FROM[task.name])
        for root, dataset in zip(roots, datasets, strict=True):
            documents, held_out = dataset.for_training()
            log.info(
                "%s: %s, %d documents to train on, %d held out", root, dataset.format, len(documents), len(held_out)
            )
            self.documents += training_words(documents, settings.words)
            self.held_out += reading_words(held_out, settings.words)
        check_withheld(datasets, settings)
        self.labels = task.labels_in(self.documents)
        if not self.labels:
            raise InputError(self.names, f"has no labels for the task {task.name}")
        if task.name == "classify" and len(self.labels) < 2:
            raise InputError(self.names, f"has only the class {self.labels[0]}, and needs two")
        if task.name == "classify" and (unlabelled := sum(not document.label for document in self.documents)):
            log.warning("%d document(s) have no class, and teach nothing", unlabelled)
        self.text_sources = sorted({page.text_source for document in self.documents for page in document.pages})

    def settle(self, recipe: Recipe) -> Recipe:
        return self.task.settle(recipe, self.documents)

    def words(self) -> Iterator[str]:
        return (word.text for document in self.documents for page in document.pages for word in page.words)

    def examples(self, model: Model) -> WindowExamples:
        examples = WindowExamples(self.documents, model.builder, model.task)
        if not len(examples.lengths):
            lacking = "an image" if model.task.needs_image else f"words that hold its {LEARNS_FROM[self.task.name]}"
            raise InputError(self.names, f"has nothing to train on, as no page has {lacking}")
        return examples

    def baseline(self, model: Model) -> dict[str, float]:
        return {}

    def finish(self, model: Model, folder: Path) -> None:
        """The held-out pages have chosen nothing, so they are still fresh for a gate."""
        settings = model.recipe.gate
        try:
            check_enough_pages(self.held_out, self.task.name, settings.keep)
            gate = fit_gate(model, fill_bank(model, self.documents, settings.bank), self.held_out, settings)
        except (TooFewPages, SettingsError) as error:
            log.warning("%s: has no gate, so its verdicts are uncalibrated: %s", folder, error)
        else:
            save_gate(ModelFolder(folder), gate)

    def validate(self, model: Model) -> dict[str, float]:
        if not self.held_out:
            return {}
        scores = model.task.score([(gold, model.predict(gold)) for gold in self.held_out])
        return {name: scores[name] for name in model.task.headline if scores.get(name) is not None}

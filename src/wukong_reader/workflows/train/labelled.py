"""Labelled data sets as a run's training data."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from wukong_reader.batching.examples import labelled_examples
from wukong_reader.batching.feed import Examples
from wukong_reader.datasets.catalogue import Dataset, check_withheld
from wukong_reader.datasets.label_checks import label_counts, label_warnings, predicts_nothing
from wukong_reader.datasets.splits import Splits
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.model import Model
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import Recipe
from wukong_reader.tasks.base import Task
from wukong_reader.trust.fitting import TooFewPages, fit_gate
from wukong_reader.trust.storage import save_gate
from wukong_reader.workflows.train.training_data import TrainingData

log = logging.getLogger(__name__)


class LabelledData(TrainingData):
    """`recipe` is the given one, with the settings that the documents decide."""

    def __init__(self, task: type[Task], roots: Sequence[Path], recipe: Recipe) -> None:
        self.names, settings = ", ".join(map(str, roots)), recipe.data
        self.digests: list[str] = []
        datasets = [Dataset(root, settings) for root in roots]
        for dataset in datasets:
            dataset.check_gives(task.learns_from)
        self.splits = Splits(datasets, settings)
        for dataset in datasets:
            counts = map(len, self.splits.of_dataset(dataset))
            log.info("%s: %s, %d documents to train on, %d held out", dataset.root, dataset.format, *counts)
        check_withheld(datasets, settings)
        count = len(self.splits.training)
        documents = [*self.splits.training, *self.splits.held_out]
        recipe = task.resolve_labels(recipe, documents, self.names)
        documents = task.with_labels(documents, recipe)
        self.documents, self.held_out = documents[:count], documents[count:]
        self.labels = task.labels_in(self.documents)
        if not self.labels:
            raise InputError(self.names, f"has no labels for the task {task.name}")
        task.check_labels(self.documents, self.labels, self.names)
        for warning in label_warnings(label_counts(self.documents, task.learns_from)):
            log.warning("%s: %s", self.names, warning)
        self.recipe = task.resolve_recipe(recipe, self.documents)
        self.nothing_found: str | None = None
        self.text_sources = sorted({page.text_source for document in self.documents for page in document.pages})

    def words(self) -> Iterator[str]:
        return (word.text for document in self.documents for page in document.pages for word in page.words)

    def rounds(self, model: Model) -> list[Examples]:
        examples = labelled_examples(self.documents, model.builder, model.task)
        if not len(examples.lengths):
            lacking = "an image" if model.task.needs_image else f"words that hold its {model.task.learns_from}"
            raise InputError(self.names, f"has nothing to train on, as no page has {lacking}")
        return [examples]

    def finish(self, model: Model, folder: Path) -> None:
        """Fit the gate. Validation has chosen no weights, so the held-out pages are still unseen."""
        try:
            gate = fit_gate(model, self.splits, model.recipe.gate)
        except (TooFewPages, SettingsError) as error:
            log.warning("%s: has no gate, so its verdicts are uncalibrated: %s", folder, error)
        else:
            save_gate(ModelFolder(folder), gate)
        if self.nothing_found:
            log.warning("%s: %s", folder, self.nothing_found)

    def validate(self, model: Model) -> dict[str, float]:
        if not self.held_out:
            return {}
        pairs = Pipeline(model).read_labelled(self.held_out)
        confident = [(gold, found.confident(model.task.min_confidence)) for gold, found in pairs]
        scores, self.nothing_found = model.task.score(pairs), predicts_nothing(confident, model.task.learns_from)
        return {name: scores[name] for name in model.task.headline if scores.get(name) is not None}

"""Labelled data sets as a run's training data."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from wukong_reader.batching.examples import labelled_examples
from wukong_reader.batching.feed import Examples
from wukong_reader.datasets.catalogue import Dataset, check_withheld
from wukong_reader.datasets.splits import Splits
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.model import Model
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import DataSettings
from wukong_reader.tasks.base import Task
from wukong_reader.trust.fitting import TooFewPages, fit_gate
from wukong_reader.trust.storage import save_gate

log = logging.getLogger(__name__)


class LabelledData:
    def __init__(self, task: type[Task], roots: Sequence[Path], settings: DataSettings) -> None:
        self.names = ", ".join(map(str, roots))
        self.digests: list[str] = []
        datasets = [Dataset(root, settings) for root in roots]
        for dataset in datasets:
            dataset.check_gives(task.learns_from)
        self.splits = Splits(datasets, settings)
        for dataset in datasets:
            counts = map(len, self.splits.of_dataset(dataset))
            log.info("%s: %s, %d documents to train on, %d held out", dataset.root, dataset.format, *counts)
        check_withheld(datasets, settings)
        self.documents, self.held_out = self.splits.training, self.splits.held_out
        self.labels = task.labels_in(self.documents)
        if not self.labels:
            raise InputError(self.names, f"has no labels for the task {task.name}")
        task.check_labels(self.documents, self.labels, self.names)
        self.text_sources = sorted({page.text_source for document in self.documents for page in document.pages})

    def words(self) -> Iterator[str]:
        return (word.text for document in self.documents for page in document.pages for word in page.words)

    def examples(self, model: Model) -> Examples:
        examples = labelled_examples(self.documents, model.builder, model.task)
        if not len(examples.lengths):
            lacking = "an image" if model.task.needs_image else f"words that hold its {model.task.learns_from}"
            raise InputError(self.names, f"has nothing to train on, as no page has {lacking}")
        return examples

    def baseline(self, model: Model) -> dict[str, float]:
        return {}

    def finish(self, model: Model, folder: Path) -> None:
        """Fit the gate. Validation has chosen no weights, so the held-out pages are still unseen."""
        try:
            gate = fit_gate(model, self.splits, model.recipe.gate)
        except (TooFewPages, SettingsError) as error:
            log.warning("%s: has no gate, so its verdicts are uncalibrated: %s", folder, error)
        else:
            save_gate(ModelFolder(folder), gate)

    def validate(self, model: Model) -> dict[str, float]:
        if not self.held_out:
            return {}
        scores = model.task.score(Pipeline(model).read_labelled(self.held_out))
        return {name: scores[name] for name in model.task.headline if scores.get(name) is not None}

"""The model that `calibrate` and `ood` work on: a trained folder, or one with no fine-tuning (zero-shot)."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import Dataset, check_withheld
from wukong_reader.datasets.rescanned import training_words
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.opening import open_model
from wukong_reader.engine.reading import ReadingModel
from wukong_reader.engine.recipe import names_a_size, resolve_profile, resolve_recipe, with_overrides
from wukong_reader.errors import InputError, ModelError
from wukong_reader.page import Document
from wukong_reader.trust.fitting import fill_bank
from wukong_reader.trust.gate import Bank, Gate
from wukong_reader.trust.storage import load_gate

log = logging.getLogger(__name__)

ZERO_SHOT_HELD_OUT = 0.3  # nothing is trained, so the threshold has more use for pages than the bank has


class Subject:
    """Making one checks the settings, and is quick. `start` then loads the network."""

    def __init__(self, model: str | Path, profile: str | Path | None, settings: Mapping[str, Any]) -> None:
        self.folder = None if names_a_size(model) else ModelFolder(model)
        stored = self.folder.description if self.folder else None
        self.task = stored.task if stored and stored.task != "pretrain" else "zero-shot"
        self.machine = resolve_profile(profile, settings)
        self.sources: list[dict[str, str]] = []
        own = {"data.validation": ZERO_SHOT_HELD_OUT} if self.task == "zero-shot" else {}
        self.recipe = (
            with_overrides(stored.recipe, {"data.format": None, **own, **settings})
            if stored
            else resolve_recipe(str(model), None, {**own, **settings}, "classify")
        )
        # Neither familiar nor learned, whether or not they are asked about now.
        self.withheld = {*self.recipe.data.hold_out, *(stored.recipe.data.hold_out if stored else ())}

    def gate(self) -> Gate | None:
        """The model's own, unless it is of no use."""
        try:
            return load_gate(self.folder) if self.folder else None
        except ModelError as error:
            log.info("%s", str(error).partition("; run")[0])
            return None

    def start(self, datasets: Sequence[Dataset]) -> tuple[ReadingModel, Bank]:
        """A fine-tuned model keeps the bank of its gate, which holds the pages that it was really trained on."""
        gate = self.gate() if self.task != "zero-shot" else None
        documents = [] if gate else self._training_documents(datasets)
        model = open_model(self.folder, self.machine, self.recipe) if self.folder else self._untrained(documents)
        return model, gate.bank if gate else fill_bank(model, documents, self.recipe.gate.bank)

    def _untrained(self, documents: Sequence[Document]) -> ReadingModel:
        from wukong_reader.engine import runtime
        from wukong_reader.workflows.train.start import starting_model

        words = (word.text for document in documents for page in document.pages for word in page.words)
        model, self.sources = starting_model(self.task, self.recipe, [], words, None, runtime.start(self.machine))
        return model

    def _training_documents(self, datasets: Sequence[Dataset]) -> list[Document]:
        with_training = [dataset for dataset in datasets if {"train", "all"} & set(dataset.splits)]
        if not with_training:
            raise InputError(datasets[0].root, "has no train split, which a model's first gate is fitted on")
        if self.folder and self.task != "zero-shot":
            trained_on = set(self.folder.description.training.get("data", ()))
            named = [dataset for dataset in with_training if dataset.root.resolve().name in trained_on]
            with_training = named or with_training
        documents = [document for dataset in with_training for document in dataset.for_training()[0]]
        if self.task == "zero-shot":  # any other has had its labels checked, in training or by `ood`
            check_withheld(with_training, self.recipe.data)
        return training_words(documents, self.recipe.data.words)

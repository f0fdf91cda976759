"""The training data of a `StackedTask`, whose second model needs the network's outputs for unseen documents.

One run has three rounds of equal length. The first two each train from the starting weights on one half of the
documents, and then read the other half. The third goes on from the second, with all of them.
"""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wukong_reader.datasets.label_checks import predicts_nothing
from wukong_reader.datasets.streaming import subset
from wukong_reader.errors import InputError
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.examples import DocumentExamples
from wukong_reader.networks.batching.feed import Examples
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.shared_reading import Read, read_shared
from wukong_reader.networks.tasks.base import StackedTask
from wukong_reader.page import Document
from wukong_reader.pipeline.trust.acceptance import Acceptance, Outcomes, load_acceptance, save_acceptance
from wukong_reader.pipeline.trust.features import fingerprint
from wukong_reader.pipeline.trust.storage import load_gate
from wukong_reader.results import Result
from wukong_reader.settings import Recipe
from wukong_reader.workflows.train.labelled import LabelledData, headline_scores

log = logging.getLogger(__name__)

MIN_DOCUMENTS = 5


class CrossFittedData(LabelledData):
    """The held-out documents are kept from the network, for the gate's sake. The stack learns from them too."""

    def __init__(self, task: type[StackedTask], roots: Sequence[Path], recipe: Recipe, parent: ModelFolder | None):
        super().__init__(task, roots, recipe, whole=True)
        self.everyone = [*self.documents, *self.held_out]
        self.groups = _groups(self.everyone, by_name=recipe.data.words == "both")
        if self.groups.max() + 1 < MIN_DOCUMENTS:
            raise InputError(
                self.names, f"has {self.groups.max() + 1} different documents, and training needs {MIN_DOCUMENTS}"
            )
        self.known_to_parent = _trained_on(parent)
        self.results: list[Result] = []

    def rounds(self, model: Model) -> list[Examples]:
        task = model.task
        assert isinstance(task, StackedTask)
        self.stack = task.new_stack(self.everyone, self.groups)
        self.memory = self.stack.memory
        trained = [self.stack.targets(index) for index in range(len(self.documents))]
        # The halves alternate among the network's own documents, so that both have some.
        self.half = np.unique(self.groups[: len(trained)], return_inverse=True)[1] % 2
        halves = [[it for it, own in zip(trained, self.half, strict=True) if own == half] for half in range(2)]
        rounds = [DocumentExamples(part, model.builder, task) for part in (*halves, trained)]
        if not all(len(examples.lengths) for examples in rounds):
            raise InputError(self.names, "has too few documents with words to train on")
        return list(rounds) if task.trains_network else []

    def end_round(self, model: Model, number: int) -> bool:
        unseen = range(len(self.documents), len(self.everyone)) if number == 2 else np.flatnonzero(self.half != number)
        indices = [int(index) for index in unseen]
        documents = subset(self.everyone, indices)

        def scores(read: Read) -> np.ndarray:
            return self.stack.network_scores(indices[read.place], read.pages.outputs)

        for place, found in read_shared(model, documents, self.skipped, "reading unseen documents", scores).items():
            self.stack.record(indices[place], found)
        return number == 0

    def validate(self, model: Model) -> dict[str, float]:
        """There are no results before the stack is fitted."""
        return {}

    def conclude(self, model: Model, scores: dict[str, float]) -> tuple[dict[str, float], Arrays]:
        assert isinstance(model.task, StackedTask)
        arrays, self.results = self.stack.finish()
        model.task.load_stack(arrays)
        pairs = list(zip(self.everyone, self.results, strict=True))
        self.nothing_found = predicts_nothing(pairs, model.task.learns_from)
        scores = headline_scores(model.task, pairs)
        log.info("cross-validated: %s", ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
        return scores, arrays

    def finish(self, model: Model, folder: Path) -> None:
        fingerprints = np.array([fingerprint(document) for document in self.everyone], np.uint64)
        # Of a document and its rescanned copy, the later one is like those that will be read.
        tested = {group: index for index, group in enumerate(self.groups.tolist())}.values()
        fresh = [index for index in tested if fingerprints[index] not in self.known_to_parent]
        if len(fresh) < len(tested):
            known = len(tested) - len(fresh)
            log.warning(
                "--model: has learned %d of these documents, so they cannot test the precision; start without it",
                known,
            )
        settings = model.recipe.fields
        outcomes = Outcomes.of([(self.everyone[index], self.results[index]) for index in fresh], settings)
        trained_on = np.union1d(fingerprints, self.known_to_parent)
        acceptance = Acceptance(outcomes.certificates(settings, settings.precision), trained_on, outcomes)
        if model.ranks.rank == 0:
            save_acceptance(ModelFolder(folder), acceptance)
        super().finish(model, folder)
        acceptance.report()


def _groups(documents: Sequence[Document], by_name: bool) -> np.ndarray:
    """Number the documents from 0, in an order that is random but fixed. Those with the same words share a number."""
    texts = (
        it.file if by_name else " ".join(word.text for page in it.pages for word in page.words) for it in documents
    )
    return np.unique(
        [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts], return_inverse=True
    )[1]


def _trained_on(parent: ModelFolder | None) -> np.ndarray:
    """Return the fingerprints of the documents whose labels an earlier model has learned."""
    if parent and (acceptance := load_acceptance(parent)):
        return acceptance.trained_on
    gate = load_gate(parent) if parent and parent.description.labels else None
    return gate.bank.fingerprints if gate else np.zeros(0, np.uint64)

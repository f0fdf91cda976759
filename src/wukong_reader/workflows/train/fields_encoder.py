"""Training the encoder as a source of evidence for fields. The ranker needs its outputs for unseen documents.

So one run has three rounds of equal length. The first two each train from the starting weights on one half of the
documents, and then read the other half. The third goes on from the second with both, and reads the held-out ones.
"""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wukong_reader.datasets.streaming import subset
from wukong_reader.errors import InputError
from wukong_reader.extraction.evidence import Evidence, Scores
from wukong_reader.extraction.evidence.encoder import ENCODER, EncoderEvidence, interest_of
from wukong_reader.extraction.evidence.linear import LINEAR
from wukong_reader.metrics.fields import judge
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.examples import DocumentExamples
from wukong_reader.networks.batching.feed import Examples
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.shared_reading import Read, read_shared
from wukong_reader.networks.tasks.fields.targets import with_places
from wukong_reader.networks.tasks.fields.word_logits import word_logits
from wukong_reader.results import Result
from wukong_reader.workflows.train.fields import FieldsData

log = logging.getLogger(__name__)


class EncoderData(FieldsData):
    def rounds(self, model: Model) -> list[Examples]:
        # MindSpore has started threads, and may hold an NPU, so this process must not fork.
        self._fitting = self.fit.start(workers=1)
        names = self.recipe.fields.slot_names
        words = [sum(len(page.words) for page in document.pages) for document in self.fit.documents]
        self._starts = np.cumsum([0, *(count + 1 for count in words)])
        self.memory = {"logits": np.zeros((self._starts[-1], 3 * len(names)), np.float16)}
        labels = self._fitting.training.labels
        trained = [
            with_places(document, labels[index], self._linear(index), names)
            for index, document in enumerate(self.documents)
        ]
        # The halves alternate among the network's own documents, so that both have some.
        self._half = np.unique(self.fit.groups[: len(trained)], return_inverse=True)[1] % 2
        halves = [subset(trained, np.flatnonzero(self._half == half).tolist()) for half in range(2)]
        rounds = [DocumentExamples(part, model.builder, model.task) for part in (*halves, trained)]
        if not all(len(examples.lengths) for examples in rounds):
            raise InputError(self.names, "has too few documents with words to train on")
        return list(rounds)

    def end_round(self, model: Model, number: int) -> bool:
        held_out = np.arange(len(self.documents), len(self.fit.documents))
        unseen = (held_out if number == 2 else np.flatnonzero(self._half != number)).tolist()
        slots = len(self.recipe.fields.slot_names)

        def logits(read: Read) -> np.ndarray:
            return word_logits(read.pages.outputs, slots, interest_of(self._linear(unseen[read.place])))

        documents = subset(self.fit.documents, unseen)
        for place, found in read_shared(model, documents, self.skipped, "reading unseen documents", logits).items():
            self.record(unseen[place], found)
        return number == 0

    def record(self, index: int, logits: np.ndarray) -> None:
        """Keep a document's logits from a network that has not learned from it."""
        self._logits(index)[:] = logits

    def validate(self, model: Model) -> dict[str, float]:
        """There are no results before the ranker is fitted."""
        return {}

    def conclude(self, model: Model, scores: dict[str, float]) -> tuple[dict[str, float], Arrays]:
        without = self._fitting.finish()
        with_encoder = self._fitting.finish(self._encoder_evidence)
        before = self._mistakes(without.results)
        after = self._mistakes(with_encoder.results)
        self.keeps_network = helps(before, after)
        counts = f"on held-out documents, {after.sum()} values are wrong with it and {before.sum()} without"
        if self.keeps_network:
            log.info("the encoder helps, and is kept: %s", counts)
            return self.fit.settle_on(with_encoder)
        log.warning("the encoder does not help by more than chance, and is left out: %s", counts)
        self.fit.known_to_parent = np.zeros(0, np.uint64)  # Nothing of the earlier model is left.
        return self.fit.settle_on(without)

    def finish(self, model: Model, folder: Path) -> None:
        if model.ranks.rank == 0:
            self.fit.save_tests(folder)

    def _linear(self, index: int) -> Scores:
        return self._fitting.scored(self._fitting.training.folds.trials[index]).scores[LINEAR]

    def _logits(self, index: int) -> np.ndarray:
        return self.memory["logits"][self._starts[index] : self._starts[index + 1]]

    def _encoder_evidence(self, index: int) -> Mapping[str, Evidence]:
        return {ENCODER: EncoderEvidence(lambda _: self._logits(index))}

    def _mistakes(self, results: Sequence[Result]) -> np.ndarray:
        """Count each document's wrong predictions. One that an earlier model has learned would flatter the encoder."""
        is_known = np.isin(self.fit.gate.bank.fingerprints, self.fit.known_to_parent)
        is_unchecked = np.array([document.selected for document in self.fit.documents])
        counts = []
        for index in np.flatnonzero(~is_known & ~is_unchecked).tolist():
            judged = judge(self.fit.documents[index], results[index], self.recipe.fields)
            parts = (judged.fields, *judged.tables.values())
            counts.append(sum(not judgement.right for part in parts for judgement in part))
        return np.array(counts, int)


def helps(before: np.ndarray, after: np.ndarray) -> bool:
    """Say whether each document's mistakes [N] fell, in all, by more than the standard error of that fall."""
    gains = before - after
    return bool(gains.sum() > np.sqrt(np.square(gains).sum()))

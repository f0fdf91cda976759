"""Labelled documents as the sources of evidence learn from them: in folds, with their candidates and their labels."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import NamedTuple, TypeVar

import numpy as np

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.folds import FOLDS, Folds, Trial
from wukong_reader.extraction.labels import Labels, find_labels
from wukong_reader.extraction.senders import Signatures
from wukong_reader.extraction.slot_sizes import label_sizes, labels_by_slot, measure_slots
from wukong_reader.extraction.slots import Slots
from wukong_reader.page import Document
from wukong_reader.schema.habits import Habits
from wukong_reader.schema.observing import observe
from wukong_reader.settings import Schema
from wukong_reader.system.workers.forks import spread

SAMPLED = 100  # documents with a value, for each slot
# Candidates take about 3 kB a word. Those of the documents past this many words are made again on each use.
KEPT_WORDS = 400_000
# In a set so large that less than this share would be kept, keeping any but the sample's saves too little time.
MIN_KEPT_SHARE = 0.25
MIN_WORDS_TO_SPREAD = 10_000
Value = TypeVar("Value")


def copy_groups(texts: Sequence[str]) -> np.ndarray:
    """Number the texts from 0, in an order that is random but fixed. Equal ones share a number."""
    digests = [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts]
    return np.unique(digests, return_inverse=True)[1]


class Generated(NamedTuple):
    """What is known of generated documents beforehand. Each has a sender of its own, and two folds are enough."""

    slots: Slots
    habits: Habits


class TrainingSet:
    """`documents` have typed labels. Those that share a number in `groups` [N] are copies, and stay in one fold.

    `samples` has, for each slot, the indices of some random documents that give it a value.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        groups: np.ndarray,
        schema: Schema,
        seed: int = 0,
        workers: int = 1,
        generated: Generated | None = None,
    ) -> None:
        self.groups = groups
        self.documents = documents
        self.signatures = Signatures.of([] if generated else documents)
        self.senders = groups if generated else self.signatures.senders()
        self.folds = Folds(groups, self.senders, 2 if generated else FOLDS)
        self.schema = schema
        self.seed = seed
        words = np.array([sum(len(page.words) for page in document.pages) for document in documents])
        self._workers = workers if words.sum() >= MIN_WORDS_TO_SPREAD else 1
        self.samples = self._samples(np.argsort(groups, kind="stable"))
        sampled = sorted(set().union(*self.samples))
        self.slots = generated.slots if generated else self._measured_slots(sampled)
        self.habits = [generated.habits] * len(self.folds.models) if generated else self._observed_habits()
        # The sample is used most often, so its candidates are the first to be kept.
        is_sampled = np.isin(np.arange(len(documents)), sampled)
        order = np.argsort(~is_sampled, kind="stable")
        self._is_kept = np.zeros(len(documents), bool)
        self._is_kept[order] = np.cumsum(words[order]) <= KEPT_WORDS
        if MIN_KEPT_SHARE * words.sum() > KEPT_WORDS:
            self._is_kept &= is_sampled
        prepared = self.spread(self._prepare, len(documents), "finding the values")
        self.labels = [labels for labels, _ in prepared]
        self._kept = [candidates for _, candidates in prepared]
        for document, candidates in zip(documents, self._kept, strict=True):
            if candidates:
                candidates.attach(document)

    def __len__(self) -> int:
        return len(self.documents)

    def candidates(self, index: int) -> Candidates:
        """Return a document's candidates, read with the habits of the other folds."""
        return self._kept[index] or self._make_candidates(index)

    def tried(self, trial: Trial) -> Candidates:
        """Return a document's candidates, read with the habits of the trial's model."""
        candidates = self.candidates(trial.document)
        return candidates if trial == self.folds.trials[trial.document] else candidates.under(self.habits[trial.model])

    def found(self) -> Counter[str]:
        """Count the labels that were found in their documents, since the model can learn from no others."""
        return sum((labels.found for labels in self.labels), Counter())

    def spread(self, function: Callable[[int], Value], count: int, title: str) -> list[Value]:
        """Return the function's value for each number below `count`, computed on all the cores that are worth it."""
        return spread(function, count, title, self._workers)

    def _measured_slots(self, sampled: Sequence[int]) -> Slots:
        sizes = self.spread(
            lambda place: label_sizes(self.documents[sampled[place]], self.schema), len(sampled), "measuring"
        )
        return measure_slots(self.documents, sizes, self.schema)

    def _observed_habits(self) -> list[Habits]:
        observed = self.spread(
            lambda index: observe(self.documents[index], self.schema), len(self), "noting conventions"
        )
        return [Habits.of(chain.from_iterable(compress(observed, learns))) for learns in self.folds.learns.T]

    def _samples(self, order: np.ndarray) -> list[list[int]]:
        samples: list[list[int]] = [[] for _ in self.schema.slot_names]
        for index in order.tolist():
            for sample, labels in zip(samples, labels_by_slot(self.documents[index], self.schema), strict=True):
                if len(sample) < SAMPLED and any(label.text for label in labels):
                    sample.append(index)
        return samples

    def _make_candidates(self, index: int) -> Candidates:
        return Candidates(self.documents[index], self.slots, self.habits[self.folds.trials[index].model])

    def _prepare(self, index: int) -> tuple[Labels, Candidates | None]:
        candidates = self._make_candidates(index)
        labels = find_labels(candidates, self.documents[index], self.schema)
        # Only finding the labels needs the reader, which holds a whole model's habits.
        del candidates.reader
        # Pages may hold functions, which cannot be sent between processes.
        candidates.attach(Document(file="", pages=()))
        return labels, candidates if self._is_kept[index] else None

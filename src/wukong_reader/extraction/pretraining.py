"""Fitting the extractor that is shipped. Generated documents cost nothing, so each part learns from its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wukong_reader.extraction.cross_fitting import CrossFit, Fitted
from wukong_reader.extraction.evidence import Evidence
from wukong_reader.extraction.evidence.linear import LinearEvidence
from wukong_reader.extraction.evidence.linear_fitting import fit_slots
from wukong_reader.extraction.folds import FINAL
from wukong_reader.extraction.slot_sizes import label_sizes, measure_slots
from wukong_reader.extraction.training_set import Generated, TrainingSet
from wukong_reader.extraction.wrapping import Wrapping
from wukong_reader.page import Document
from wukong_reader.schema.habits import EVERYONE, Habits
from wukong_reader.schema.observing import observe
from wukong_reader.settings import Schema

MEASURED = 200  # documents
# So many hashed features keep their weights, which is what fits into the package.
WORD_FEATURES = 130_000
SPAN_FEATURES = 60_000


def measure(documents: Sequence[Document], schema: Schema) -> Generated:
    """Only the habits of all senders together are kept, since those of made-up ones say nothing of real ones."""
    sample = documents[:MEASURED]
    slots = measure_slots(sample, [label_sizes(document, schema) for document in sample], schema)
    # The lines under an item's first are its details, and no part of its description.
    slots = replace(slots, all=[replace(slot, wrapping=Wrapping.LEFT_OUT) for slot in slots.all])
    observed = (observation for document in sample for observation in observe(document, schema))
    return Generated(slots, Habits.of((group, choice) for group, choice in observed if group == EVERYONE))


def fit_linear(documents: Sequence[Document], schema: Schema, known: Generated, workers: int) -> LinearEvidence:
    training = TrainingSet(documents, np.arange(len(documents)), schema, workers=workers, generated=known)
    linear = LinearEvidence.of_slots(fit_slots(training, [FINAL]), 0)
    return LinearEvidence(linear.words.pruned(WORD_FEATURES), linear.spans.pruned(SPAN_FEATURES))


def fit_ranker(
    documents: Sequence[Document], schema: Schema, known: Generated, sources: Mapping[str, Evidence], workers: int
) -> Fitted:
    """The `sources` must not have learned from these documents."""
    training = TrainingSet(documents, np.arange(len(documents)), schema, workers=workers, generated=known)
    return CrossFit(training, frozen=sources).finish()

"""Telling which of the places that print a field's value is the field, from the rest of the data set.

An amount may be printed as a line item, a subtotal and the total. In other documents those differ, and there only the
words beside the total go with the label. The linear model learns just that.
"""

from collections.abc import Sequence

import numpy as np

from wukong_reader.extraction.evidence.linear import LinearEvidence
from wukong_reader.extraction.evidence.linear_fitting import fit_slots
from wukong_reader.extraction.folds import FINAL
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.page import Document
from wukong_reader.schema.placing import Placement, place_labels
from wukong_reader.settings import Schema
from wukong_reader.system.progress import tracked


def locate_labels(documents: Sequence[Document], schema: Schema) -> list[Placement]:
    """Place each document's typed labels, with each field's likeliest place first."""
    placements = [place_labels(document, schema) for document in tracked(documents, "placing the values")]
    unsure = [any(len(places) > 1 for places in placement.fields.values()) for placement in placements]
    if not any(unsure):
        return placements
    # A table's rows tell where their cells are.
    training = TrainingSet(documents, np.arange(len(documents)), Schema(locale=schema.locale, fields=schema.fields))
    linear = LinearEvidence.of_slots(fit_slots(training, [FINAL]), 0)
    for index in np.flatnonzero(unsure).tolist():
        candidates = training.candidates(index)
        logits = linear.score(candidates, {}).logits
        for slot, members in training.labels[index].fields.items():
            by_place = {}
            for member in members.tolist():
                place = candidates.spans.place(candidates.sets[slot].spans[member])
                by_place[place.page, place.words] = logits[slot][member]
            places = placements[index].fields[schema.fields[slot].name]
            places.sort(key=lambda place: -by_place.get((place.page, place.words), -np.inf))
    return placements

"""From the ranker's choices to a result, whose confidences are calibrated by Platt scaling."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import NONE
from wukong_reader.extraction.doubts import ambiguous_value
from wukong_reader.extraction.ranker import Choice, Chosen
from wukong_reader.extraction.slots import Slots
from wukong_reader.metrics.fields import Judgements
from wukong_reader.metrics.probabilities import logit, sigmoid
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import MAX_CANDIDATES, Reason, Result

# No evidence stands behind a date or number that does not parse as it is printed, or behind "none" where the labels
# nearly always have a value. Those get at most this confidence, which is too little to be accepted. So does a
# value that can be read in two ways.
UNTESTED = 0.5
SCALING_PRIOR = 2.0  # With few mistakes to go by, the probabilities stay as they are.
_UNCHANGED = np.array([1.0, 0.0])


class Outcome(NamedTuple):
    """A prediction's row in the scaling, its raw probability, and whether it was right."""

    row: int
    probability: float
    is_right: bool


def no_scaling(slots: Slots) -> np.ndarray:
    """A scaling has a slope and a shift for each slot, and then for each table's "no row is missing"."""
    return np.tile(_UNCHANGED, (len(slots.all) + len(slots.tables), 1))


def make_result(document: Document, slots: Slots, chosen: Chosen, scaling: np.ndarray) -> Result:
    def confidence(row: int, probability: float, is_tested: bool) -> float:
        slope, shift = scaling[row].tolist()
        bounded = min(max(probability, 1e-6), 1 - 1e-6)
        scaled = 1 / (1 + math.exp(-slope * math.log(bounded / (1 - bounded)) - shift))
        return scaled if is_tested else min(scaled, UNTESTED)

    def value(slot: int, choice: Choice) -> FieldValue:
        is_tested = slots.all[slot].optional if choice.option.member == NONE else choice.option.is_parsed
        is_sure = is_tested and choice.option.rival is None
        return replace(choice.option.value, confidence=confidence(slot, choice.probability, is_sure))

    def values(choices: Mapping[int, Choice]) -> dict[str, FieldValue]:
        return {slots.all[slot].name: value(slot, choices[slot]) for slot in sorted(choices)}

    def rivals(choices: Mapping[int, Choice]) -> dict[str, list[FieldValue]]:
        return {slots.all[slot].name: offered(slot, choices[slot]) for slot in choices}

    def offered(slot: int, choice: Choice) -> list[FieldValue]:
        others = [value(slot, other) for other in choice.others]
        if rival := choice.option.rival:
            others = [other for other in others if other.value != rival.value]
            others.insert(0, replace(rival, confidence=value(slot, choice).confidence))
        return others[:MAX_CANDIDATES]

    more_rows = {}
    for row, table in enumerate(slots.tables, len(slots.all)):
        found = chosen.tables[table.name]
        is_tested = bool(found.rows) or slots.all[table.anchor].optional
        more_rows[table.name] = FieldValue(confidence=confidence(row, found.complete, is_tested))
    return Result(
        file=document.file,
        pages=document.pages,
        fields=values(chosen.fields),
        candidates=rivals(chosen.fields),
        tables={name: list(map(values, table.rows)) for name, table in chosen.tables.items()},
        row_candidates={name: list(map(rivals, table.rows)) for name, table in chosen.tables.items()},
        more_rows=more_rows,
        reasons=_doubts(slots, chosen),
    )


def _doubts(slots: Slots, chosen: Chosen) -> list[Reason]:
    places = [(slots.all[slot].name, slots.all[slot].name, choice) for slot, choice in chosen.fields.items()]
    for name, table in chosen.tables.items():
        for number, row in enumerate(table.rows, 1):
            places += [(name, f"{slots.all[slot].name} in row {number} of {name}", row[slot]) for slot in sorted(row)]
    return [
        ambiguous_value(field, what, choice.option.value, choice.option.rival)
        for field, what, choice in places
        if choice.option.rival
    ]


def outcomes_of(judged: Judgements, slots: Slots) -> list[Outcome]:
    """Return the outcome of each judged prediction of a result that was made with `no_scaling`."""
    slot_of = {slots.all[slot].name: slot for slot in slots.fields}
    predictions = [(slot_of[judgement.name], judgement) for judgement in judged.fields]
    for row, table in enumerate(slots.tables, len(slots.all)):
        slot_of = {slots.all[slot].name: slot for slot in table.columns}
        for judgement in judged.tables.get(table.name, ()):
            predictions.append((row if judgement.row is None else slot_of[judgement.name], judgement))
    return [Outcome(row, judgement.found.confidence or 0, judgement.right) for row, judgement in predictions]


def fit_scaling(outcomes: Iterable[Sequence[Outcome]], slots: Slots) -> np.ndarray:
    by_row = defaultdict(list)
    for of_document in outcomes:
        for outcome in of_document:
            by_row[outcome.row].append((outcome.probability, outcome.is_right))
    scaling = no_scaling(slots)
    for row, pairs in by_row.items():
        scaling[row] = platt_scaling(*np.array(pairs).T)
    return scaling


def platt_scaling(confidences: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    """Return the slope and the shift of the logits that make the confidences the likeliest to give these outcomes."""
    from scipy.optimize import minimize  # Reading imports this module, and has no SciPy.

    design = np.column_stack([logit(confidences), np.ones(len(is_right))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = design @ weights
        moved = weights - _UNCHANGED
        gradient = design.T @ (sigmoid(scores) - is_right) + SCALING_PRIOR * moved
        surprise = np.logaddexp(0, (1 - 2 * is_right) * scores).sum()
        return SCALING_PRIOR * moved @ moved / 2 + surprise, gradient

    return minimize(loss, _UNCHANGED, jac=True, method="L-BFGS-B", bounds=[(0.1, 3), (None, None)]).x

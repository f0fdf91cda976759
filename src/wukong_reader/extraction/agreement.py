"""Favouring the values of fields that obey the rules together."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from wukong_reader.extraction.ranker import ChosenTable, Weighed
from wukong_reader.extraction.slots import Slots
from wukong_reader.schema.rules import Rule, as_number

# Wrong values seldom add up by chance, but they are as often in the right order as not.
ADDS_UP = 20.0
OUT_OF_ORDER = 0.1
MAX_COMBINATIONS = 1000


def agreeing(
    rules: Sequence[Rule], slots: Slots, tables: Mapping[str, ChosenTable], fields: dict[int, Weighed]
) -> dict[int, Weighed]:
    """Return the probabilities given each rule in turn. The tables' rows have been chosen, and stay."""
    rows = {
        name: [{slots.all[slot].name: choice.option.value for slot, choice in row.items()} for row in table.rows]
        for name, table in tables.items()
    }
    slot_of = {slots.all[slot].name: slot for slot in slots.fields}
    fields = dict(fields)
    for rule in rules:
        operands = [operand for operand in rule.operands if not operand.table]
        if rule.row_table or not operands:
            continue
        lists = [fields[slot_of[operand.name]] for operand in operands]
        count = max(int(MAX_COMBINATIONS ** (1 / len(lists))), 1)
        likely = [np.argsort(-weighed.probabilities, kind="stable")[:count] for weighed in lists]
        numbers = [
            [as_number(weighed.shortlist.options[index].value.value, operand.kind) for index in indices]
            for operand, weighed, indices in zip(operands, lists, likely, strict=True)
        ]
        sums = rule.numbers({}, rows)
        weights = []
        for values in product(*numbers):
            present = {operand: value for operand, value in zip(operands, values, strict=True) if value is not None}
            weights.append(_weight(rule, rule.holds(sums | present), 0 in present.values()))
        gains = np.reshape(weights, list(map(len, likely))) - 1
        for operand, weighed in zip(operands, _reweighed(lists, likely, gains), strict=True):
            fields[slot_of[operand.name]] = weighed
    return fields


def _weight(rule: Rule, holds: bool | None, has_zero: bool) -> float:
    if not rule.is_equation:
        return OUT_OF_ORDER if holds is False else 1
    # Any amount is itself and 0 added up, so that shows less.
    return np.sqrt(ADDS_UP) if holds and has_zero else ADDS_UP if holds else 1


def _reweighed(lists: Sequence[Weighed], likely: Sequence[np.ndarray], gains: np.ndarray) -> list[Weighed]:
    """`gains` has an axis for each list's `likely` options. All other combinations keep a weight of 1."""
    added = gains
    for axis, (weighed, indices) in enumerate(zip(lists, likely, strict=True)):
        added = added * np.expand_dims(weighed.probabilities[indices], tuple(set(range(len(lists))) - {axis}))
    reweighed = []
    for axis, (weighed, indices) in enumerate(zip(lists, likely, strict=True)):
        probabilities = weighed.probabilities.copy()
        probabilities[indices] += added.sum(tuple(set(range(len(lists))) - {axis}))
        reweighed.append(weighed._replace(probabilities=probabilities / (1 + added.sum())))
    return reweighed

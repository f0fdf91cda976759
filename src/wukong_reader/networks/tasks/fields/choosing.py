"""From the short lists' probabilities to a document's result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from wukong_reader.metrics.probabilities import logit, sigmoid
from wukong_reader.networks.tasks.fields.boosting import Booster
from wukong_reader.networks.tasks.fields.candidates import PARSED
from wukong_reader.networks.tasks.fields.scored import NONE, Scored
from wukong_reader.networks.tasks.fields.shortlist import Shortlist
from wukong_reader.networks.tasks.fields.shortlists import Shortlists
from wukong_reader.page import ITEMS, Document, FieldValue
from wukong_reader.results import MAX_CANDIDATES, Reason, Result
from wukong_reader.schema.kinds import kind_named
from wukong_reader.settings import Schema

# A value with less probability is not offered, and one with more is offered even if "none" is likelier. The cell is
# checked either way, and a person confirms a value faster than they find one.
MIN_VALUE, MIN_ROW = 0.3, 0.4
# No evidence stands behind a date or number that does not parse as it is printed, or behind "none" where the labels
# nearly always have a value. Those get at most this confidence, which is too little to be accepted.
UNTESTED = 0.5


class Choice(NamedTuple):
    """`others` are the next likeliest values, which a reviewer may take instead."""

    member: int
    probability: float
    others: tuple["Choice", ...] = ()


class Reading(NamedTuple):
    """The choices for a document: by slot for its fields and for each row. `complete` is that no row is missing."""

    fields: Mapping[int, Choice]
    rows: Sequence[Mapping[int, Choice]]
    complete: float


def read_lists(lists: Shortlists, boosters: Mapping[str, Booster]) -> Reading:
    def probabilities(stage: str, listed: Sequence[Shortlist]) -> list[np.ndarray]:
        return boosters[stage].probabilities([it.features for it in listed])

    fields = {
        it.slot: _best(it, found) for it, found in zip(lists.fields, probabilities("fields", lists.fields), strict=True)
    }
    if lists.slots.anchor is None:
        return Reading(fields, [], 1)
    anchors, missed = choose_anchors(lists.anchors, boosters["anchors"])
    rows: list[dict[int, Choice]] = [{lists.slots.anchor: anchor} for anchor in anchors]
    options = []
    for slot in lists.slots.cells:
        listed = lists.cells(slot, tuple(anchor.member for anchor in anchors))
        options += list(zip(rows, listed, probabilities("cells", listed), strict=True))
    # No word is in two cells, so the surest cells choose first.
    spans, pools = lists.candidates.spans, lists.candidates.pools
    taken = {it for anchor in anchors for it in spans.characters_of(pools[lists.slots.anchor].spans[anchor.member])}
    for row, listed_cells, found in sorted(options, key=lambda option: -option[2][:-1].max(initial=0)):
        covered = [spans.characters_of(pools[listed_cells.slot].spans[it]) for it in listed_cells.members[:-1]]
        free = np.array([*(taken.isdisjoint(it) for it in covered), True])
        member, probability, others = _best(
            listed_cells, found * free, lists.slots.all[listed_cells.slot].kind.is_free_text
        )
        row[listed_cells.slot] = Choice(member, probability * row[lists.slots.anchor].probability, others)
        taken.update(() if member == NONE else covered[listed_cells.members.tolist().index(member)])
    return Reading(fields, rows, 1 - missed)


def choose_anchors(listed: Sequence[Shortlist], booster: Booster) -> tuple[list[Choice], float]:
    """Return the anchors of the rows, and the probability that one of the others marks a row too."""
    found = [
        Choice(int(it.members[0]), float(p[0]))
        for it, p in zip(listed, booster.probabilities([it.features for it in listed]), strict=True)
    ]
    missed = 1 - np.prod([1 - it.probability for it in found if it.probability < MIN_ROW])
    return [it for it in found if it.probability >= MIN_ROW], float(missed)


def _best(listed: Shortlist, probabilities: np.ndarray, loose: bool = False) -> Choice:
    """A `loose` text has many spans that are nearly right, so it is offered whenever "none" is unlikely."""
    best = int(probabilities[:-1].argmax()) if len(probabilities) > 1 else NONE
    if probabilities[best] < MIN_VALUE and not (loose and probabilities[best] and probabilities[NONE] < MIN_VALUE):
        best = NONE
    ranked = [it for it in np.argsort(-probabilities[:-1], kind="stable").tolist() if it != best][:MAX_CANDIDATES]
    others = tuple(Choice(int(listed.members[it]), float(probabilities[it])) for it in ranked if probabilities[it] > 0)
    return Choice(int(listed.members[best]), float(probabilities[best]), others)


def make_result(
    document: Document, scored: Scored, reading: Reading, scaling: np.ndarray | None, schema: Schema
) -> Result:
    """With no `scaling` [slots + 1, 2], the confidences are the raw probabilities."""

    def confidence(slot: int, probability: float, tested: bool) -> float:
        slope, shift = (1, 0) if scaling is None else scaling[slot]
        scaled = float(sigmoid(slope * logit(np.clip(probability, 1e-6, 1 - 1e-6)) + shift))
        return scaled if tested else min(scaled, UNTESTED)

    def value(slot: int, choice: Choice) -> FieldValue:
        if choice.member == NONE:
            return FieldValue(confidence=confidence(slot, choice.probability, scored.slots.all[slot].optional))
        pool = scored.candidates.pools[slot]
        place = scored.candidates.spans.place(pool.spans[choice.member])
        sure = confidence(slot, choice.probability, pool.parse[choice.member] == PARSED)
        return replace(scored.value(slot, choice.member), page=place.page, box=place.box, confidence=sure)

    def by_name(choices: Mapping[int, Choice]) -> dict[str, FieldValue]:
        return {scored.slots.all[slot].name: value(slot, choices[slot]) for slot in sorted(choices)}

    def others(choices: Mapping[int, Choice]) -> dict[str, list[FieldValue]]:
        return {scored.slots.all[slot].name: [value(slot, it) for it in choices[slot].others] for slot in choices}

    result = Result(file=document.file, pages=document.pages, fields=by_name(reading.fields))
    result = replace(result, candidates=others(reading.fields))
    if scored.slots.anchor is not None:
        tested = bool(reading.rows) or scored.slots.all[scored.slots.anchor].optional
        more = FieldValue(confidence=confidence(-1, reading.complete, tested))
        result = replace(result, tables={ITEMS: [by_name(row) for row in reading.rows]}, more_rows={ITEMS: more})
        result = replace(result, row_candidates={ITEMS: [others(row) for row in reading.rows]})
    return replace(result, reasons=sum_mismatches(result, schema))


def sum_mismatches(result: Result, schema: Schema) -> list[Reason]:
    reasons = []
    for field in schema.fields:
        kind = kind_named(field.type)
        total = result.fields[field.name]
        if (summed := schema.summed(field)) and total.value and kind.is_parsed(total.value):
            cells = [row[summed[1]].value or "" for row in result.items or ()]
            added = sum(Decimal(cell) for cell in cells if kind.is_parsed(cell))
            if added != Decimal(total.value):
                message = f"{field.name} is {total.value}, but the items' {summed[1]} adds up to {added}"
                reasons.append(Reason("sum_mismatch", total.page or 1, message, field.name))
    return reasons

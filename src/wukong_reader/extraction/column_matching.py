"""Telling which of a pre-trained model's fields each of the user's columns is, by their values and not their names."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wukong_reader.extraction.slot_sizes import labels_by_slot
from wukong_reader.extraction.slots import Slots
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.names import looks_like_a_name, parse_name
from wukong_reader.settings import Schema

MIN_AGREEMENT = 0.4
MIN_AGREEING = 2  # documents
NAME_START = 8  # letters, by which two spellings of a name or of a description are taken for one


class Matched(NamedTuple):
    """The pre-trained model's `slot`, and the F1 of its values against the column's labels."""

    slot: int
    agreement: float


def match_columns(
    labelled: Sequence[Document],
    schema: Schema,
    slots: Slots,
    read: Sequence[Document],
    base: Schema,
    base_slots: Slots,
) -> dict[int, Matched]:
    """Return a match for each of the user's slots that has one. `read` has the base model's results."""
    labels = [labels_by_slot(document, schema) for document in labelled]
    found = [labels_by_slot(result, base) for result in read]
    pairs = []
    for slot, own in enumerate(slots.all):
        for base_slot, other in enumerate(base_slots.all):
            if (
                (slot in slots.fields) != (base_slot in base_slots.fields)
                or own.spec.several
                or not _fits(own.kind, other.kind)
            ):
                continue
            values = [
                (wanted[slot], given[base_slot]) for wanted, given in zip(labels, found, strict=True) if wanted[slot]
            ]
            pairs.append((_agreement(values, own.kind), slot, base_slot))
    matched: dict[int, Matched] = {}
    for agreement, slot, base_slot in sorted(pairs, key=lambda pair: -pair[0]):
        is_free = slot not in matched and all(base_slot != match.slot for match in matched.values())
        if is_free and agreement >= MIN_AGREEMENT:
            matched[slot] = Matched(base_slot, agreement)
    return matched


def _fits(own: ValueKind, other: ValueKind) -> bool:
    """A column of numbers may be one of amounts, and any id may have been taken for text or for a number."""
    if own.is_free_text:
        return not other.is_ordered
    return own.name == other.name or (own.adds_up and (other.adds_up or other.is_free_text))


def _agreement(values: Sequence[tuple[Sequence[FieldValue], Sequence[FieldValue]]], kind: ValueKind) -> float:
    """Each pair has one document's labels and predictions."""
    counts = [[Counter(loose_key(one.value, kind) for one in side if one.value) for side in pair] for pair in values]
    shared = [(wanted & given).total() for wanted, given in counts]
    if sum(map(bool, shared)) < MIN_AGREEING:
        return 0.0
    return 2 * sum(shared) / sum(wanted.total() + given.total() for wanted, given in counts)


def loose_key(value: str, kind: ValueKind) -> str:
    if kind.is_free_text and looks_like_a_name(value):
        return parse_name(value).key[:NAME_START]
    return kind.comparable(value)

"""Telling which of a model's columns hold the terms of an e-invoice."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wukong_reader.extraction.evidence.pretrained import FULL_AGREEMENT, PRETRAINED, PretrainedEvidence
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.extraction.slots import Slot
from wukong_reader.page import ITEMS
from wukong_reader.schema.kinds import ValueKind, kind_named
from wukong_reader.schema.label_columns import name_key

# Each term has the name and the kind that it has in wukong-invoice.
FIELD_TERMS = {
    "supplier": "text",
    "customer": "text",
    "invoice_number": "text",
    "order_number": "text",
    "date": "date",
    "due_date": "date",
    "net": "amount",
    "tax": "amount",
    "total": "amount",
    "currency": "currency",
    "iban": "iban",
    "vat_id": "vat_id",
}
# A row is placed in this order, since the amount is the surest sign of it and a quantity the least sure.
CELL_TERMS = {"amount": "amount", "description": "text", "unit_price": "amount", "quantity": "number"}


class Column(NamedTuple):
    """A model's field or column that holds a `term`. It `is_loose` if it may well mean something else."""

    slot: int
    name: str
    kind: ValueKind
    term: str
    is_loose: bool


def kind_of_term(term: str) -> ValueKind:
    return kind_named(FIELD_TERMS.get(term) or CELL_TERMS[term])


def field_columns(extractor: Extractor) -> list[Column]:
    return _columns(extractor, extractor.slots.fields, FIELD_TERMS, by_name=True)


def item_columns(extractor: Extractor) -> tuple[str, list[Column]] | None:
    """Return the name of the table that holds the line items, and those of its columns that the XML has."""
    tables = [
        (table.name, _columns(extractor, table.columns, CELL_TERMS, by_name=name_key(table.name) == ITEMS))
        for table in extractor.slots.tables
    ]
    return max((table for table in tables if table[1]), key=lambda table: len(table[1]), default=None)


def _columns(extractor: Extractor, slots: Sequence[int], terms: Mapping[str, str], by_name: bool) -> list[Column]:
    """What the training labels have shown comes first, since a column called total may hold the net."""
    source = extractor.sources.get(PRETRAINED)
    columns = {}
    if isinstance(source, PretrainedEvidence):
        for index, match in source.matched.items():
            slot = extractor.slots.all[index]
            term = source.base_slots.all[match.slot].name
            if index in slots and term in terms:
                is_loose = match.agreement < FULL_AGREEMENT and name_key(slot.name) != term
                columns[index] = Column(index, slot.name, slot.kind, term, is_loose)
    for index in slots if by_name else ():
        slot = extractor.slots.all[index]
        term = name_key(slot.name)
        is_free = index not in columns and all(column.term != term for column in columns.values())
        if is_free and term in terms and _fits(slot, term):
            columns[index] = Column(index, slot.name, slot.kind, term, False)
    return [columns[index] for index in sorted(columns)]


def _fits(slot: Slot, term: str) -> bool:
    kind = kind_of_term(term)
    if slot.spec.several:
        return False
    if slot.kind.is_free_text:
        return not kind.is_ordered
    if slot.kind.adds_up:  # A column of ids that were all digits may have been taken for numbers.
        return kind.adds_up or term in ("invoice_number", "order_number")
    return type(slot.kind) is type(kind)

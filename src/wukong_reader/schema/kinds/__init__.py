"""The kinds of value. No code outside this package compares a kind's name; it asks the kind."""

from functools import lru_cache

from wukong_reader.errors import SettingsError
from wukong_reader.schema.conventions import Notation
from wukong_reader.schema.kinds.amount import AmountKind
from wukong_reader.schema.kinds.base import ValueKind
from wukong_reader.schema.kinds.choice import ChoiceKind
from wukong_reader.schema.kinds.currency import CurrencyKind
from wukong_reader.schema.kinds.date import DateKind
from wukong_reader.schema.kinds.identifiers import IbanKind, VatIdKind
from wukong_reader.schema.kinds.number import NumberKind
from wukong_reader.schema.kinds.text import TextKind
from wukong_reader.schema.label_columns import LabelColumn
from wukong_reader.settings import FieldSpec

__all__ = ["CHOICE", "KINDS", "TEXT", "ValueKind", "infer_kind", "kind_named", "kind_of", "notations"]

TEXT = TextKind()
CHOICE = ChoiceKind()

# Stored trees know a kind by its position, so a new kind goes at the end.
KINDS: dict[str, ValueKind] = {
    "text": TEXT,
    "date": DateKind(),
    "amount": AmountKind(),
    "number": NumberKind(),
    "choice": CHOICE,
    "currency": CurrencyKind(),
    "iban": IbanKind(),
    "vat_id": VatIdKind(),
}


def kind_named(name: str) -> ValueKind:
    if name not in KINDS:
        raise SettingsError(f"the type {name!r} is not one of {', '.join(KINDS)}")
    return KINDS[name]


def kind_of(spec: FieldSpec) -> ValueKind:
    """Return the kind of a field's value, or of each of its several values."""
    return _for_field(kind_named(spec.type), spec)


@lru_cache(1 << 10)
def _for_field(kind: ValueKind, spec: FieldSpec) -> ValueKind:
    return kind.for_field(spec)


def infer_kind(column: LabelColumn, locale: str) -> ValueKind:
    """Return the first kind that suits a column's labels, or else text."""
    tried = sorted(KINDS.values(), key=lambda kind: kind.precedence)
    return next((kind for kind in tried if kind.suits(column, locale)), TEXT)


def notations() -> list[Notation]:
    """Return the kinds' notations, each once."""
    return list(dict.fromkeys(kind.notation for kind in KINDS.values() if kind.notation))

"""The kinds of value. No code outside this package compares a kind's name; it asks the kind."""

from wukong_reader.errors import SettingsError
from wukong_reader.schema.conventions import Notation
from wukong_reader.schema.kinds.amount import AmountKind
from wukong_reader.schema.kinds.base import ValueKind
from wukong_reader.schema.kinds.date import DateKind
from wukong_reader.schema.kinds.number import NumberKind
from wukong_reader.schema.kinds.text import TextKind
from wukong_reader.schema.label_columns import LabelColumn

__all__ = ["KINDS", "TEXT", "ValueKind", "infer_kind", "kind_named", "notations"]

TEXT = TextKind()

# Stored trees know a kind by its position, so a new kind goes at the end.
KINDS: dict[str, ValueKind] = {
    "text": TEXT,
    "date": DateKind(),
    "amount": AmountKind(),
    "number": NumberKind(),
}


def kind_named(name: str) -> ValueKind:
    if name not in KINDS:
        raise SettingsError(f"the type {name!r} is not one of {', '.join(KINDS)}")
    return KINDS[name]


def infer_kind(column: LabelColumn, locale: str) -> ValueKind:
    """Return the first kind that suits a column's labels, or else text."""
    return next((kind for kind in KINDS.values() if kind.suits(column, locale)), TEXT)


def notations() -> list[Notation]:
    """Return the kinds' notations, each once."""
    return list(dict.fromkeys(kind.notation for kind in KINDS.values() if kind.notation))

"""The things that a model fills in: the schema's fields, and then the columns of each table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wukong_reader.extraction.wrapping import Wrapping
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.settings import FieldSpec, Schema

DEFAULT_LOCALE = "en_US"


@dataclass(frozen=True)
class Slot:
    """A field or a column, with the most words and lines that one of its values may have.

    It is `optional` if the labels often leave it empty, or for an anchor, if they often leave its table empty.
    """

    spec: FieldSpec
    max_words: int
    max_lines: int
    optional: bool = False
    wrapping: Wrapping = Wrapping.LEFT_OUT

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def type(self) -> str:
        return self.spec.type

    @cached_property
    def kind(self) -> ValueKind:
        return kind_of(self.spec)


@dataclass(frozen=True)
class TableSlots:
    """The indices of a table's `columns`. One is the `anchor`: wherever it has a cell, there is a row."""

    name: str
    columns: range
    anchor: int

    @property
    def cells(self) -> list[int]:
        """The columns other than the anchor."""
        return [slot for slot in self.columns if slot != self.anchor]


@dataclass(frozen=True)
class Slots:
    all: Sequence[Slot]
    tables: Sequence[TableSlots] = ()
    locale: str = DEFAULT_LOCALE
    are_in_prose: bool = False  # The documents are mostly running text, as contracts are.

    @property
    def fields(self) -> range:
        return range(self.tables[0].columns.start if self.tables else len(self.all))

    @property
    def anchors(self) -> list[int]:
        return [table.anchor for table in self.tables]

    def fields_like(self, slot: int) -> list[int]:
        """Return the indices of the fields that have a slot's kind."""
        return [field for field in self.fields if self.all[field].type == self.all[slot].type]


def column_ranges(schema: Schema) -> dict[str, range]:
    """Return the indices that each table's columns have among the slots."""
    ranges = {}
    start = len(schema.fields)
    for table in schema.tables:
        ranges[table.name] = range(start, start + len(table.columns))
        start += len(table.columns)
    return ranges


def make_slots(schema: Schema, slots: Sequence[Slot], anchors: Sequence[int], are_in_prose: bool = False) -> Slots:
    """`anchors` has an index into `slots` for each of the schema's tables."""
    ranges = column_ranges(schema).items()
    tables = [TableSlots(name, columns, anchor) for (name, columns), anchor in zip(ranges, anchors, strict=True)]
    return Slots(slots, tables, schema.locale or DEFAULT_LOCALE, are_in_prose)

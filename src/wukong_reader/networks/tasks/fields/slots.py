"""The things that a model fills in: the schema's fields, and then its columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from wukong_reader.schema.kinds import ValueKind


@dataclass(frozen=True)
class Slot:
    """A field or a column, with the most words and lines that one of its values may have.

    It is `optional` if the labels often leave it empty, or for the anchor column, if they often have no line items.
    """

    name: str
    kind: ValueKind
    max_words: int
    max_lines: int
    optional: bool = False


@dataclass(frozen=True)
class Slots:
    """`anchor` is the index of the column that marks a row: wherever it has a cell, there is a line item."""

    all: Sequence[Slot]
    field_count: int
    anchor: int | None
    locale: str

    @property
    def fields(self) -> range:
        return range(self.field_count)

    def fields_like(self, slot: int) -> list[int]:
        """Return the indices of the fields that have a slot's type."""
        return [index for index in self.fields if self.all[index].kind.name == self.all[slot].kind.name]

    @property
    def cells(self) -> list[int]:
        """The indices of the columns other than the anchor."""
        return [index for index in range(self.field_count, len(self.all)) if index != self.anchor]

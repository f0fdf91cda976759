"""Whether a predicted value equals its label, and which predicted row stands for which gold one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wukong_reader.page import Document, FieldValue, Row
from wukong_reader.schema.kinds import TEXT, ValueKind, kind_of
from wukong_reader.schema.several import parts_of
from wukong_reader.settings import FieldSpec, Schema, TableSpec

NO_VALUE = FieldValue()


@dataclass(frozen=True)
class Comparison:
    """A label and the prediction for it. `found` is None where the model predicted nothing, not even "no value".

    A cell has the indices of its rows, of which one is None if the other row has no partner.
    """

    name: str
    label: FieldValue
    found: FieldValue | None
    right: bool
    gold_row: int | None = None
    row: int | None = None
    right_parts: int = 0  # of a field of several values

    @property
    def counts(self) -> tuple[int, int, int]:
        """The values that are right, those given and those wanted. Each of several counts."""
        if self.label.parts is None:
            return self.right and has_value(self.label), has_value(self.found), has_value(self.label)
        return self.right_parts, len(parts_of(self.found or NO_VALUE)), len(self.label.parts)


def has_value(value: FieldValue | None) -> bool:
    return value is not None and bool(value.value or value.text)


def is_right(label: FieldValue, found: FieldValue, kind: ValueKind, verbatim: bool) -> bool:
    """Compare typed values, or the letters and digits of the texts if either did not parse. "None" equals "none"."""
    wanted, given = label.text or label.value, found.text or found.value
    if not wanted or not given:
        return not wanted and not given
    if label.parts or found.parts:
        return len(parts_of(label)) == len(parts_of(found)) == _right_parts(label, found, kind, verbatim)
    if verbatim:
        return found.text == label.text
    ours = _key(label.value, kind)
    theirs = _key(found.value, kind)
    if ours is None or theirs is None:
        return TEXT.comparable(wanted) == TEXT.comparable(given)
    return ours == theirs


def _right_parts(label: FieldValue, found: FieldValue, kind: ValueKind, verbatim: bool) -> int:
    return sum(any(is_right(part, given, kind, verbatim) for given in parts_of(found)) for part in parts_of(label))


def pair_rows(gold: Document, predicted: Document, table: TableSpec) -> dict[int, int]:
    """Map gold rows' indices to predicted ones, one to one, so that the most cells with a value are right.

    Rows that share no value are not paired. Among equally good pairings, the one nearest to the rows' order wins.
    """
    from scipy.optimize import linear_sum_assignment  # It is slow to import, and most schemas have no table.

    wanted = gold.tables.get(table.name, ())
    found = predicted.tables.get(table.name, ())
    if not wanted or not found:
        return {}
    right = np.zeros((len(wanted), len(found)))
    for column in table.columns:
        kind = kind_of(column)
        cells = [row.get(column.name, NO_VALUE) for row in found]
        for index, row in enumerate(wanted):
            if has_value(label := row.get(column.name, NO_VALUE)):
                right[index] += [is_right(label, cell, kind, gold.verbatim) for cell in cells]
    # All the distances together weigh less than one cell.
    distance = np.subtract.outer(np.arange(len(wanted)), np.arange(len(found))) ** 2 / max(right.shape) ** 3
    pairs = zip(*linear_sum_assignment(np.where(right > 0, right - distance, 0), maximize=True), strict=True)
    return {int(ours): int(theirs) for ours, theirs in pairs if right[ours, theirs]}


def compare_fields(gold: Document, predicted: Document, schema: Schema) -> list[Comparison]:
    """Compare each field of the schema that the gold document labels."""
    return [
        _compare(spec, gold.fields, predicted.fields, gold.verbatim)
        for spec in schema.fields
        if spec.name in gold.fields
    ]


def compare_cells(gold: Document, predicted: Document, table: TableSpec) -> list[Comparison]:
    """Compare the cells of each predicted row, in order, and then those of the gold rows that have no partner.

    A column that none of the document's gold rows names is not labelled.
    """
    if table.name not in gold.tables:
        return []
    wanted = gold.tables[table.name]
    found = predicted.tables.get(table.name, ())
    columns = [spec for spec in table.columns if not wanted or any(spec.name in row for row in wanted)]
    pairs = pair_rows(gold, predicted, table)
    partners = {theirs: ours for ours, theirs in pairs.items()}
    rows: list[tuple[int | None, int | None]] = [(partners.get(index), index) for index in range(len(found))]
    rows += [(index, None) for index in range(len(wanted)) if index not in pairs]
    return [
        _compare(spec, _row(wanted, ours), _row(found, theirs), gold.verbatim, ours, theirs)
        for ours, theirs in rows
        for spec in columns
    ]


def _row(rows: Sequence[Row], index: int | None) -> Row:
    return {} if index is None else rows[index]


def _compare(
    spec: FieldSpec, labels: Row, values: Row, verbatim: bool, gold_row: int | None = None, row: int | None = None
) -> Comparison:
    label, found = labels.get(spec.name, NO_VALUE), values.get(spec.name)
    right = is_right(label, found or NO_VALUE, kind_of(spec), verbatim)
    right_parts = _right_parts(label, found or NO_VALUE, kind_of(spec), verbatim) if spec.several else 0
    return Comparison(spec.name, label, found, right, gold_row, row, right_parts)


@lru_cache(maxsize=1 << 16)
def _key(value: str | None, kind: ValueKind) -> str | None:
    return kind.comparable(value) if value and kind.is_parsed(value) else None

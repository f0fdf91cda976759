"""Finding the sums and the orders of dates that hold in typed labels."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

import numpy as np

from wukong_reader.page import Document, FieldValue, Row
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.parsing import PLAIN_DECIMAL
from wukong_reader.schema.rules import MIN_PRESENT, as_number
from wukong_reader.schema.table_names import short_name
from wukong_reader.settings import FieldSpec, Schema, TableSpec

MIN_SUMS = 0.9  # A sum must hold in this share of the documents that have its values.
MIN_SHOWN = 4  # documents, in which none of a sum's values is 0
MIN_ORDERED = 0.98
MIN_DATES = 10  # documents, in which two dates differ
MAX_AMOUNTS = 12  # Among more fields than this, only sums of two are looked for.
MAX_DOCUMENTS = 1000


def infer_rules(schema: Schema, documents: Sequence[Document]) -> tuple[str, ...]:
    documents = documents[:: len(documents) // MAX_DOCUMENTS + 1]
    ordered = [field for field in schema.fields if kind_of(field).is_ordered and not field.several]
    amounts = [field for field in ordered if kind_of(field).adds_up]
    dates = [field for field in ordered if field not in amounts]
    return (*_sums(amounts, documents), *_orders(dates, documents))


def _numbers(field: FieldSpec, documents: Sequence[Document]) -> np.ndarray:
    """Return a field's number in each document, or NaN."""
    values = (document.fields.get(field.name, FieldValue()).value for document in documents)
    return np.array([as_number(value, kind_of(field)) for value in values], float)


def _sums(fields: Sequence[FieldSpec], documents: Sequence[Document]) -> list[str]:
    """A sum with a further term, such as shipping, takes the place of the shorter one if it holds more often."""
    numbers = {field.name: _numbers(field, documents) for field in fields}
    found: dict[frozenset[str], tuple[float, str]] = {}
    for added, taken, total in _equations(list(numbers)):
        names = [*added, *taken, total]
        terms = np.array([numbers[name] for name in names])  # [terms, N]
        signs = [1] * len(added) + [-1] * (len(taken) + 1)
        is_checked = (~np.isnan(terms)).sum(0) >= MIN_PRESENT
        terms = np.nan_to_num(terms)
        holds = is_checked & (np.abs(signs @ terms) < 1e-6)
        share = holds.sum() / max(is_checked.sum(), 1)
        if share >= MIN_SUMS and (holds & terms.all(0)).sum() >= MIN_SHOWN:
            text = " + ".join(added) + "".join(f" - {name}" for name in taken) + f" = {total}"
            found.setdefault(frozenset(names), (share, text))
    kept = []
    for operands, (share, text) in found.items():
        longer = [other_share for others, (other_share, _) in found.items() if others > operands]
        shorter = [other_share for others, (other_share, _) in found.items() if others < operands]
        if all(share >= other for other in longer) and all(share > other for other in shorter):
            kept.append(text)
    return kept


def _equations(names: Sequence[str]) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], str]]:
    """Yield the names that are added, those that are taken off, and the total, which is more often a later column."""
    for total in reversed(names):
        others = [name for name in names if name != total]
        yield from ((added, (), total) for added in combinations(others, 2))
        if len(names) <= MAX_AMOUNTS:
            yield from ((added, (), total) for count in (3, 4) for added in combinations(others, count))
            for added in combinations(others, 2):
                yield from ((added, (taken,), total) for taken in others if taken not in added)


def _orders(fields: Sequence[FieldSpec], documents: Sequence[Document]) -> list[str]:
    days = {field.name: _numbers(field, documents) for field in fields}
    rules = []
    for earlier, later in permutations(days, 2):
        gaps = days[later] - days[earlier]
        gaps = gaps[~np.isnan(gaps)]
        if (gaps > 0).sum() >= MIN_DATES and (gaps >= 0).mean() >= MIN_ORDERED:
            rules.append(f"{later} >= {earlier}")
    return rules


def with_sum(field: FieldSpec, tables: Sequence[TableSpec], documents: Sequence[Document]) -> FieldSpec:
    if "sum_of" in field.model_fields_set or field.several or not kind_of(field).adds_up:
        return field
    matches: dict[str, int] = {}
    for table in tables:
        matches |= _summing_columns(field, table, documents)
    if not matches:
        return field
    return field.model_copy(update={"sum_of": max(matches, key=matches.__getitem__)})


def _summing_columns(field: FieldSpec, table: TableSpec, documents: Sequence[Document]) -> dict[str, int]:
    """Return the columns that nearly always add up to the field, each with the number of documents where it does."""
    totals = []
    for document in documents:
        total = _decimal(document.fields.get(field.name))
        rows = document.tables.get(table.name)
        if total is not None and rows:
            totals.append((total, rows))
    # A field that is always zero would equal the sum of any empty column.
    if not any(total for total, _ in totals):
        return {}
    # Of columns that tie, the last is the line's total, and an earlier one its price.
    matches = {
        short_name(table.name, column.name): sum(total == _column_sum(rows, column.name) for total, rows in totals)
        for column in reversed(table.columns)
        if kind_of(column).adds_up
    }
    return {name: count for name, count in matches.items() if count >= MIN_SUMS * len(totals)}


def _column_sum(rows: Sequence[Row], column: str) -> Decimal:
    return sum((_decimal(row.get(column)) or Decimal(0) for row in rows), Decimal(0))


def _decimal(label: FieldValue | None) -> Decimal | None:
    return Decimal(label.value) if label and label.value and PLAIN_DECIMAL.fullmatch(label.value) else None

"""A stored document as the routes give it. None of this is stored: it is made from the result and the correction."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel

from wukong_reader.page import ITEMS, FieldValue
from wukong_reader.results import Result, review_json
from wukong_reader.serve.notes import Note, notes_of
from wukong_reader.store.records import Correction, ModelRecord, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import StoredDocument

_Candidates = dict[str, list[dict[str, Any]]]


class Reading(BaseModel):
    """What the model made of a document. `result` is what `wukong read` prints, with an empty `nearest`.

    `candidates` and `row_candidates` are its next likeliest values. `complete_tables` are those of which it accepts
    that no row is missing. `item_candidates` and `rows_accepted` say the same of the table `items` alone.
    `notes` place its reasons at their values.
    """

    result: dict[str, Any]
    candidates: _Candidates
    row_candidates: dict[str, list[_Candidates]]
    complete_tables: list[str]
    item_candidates: list[_Candidates]
    rows_accepted: bool
    notes: list[Note]


class Value(BaseModel):
    """Several values are joined as in a table's cell. `lookup` has the further cells of each name's row, if any."""

    value: str | None
    text: str | None
    lookup: list[dict[str, str]] = []
    to_check: bool


class Values(BaseModel):
    """The model's values with the correction applied. The `tables_to_check` may lack a row.

    `items` and `rows_to_check` say the same of the table `items` alone.
    """

    fields: dict[str, Value]
    tables: dict[str, list[dict[str, Value]]]
    tables_to_check: list[str]
    items: list[dict[str, Value]] | None
    rows_to_check: bool
    label: Value | None
    answers: dict[str, Value]


class Stored(Summary):
    """A document that has not been read has no `model`, `reading` or `values`. `reasons` are those that hold now."""

    model: ModelRecord | None = None
    reading: Reading | None = None
    correction: Correction | None = None
    values: Values | None = None
    reasons: list[dict[str, Any]] = []


def document_view(stored: StoredDocument) -> Stored:
    view = Stored(**dict(stored.summary))
    if review := stored.review:
        view.model = review.model
        view.reading = _reading(review.result, review.model)
        view.correction = review.correction if stored.is_corrected else None
        view.values = _values(review)
        view.reasons = [asdict(reason) for reason in review.reasons]
    return view


def _reading(result: Result, model: ModelRecord) -> Reading:
    unprinted = review_json(result)
    complete_tables = [table for table, more in result.more_rows.items() if more.accepted]
    return Reading(
        result=result.without_neighbours().to_json(),
        candidates=unprinted["candidates"],
        row_candidates=unprinted["row_candidates"],
        complete_tables=complete_tables,
        item_candidates=unprinted["row_candidates"].get(ITEMS, []),
        rows_accepted=ITEMS in complete_tables or ITEMS not in result.tables,
        notes=notes_of(result, model.as_schema()),
    )


def _values(review: Review) -> Values:
    tables = {table: [_row(row) for row in rows] for table, rows in review.current.tables.items()}
    tables_to_check = [table for table, more in review.current.more_rows.items() if not more.accepted]
    return Values(
        fields=_row(review.current.fields),
        tables=tables,
        tables_to_check=tables_to_check,
        items=tables.get(ITEMS),
        rows_to_check=ITEMS in tables_to_check,
        label=_value(review.label) if review.label else None,
        answers=_row(review.answers),
    )


def _row(values: Mapping[str, FieldValue]) -> dict[str, Value]:
    return {name: _value(value) for name, value in values.items()}


def _value(found: FieldValue) -> Value:
    lookup = [dict(part.lookup) for part in found.parts or [found] if part.lookup]
    return Value(value=found.value, text=found.text, lookup=lookup, to_check=not found.accepted)

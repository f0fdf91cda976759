"""What each finished audit says of the model that read its document."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from wukong_reader.page import FieldValue
from wukong_reader.settings import FieldSpec, TableSpec
from wukong_reader.store.database import encodable
from wukong_reader.store.review import Review

LIKELY = 0.5  # The test of precision counts a document's values that have more confidence than this.

_Outcome = tuple[FieldValue, bool]  # It is a value of the model's, and whether the person left it as it was.


class Tally(NamedTuple):
    """In each of some `documents`, a part had `likely` values, of which the model `accepted` some and had some `right`.

    Only the part `cells` has a `table`.
    """

    part: Literal["values", "cells", "classes"]
    table: str
    likely: int
    accepted: int
    right: int
    documents: int = 1


def put(db: sqlite3.Connection, id: int, model: int, review: Review) -> None:
    db.execute("DELETE FROM tallies WHERE document = ?", [id])
    for tally in _tallies(review):
        row = [id, model, tally.part, encodable(tally.table), tally.likely, tally.accepted, tally.right]
        db.execute("INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def of_model(db: sqlite3.Connection, model: int) -> list[Tally]:
    columns = 'part, "table", likely, accepted, "right"'
    query = f"SELECT {columns}, count(*) FROM tallies WHERE model = ? GROUP BY {columns}"
    return [Tally(*row) for row in db.execute(query, [model])]


def _tallies(review: Review) -> list[Tally]:
    if not (review.audit and review.correction.done):
        return []
    result = review.result
    tallies = [_tally("values", "", _outcomes(review.model.fields, result.fields, review.current.fields))]
    tallies += [_tally("cells", table.name, _table_outcomes(review, table)) for table in review.model.tables]
    if review.label and result.label and result.verdict == "accept":
        tallies.append(Tally("classes", "", 1, 1, int(review.label.value == result.label.name)))
    return [tally for tally in tallies if tally.accepted]


def _tally(part: Literal["values", "cells"], table: str, outcomes: Sequence[_Outcome]) -> Tally:
    likely = sum((found.confidence or 0) > LIKELY for found, _ in outcomes)
    accepted = [is_right for found, is_right in outcomes if found.accepted]
    return Tally(part, table, likely, len(accepted), sum(accepted))


def _table_outcomes(review: Review, table: TableSpec) -> list[_Outcome]:
    """That no row is missing is one more value."""
    current = dict(review.merged_rows(table))
    outcomes = [(review.result.more_rows.get(table.name, FieldValue()), None not in current)]
    for index, row in enumerate(review.result.tables.get(table.name, ())):
        outcomes += _outcomes(table.columns, row, current.get(index, {}))
    return outcomes


def _outcomes(
    specs: Sequence[FieldSpec], found: Mapping[str, FieldValue], current: Mapping[str, FieldValue]
) -> list[_Outcome]:
    """Any change counts as wrong, even that of a hyphen, since the person has found it worth making."""
    names = [spec.name for spec in specs if spec.name in found]
    return [(found[name], current.get(name, FieldValue()).value == found[name].value) for name in names]

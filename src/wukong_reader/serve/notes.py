"""Placing a result's reasons at the values that they are about. A reason itself names only a field or a table."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel

from wukong_reader.errors import SettingsError
from wukong_reader.extraction.doubts import ambiguous_value
from wukong_reader.extraction.e_invoices.comparing import DIFFERS
from wukong_reader.results import Reason, Result
from wukong_reader.schema.rules import rules_of
from wukong_reader.settings import Schema

# These say only that a value is in doubt, or that a model reads no tables.
_UNSPECIFIC = ("uncertain_field", "items_need_training")


class Note(BaseModel):
    """A reason at a field, or at a column of a `table`. `row` counts the model's rows from 0, and null means all.

    With no `name`, it is about the whole table.
    """

    code: str
    message: str
    name: str | None
    table: str | None = None
    row: int | None = None


def notes_of(result: Result, schema: Schema) -> list[Note]:
    notes = []
    for reason in dict.fromkeys(result.reasons):
        if reason.field is None or reason.code in _UNSPECIFIC:
            continue
        if reason.field in result.tables:
            at_cells = [*_ambiguous_cells(reason, result), *_differing_cell(reason), *_cells_of_rule(reason, schema)]
            notes += at_cells or [_note(reason, None, reason.field)]
        else:
            notes += [_note(reason, reason.field), *_summed_cells(reason, schema)]
    return list({tuple(dict(note).values()): note for note in notes}.values())


def _note(reason: Reason, name: str | None, table: str | None = None, row: int | None = None) -> Note:
    return Note(code=reason.code, message=reason.message, name=name, table=table, row=row)


def _ambiguous_cells(reason: Reason, result: Result) -> Iterator[Note]:
    """Such a cell has its other reading as its first candidate, and the message ends by giving the two."""
    table = reason.field or ""
    rows = zip(result.tables[table], result.row_candidates.get(table, ()), strict=False)
    for index, (row, candidates) in enumerate(rows):
        for name, others in candidates.items():
            if not others or name not in row:
                continue
            own = ambiguous_value(table, "", row[name], others[0])
            if own.code == reason.code and reason.message.endswith(own.message):
                yield Note(code=own.code, message=name + own.message, name=name, table=table, row=index)


def _differing_cell(reason: Reason) -> Iterator[Note]:
    place = re.match(rf"(.+?) in row (\d+) of {re.escape(reason.field or '')} ", reason.message)
    if reason.code == DIFFERS and place:
        yield _note(reason, place[1], reason.field, int(place[2]) - 1)


def _cells_of_rule(reason: Reason, schema: Schema) -> Iterator[Note]:
    with suppress(SettingsError):  # A later release may not understand an earlier model's rule.
        for rule in rules_of(schema):
            if failed := re.match(rf"the rule {re.escape(rule.text)} fails(?: in row (\d+))?:", reason.message):
                for operand in rule.operands:
                    if operand.table == reason.field:
                        row = None if operand.summed or not failed[1] else int(failed[1]) - 1
                        yield _note(reason, operand.name, operand.table, row)


def _summed_cells(reason: Reason, schema: Schema) -> Iterator[Note]:
    for spec in schema.fields:
        if reason.code == "sum_mismatch" and spec.name == reason.field and (summed := schema.summed(spec)):
            table, column = summed
            yield _note(reason, column, table)

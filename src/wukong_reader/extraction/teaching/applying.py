"""Laying the lessons of checked documents over a model's result.

No threshold has been tested on a value that a lesson gives, so such a value is never accepted. The model's own value
keeps its confidence and its acceptance wherever the lessons agree with it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wukong_reader.extraction.checks import CHECKS, checked
from wukong_reader.extraction.scored import Lookups
from wukong_reader.extraction.teaching.fields import Taught, taught_value
from wukong_reader.extraction.teaching.lesson import Lesson
from wukong_reader.extraction.teaching.rows import taught_rows
from wukong_reader.extraction.teaching.sheet import Sheet
from wukong_reader.page import FieldValue, Row
from wukong_reader.results import MAX_CANDIDATES, TAUGHT, Reason, Result
from wukong_reader.schema.rules import rules_of
from wukong_reader.settings import Schema, TableSpec

ROW_CONFIDENCE = 0.8


def taught_result(result: Result, lessons: Sequence[Lesson], schema: Schema, lookups: Lookups) -> Result:
    """The `lessons` are of the result's layout, and the likest is first."""
    sheet = Sheet(result.pages, schema.locale)
    offers = {field.name: taught_value(field, result.fields[field.name], sheet, lessons) for field in schema.fields}
    changed = result
    for name, taught in _within_rules(result, {name: one for name, one in offers.items() if one}, schema).items():
        changed = _with_value(changed, name, taught, lookups)
    for table in schema.tables:
        for lesson in (lesson for lesson in lessons if table.name in lesson.mended):
            if rows := taught_rows(table, sheet, lesson):
                changed = _with_rows(changed, table, rows, lesson)
                break
    return result if changed is result else _checked_again(changed, schema)


def _within_rules(result: Result, offers: Mapping[str, Taught], schema: Schema) -> dict[str, Taught]:
    """Leave out the values that would break a rule which the model's own values keep."""
    taught = {**result.fields, **{name: offer.value for name, offer in offers.items()}}
    refused: set[str] = set()
    for rule in rules_of(schema):
        if rule.row_table is None:
            before = rule.holds(rule.numbers(result.fields, result.tables, None))
            after = rule.holds(rule.numbers(taught, result.tables, None))
            refused.update(operand.name for operand in rule.operands if before and after is False)
    return {name: offer for name, offer in offers.items() if name not in refused}


def _with_value(result: Result, name: str, taught: Taught, lookups: Lookups) -> Result:
    value = replace(taught.value, confidence=float(taught.likeness))
    names = lookups.get(name)
    if names and value.value and not value.parts and (row := names.match(value.value)) is not None:
        value = replace(value, value=names.names[row], lookup=names.cells_of(row))
    others = [replace(result.fields[name], accepted=False), *result.candidates.get(name, ())]
    others = [other for other in others if other.value not in (None, value.value)]
    return replace(
        result,
        fields={**result.fields, name: value},
        candidates={**result.candidates, name: others[:MAX_CANDIDATES]},
        reasons=_with_reason(result, name, value.page, taught.lesson),
    )


def _with_rows(result: Result, table: TableSpec, rows: Sequence[Row], lesson: Lesson) -> Result:
    if list(map(_values, rows)) == list(map(_values, result.tables.get(table.name, ()))):
        return result
    rows = [{name: replace(cell, confidence=ROW_CONFIDENCE) for name, cell in row.items()} for row in rows]
    return replace(
        result,
        tables={**result.tables, table.name: rows},
        more_rows={**result.more_rows, table.name: FieldValue(confidence=ROW_CONFIDENCE)},
        row_candidates={**result.row_candidates, table.name: [{} for _ in rows]},
        reasons=_with_reason(result, table.name, max(cell.page or 1 for cell in rows[0].values()), lesson),
    )


def _values(row: Row) -> dict[str, str | None]:
    return {name: cell.value for name, cell in row.items()}


def _with_reason(result: Result, name: str, page: int | None, lesson: Lesson) -> list[Reason]:
    reason = Reason(TAUGHT, page or 1, f"check {name}, which is read as it was checked in {lesson.name}", name)
    return [*(other for other in result.reasons if other.field != name), reason]


def _checked_again(result: Result, schema: Schema) -> Result:
    """A new value may break a rule, or mend one. No value is accepted that was not before."""
    had_failed = {reason.field: reason.page for reason in result.reasons if reason.code in CHECKS}
    result = checked(replace(result, reasons=[one for one in result.reasons if one.code not in CHECKS]), schema)
    doubted = {reason.field for reason in result.reasons}
    still_open = [
        Reason("uncertain_field", page, f"check {name}", name)
        for name, page in had_failed.items()
        if name not in doubted
    ]
    return replace(result, verdict="review", reasons=[*result.reasons, *still_open])

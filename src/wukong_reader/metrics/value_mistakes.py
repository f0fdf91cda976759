"""The wrong, missed and spurious values of one document, with the gold values at their places on the page."""

from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.value_match import Comparison, compare_cells, compare_fields, has_value
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Result
from wukong_reader.schema.placing import Place, place_labels
from wukong_reader.settings import Schema


def value_mistakes(gold: Document, predicted: Document, schema: Schema) -> list[Mistake]:
    """Return a mistake for each value and cell that `field_scores` counts as wrong. The gold labels must be typed.

    The predicted side of a missed value is the prediction of "no value", or for a missed row, `more_rows`.
    """
    fields = [one for one in compare_fields(gold, predicted, schema) if not one.right]
    cells = [
        (table.name, cell)
        for table in schema.tables
        for cell in compare_cells(gold, predicted, table)
        if not cell.right
    ]
    if not fields and not cells:
        return []
    placement = place_labels(gold, schema)
    mistakes = [_mistake(one, one.name, one.found, placement.fields.get(one.name, ())) for one in fields]
    more_rows = predicted.more_rows if isinstance(predicted, Result) else {}
    for table, cell in cells:
        place = None if cell.gold_row is None else placement.tables[table][cell.gold_row].get(cell.name)
        row = f"gold row {(cell.gold_row or 0) + 1}" if cell.row is None else f"row {cell.row + 1}"
        found = more_rows.get(table) if cell.row is None else cell.found
        mistakes.append(_mistake(cell, f"{table}.{cell.name}, {row}", found, [place] if place else ()))
    return mistakes


def _mistake(compared: Comparison, about: str, found: FieldValue | None, places: Sequence[Place]) -> Mistake:
    label, predicted = compared.label, (found,) if found else ()
    if not has_value(label):
        return Mistake("spurious value", predicted=predicted, about=about)
    if places:
        # A place on the prediction's page lets one drawing show both.
        place = min(places, key=lambda place: place.page != (found.page if found else None))
        label = replace(label, page=place.page, box=place.box)
    kind = "wrong value" if has_value(compared.found) else "missed value"
    return Mistake(kind, (label,), predicted, about, (label.text or label.value or "",))

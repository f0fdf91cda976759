"""Checking a person's correction, and counting what it says of the model."""

from collections.abc import Mapping, Sequence

from wukong_reader.errors import SettingsError
from wukong_reader.metrics.value_match import is_right
from wukong_reader.page import ITEMS, SEVERAL_MARK, FieldValue
from wukong_reader.results import Candidates
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.several import parts_of
from wukong_reader.settings import FieldSpec
from wukong_reader.store.records import Audit, Cell, Cells, Correction, Row
from wukong_reader.store.review import Review

Values = Mapping[str, FieldValue]


class CorrectionParser:
    """Fits corrections to one document. What does not fit raises a `SettingsError`."""

    def __init__(self, review: Review, page_count: int) -> None:
        self._model = review.model
        self._result = review.result
        self._page_count = page_count

    def parse(self, given: Correction) -> Correction:
        """Return the correction with a whole `Cell` for each value."""
        classes = self._model.classes
        if given.label is not None and given.label not in classes:
            raise SettingsError(f"label: {given.label!r} is not one of the classes: {', '.join(classes) or 'none'}")
        if given.items is not None and ITEMS in given.tables:
            raise SettingsError("items: is given in `tables` too")
        tables = {name: self._rows(name, rows) for name, rows in given.rows_by_table.items()}
        items = tables.pop(ITEMS, None)
        fields = self._cells(given.fields, self._model.fields, self._result.fields, self._result.candidates)
        return Correction(fields=fields, items=items, tables=tables, label=given.label, done=given.done)

    def _rows(self, table: str, given: Sequence[Row]) -> list[Row]:
        columns = {spec.name: spec.columns for spec in self._model.tables}
        if table not in columns:
            raise SettingsError(f"{table!r} is not one of the model's tables: {', '.join(columns) or 'it has none'}")
        found = dict(enumerate(self._result.tables.get(table, ())))
        candidates = dict(enumerate(self._result.row_candidates.get(table, ())))
        kept = [row.row for row in given if row.row is not None]
        if len(set(kept)) < len(kept) or any(index not in found for index in kept):
            raise SettingsError(f"{table}: each `row` must be another one of the model's {len(found)}, counted from 0")
        rows = []
        for row in given:
            index = -1 if row.row is None else row.row
            cells = self._cells(row.cells, columns[table], found.get(index, {}), candidates.get(index, {}))
            rows.append(Row(row=row.row, cells=cells))
        return rows

    def _cells(self, given: Cells, specs: Sequence[FieldSpec], found: Values, candidates: Candidates) -> Cells:
        known = {spec.name: spec for spec in specs}
        cells: Cells = {}
        for name, cell in given.items():
            if name not in known:
                raise SettingsError(f"{name!r} is not one of the model's names: {', '.join(known) or 'it has none'}")
            offered = [found.get(name, FieldValue()), *candidates.get(name, ())]
            cells[name] = self._cell(cell if isinstance(cell, Cell) else Cell(text=cell), known[name], offered)
        return cells

    def _cell(self, given: Cell, spec: FieldSpec, offered: Sequence[FieldValue]) -> Cell:
        value = _tidied(given.value)
        text = _tidied(given.text)
        if value is None and text is None:
            return Cell()
        if given.page is not None and given.page > self._page_count:
            raise SettingsError(f"{spec.name}: there is no page {given.page}")
        kind = kind_of(spec)
        if spec.several:
            return self._several(given, spec, offered)
        value = value or kind.parse(text or "", self._model.locale)
        # The model offers a garbled figure as its text, and a person may confirm that.
        if value is None or not (kind.is_valid(value) or any(offer.value == value for offer in offered)):
            raise SettingsError(f"{spec.name}: {value or text!r} is not {kind.description}")
        return Cell(value=value, text=text or value, page=given.page, box=given.box)

    def _several(self, given: Cell, spec: FieldSpec, offered: Sequence[FieldValue]) -> Cell:
        """The values come in one text, with semicolons between them."""
        single = spec.model_copy(update={"several": False})
        offered = [part for offer in offered for part in offer.parts or ()]
        parts = parts_of(FieldValue(_tidied(given.value), _tidied(given.text)))
        values = [self._cell(Cell(value=part.value, text=part.text), single, offered).value or "" for part in parts]
        joined = SEVERAL_MARK.join(values) or None
        return Cell(value=joined, text=_tidied(given.text) or joined, page=given.page, box=given.box)


def _tidied(text: str | None) -> str | None:
    return " ".join((text or "").split()) or None


def tally(review: Review) -> dict[str, Audit]:
    """Count the values that the model had accepted in a finished audit, and those that the person left as they were."""
    if not (review.audit and review.correction.done):
        return {}
    result = review.result
    parts = {"values": _outcomes(review.model.fields, result.fields, review.current.fields), "cells": []}
    for table in review.model.tables:
        sources = [row.row for row in review.rows(table.name)]
        current = dict(zip(sources, review.current.tables[table.name], strict=True))
        for index, row in enumerate(result.tables.get(table.name, ())):
            parts["cells"] += _outcomes(table.columns, row, current.get(index, {}))
        if result.more_rows.get(table.name, FieldValue()).accepted:
            parts["cells"].append(None not in sources)
    if review.label and result.label and result.verdict == "accept":
        parts["classes"] = [review.label.value == result.label.name]
    return {part: Audit(documents=1, accepted=len(right), right=sum(right)) for part, right in parts.items() if right}


def _outcomes(specs: Sequence[FieldSpec], found: Values, current: Values) -> list[bool]:
    """Return whether each accepted value was right."""
    return [
        is_right(current.get(spec.name, FieldValue()), found[spec.name], kind_of(spec), verbatim=False)
        for spec in specs
        if found.get(spec.name, FieldValue()).accepted
    ]

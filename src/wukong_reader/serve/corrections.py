"""Checking a person's correction, applying it to the model's values, and counting what it says of the model."""

from collections.abc import Mapping, Sequence
from typing import Any

from wukong_reader.errors import SettingsError
from wukong_reader.metrics.value_match import is_right
from wukong_reader.page import FieldValue
from wukong_reader.results import ITEMS
from wukong_reader.schema.kinds import kind_named
from wukong_reader.settings import FieldSpec
from wukong_reader.store.records import Audit, Cell, Correction, ModelRecord, Reading, Row, Value, Values

Found = Mapping[str, Any]  # It is a value as `wukong read` prints it.


def parsed(correction: Correction, model: ModelRecord, reading: Reading, pages: int) -> Correction:
    """Return the correction with a whole `Cell` for each value. What does not fit raises a `SettingsError`."""

    def cells(
        given: Mapping[str, Cell | str | None], specs: Sequence[FieldSpec], offered: Mapping[str, list[Found]]
    ) -> Any:
        known = {spec.name: spec for spec in specs}
        if unknown := given.keys() - known.keys():
            raise SettingsError(
                f"{min(unknown)!r} is not one of the model's names: {', '.join(known) or 'it has none'}"
            )
        return {name: _cell(it, known[name], model.locale, pages, offered.get(name, [])) for name, it in given.items()}

    rows = _rows(model, reading)
    if correction.label is not None and correction.label not in model.classes:
        raise SettingsError(
            f"label: {correction.label!r} is not one of the classes: {', '.join(model.classes) or 'none'}"
        )
    if correction.items is not None and not model.columns:
        raise SettingsError("items: the model has no line items")
    kept = [row.row for row in correction.items or () if row.row is not None]
    if len(set(kept)) < len(kept) or any(row >= len(rows) for row in kept):
        raise SettingsError(f"items: each `row` must be another one of the model's {len(rows)}, counted from 0")
    offers = [_offers(row, others) for row, others in zip(rows, reading.item_candidates, strict=True)]
    items = correction.items and [
        Row(row=it.row, cells=cells(it.cells, model.columns, {} if it.row is None else offers[it.row]))
        for it in correction.items
    ]
    fields = cells(correction.fields, model.fields, _offers(reading.result["fields"], reading.candidates))
    return correction.model_copy(update={"fields": fields, "items": items})


def _offers(found: Mapping[str, Found], others: Mapping[str, Sequence[Found]]) -> dict[str, list[Found]]:
    return {name: [it, *others.get(name, ())] for name, it in found.items()}


def _cell(given: Cell | str | None, spec: FieldSpec, locale: str, pages: int, offered: Sequence[Found]) -> Cell:
    cell = given if isinstance(given, Cell) else Cell(text=given)
    value, text = (" ".join((it or "").split()) or None for it in (cell.value, cell.text))
    if value is None and text is None:
        return Cell()
    if cell.page is not None and cell.page > pages:
        raise SettingsError(f"{spec.name}: there is no page {cell.page}")
    kind = kind_named(spec.type)
    value = value or kind.parse(text or "", locale)
    # The model offers a garbled figure as its text, and a person may confirm that.
    if value is None or not (kind.is_valid(value) or any(it["value"] == value for it in offered)):
        raise SettingsError(f"{spec.name}: {value or text!r} is not {kind.description}")
    return Cell(value=value, text=text or value, page=cell.page, box=cell.box)


def _rows(model: ModelRecord, reading: Reading) -> list[dict[str, Found]]:
    return reading.result["fields"][ITEMS] if model.columns else []


def applied(correction: Correction, model: ModelRecord, reading: Reading, audit: bool) -> Values:
    """Return the values as they stand under a `parsed` correction. In an audit, no value is taken on trust."""

    def value(checked: Any, found: Found | None) -> Value:
        if checked is not None or found is None:
            return Value(value=checked and checked.value, text=checked and checked.text, to_check=False)
        return Value(value=found["value"], text=found["text"], to_check=doubted(found["accepted"]))

    def doubted(accepted: bool) -> bool:
        return not correction.done and (audit or not accepted)

    result, rows = reading.result, _rows(model, reading)
    kept = [Row(row=index) for index in range(len(rows))] if correction.items is None else correction.items
    items = [
        {
            it.name: value(row.cells.get(it.name), None if row.row is None else rows[row.row].get(it.name))
            for it in model.columns
        }
        for row in kept
    ]
    name = correction.label or (result["label"] or {}).get("name")
    label = Value(value=name, text=name, to_check=not correction.label and doubted(result["verdict"] == "accept"))
    return Values(
        fields={it.name: value(correction.fields.get(it.name), result["fields"][it.name]) for it in model.fields},
        items=items if model.columns else None,
        rows_to_check=bool(model.columns) and doubted(reading.rows_accepted),
        label=label if model.classes else None,
    )


def tally(correction: Correction, values: Values, model: ModelRecord, reading: Reading) -> dict[str, Audit]:
    """Count the values that the model had accepted, and those of them that the person left as they were."""

    def outcomes(specs: Sequence[FieldSpec], found: Mapping[str, Found], now: Mapping[str, Value]) -> list[bool]:
        accepted = [(spec, found[spec.name]) for spec in specs if found.get(spec.name, {}).get("accepted")]
        return [
            is_right(
                _field(now[spec.name].model_dump() if now else {}), _field(it), kind_named(spec.type), verbatim=False
            )
            for spec, it in accepted
        ]

    result, rows = reading.result, _rows(model, reading)
    sources = range(len(rows)) if correction.items is None else [row.row for row in correction.items]
    now = dict(zip(sources, values.items or (), strict=True))
    parts = {
        "values": outcomes(model.fields, result["fields"], values.fields),
        "cells": [it for index, row in enumerate(rows) for it in outcomes(model.columns, row, now.get(index, {}))],
    }
    if model.columns and reading.rows_accepted:
        parts["cells"].append(None not in now)
    if values.label and result["verdict"] == "accept":
        parts["classes"] = [values.label.value == result["label"]["name"]]
    return {part: Audit(documents=1, accepted=len(it), right=sum(it)) for part, it in parts.items() if it}


def _field(found: Found) -> FieldValue:
    return FieldValue(found.get("value"), found.get("text"))

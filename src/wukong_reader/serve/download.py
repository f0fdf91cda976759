"""A store's documents as the table of `read --table`, with the corrections in it."""

import shutil
from collections.abc import Iterable, Mapping, Sequence

from wukong_reader.errors import SettingsError
from wukong_reader.page import ITEMS, FieldValue
from wukong_reader.report.table import Table
from wukong_reader.results import Reason, Result
from wukong_reader.settings import FieldSpec, Schema, TableSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord, State, Stored, Value
from wukong_reader.system.atomic import temporary_path

CLASS = "class"


def table(store: Store, model: ModelRecord, state: State | None, suffix: str, items: bool) -> bytes:
    """A workbook has both sheets. A CSV file has the fields, or else the `items`."""
    models = [model, *store.models()]  # Earlier models may have had other fields.
    classes = [FieldSpec(name=CLASS)] if any(it.classes for it in models) else []
    columns = _joined(it.columns for it in models)
    tables = (TableSpec(name=ITEMS, columns=columns),) if columns else ()
    schema = Schema(fields=_joined([classes, *(it.fields for it in models)]), tables=tables)
    if items and not schema.columns:
        raise SettingsError("sheet: the model has no line items")
    # The next start removes a folder with such a name, if a kill leaves it.
    scratch = temporary_path(store.folder)
    scratch.mkdir(mode=0o700)
    try:
        with Table(scratch / f"values.{suffix}", schema, quiet=True) as written:
            for stored in store.each(state):
                written.add(_result(stored))
        return written.paths[-1 if items else 0].read_bytes()
    finally:
        shutil.rmtree(scratch)


def _joined(lists: Iterable[Sequence[FieldSpec]]) -> tuple[FieldSpec, ...]:
    specs: dict[str, FieldSpec] = {}
    for spec in (spec for listed in lists for spec in listed):
        specs.setdefault(spec.name, spec)
    return tuple(specs.values())


def _result(stored: Stored) -> Result:
    if stored.reading is None or stored.values is None:
        return Result(file=stored.name, pages=(), error=stored.error or "has not been read yet")
    values = stored.values
    reasons = [Reason(**it) for it in stored.reading.result["reasons"]]
    reasons = [it for it in reasons if it.field not in values.fields or values.fields[it.field].to_check]
    if stored.state == "done":
        reasons = [Reason("checked", 1, "checked by a person")]
    elif stored.audit and not reasons:
        reasons = [Reason("audit", 1, "drawn at random for an audit")]
    return Result(
        file=stored.name,
        pages=(),
        verdict="review" if stored.state == "review" else "accept",
        reasons=reasons,
        fields=_cells(values.fields | ({CLASS: values.label} if values.label else {})),
        tables={ITEMS: [_cells(row) for row in values.items or ()]},
        more_rows={ITEMS: FieldValue(accepted=not values.rows_to_check)},
    )


def _cells(values: Mapping[str, Value]) -> dict[str, FieldValue]:
    return {name: FieldValue(it.value, it.text, accepted=not it.to_check) for name, it in values.items()}

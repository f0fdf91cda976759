"""A store's documents as the table of `read --table`, with the corrections in it."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict, replace

from wukong_reader.errors import SettingsError
from wukong_reader.report.table import Table
from wukong_reader.results import Reason, Result
from wukong_reader.schema.table_names import VALUES
from wukong_reader.settings import FieldSettings, FieldSpec, TableSpec
from wukong_reader.store.documents import Store, StoredDocument
from wukong_reader.store.records import ModelRecord, State
from wukong_reader.system.atomic import temporary_path

CLASS = "class"


def table(store: Store, model: ModelRecord, state: State | None, suffix: str, name: str | None) -> bytes:
    """A workbook has every sheet. A CSV file has the fields, or else the rows of the table with this `name`."""
    schema = _joined_schema([model, *store.models()])  # Earlier models may have had other fields.
    sheets = [None, *schema.table_names]
    if name not in sheets:
        raise SettingsError(f"{name!r} is not one of the tables: {', '.join(schema.table_names) or 'there are none'}")
    # The next start removes a folder with such a name, if a kill leaves it.
    scratch = temporary_path(store.folder)
    scratch.mkdir(mode=0o700)
    try:
        with Table(scratch / f"{VALUES}.{suffix}", schema, quiet=True) as written:
            for stored in store.each(state):
                # Outside the audit, people see only what the model doubted.
                is_audited = stored.summary.audit and stored.summary.state == "done"
                written.add(_result(stored), checked=is_audited)
        return written.paths[sheets.index(name)].read_bytes()
    finally:
        shutil.rmtree(scratch)


def _joined_schema(models: list[ModelRecord]) -> FieldSettings:
    """The first model is the one that is served, and its style is that of the CSV files."""
    fields = [FieldSpec(name=CLASS)] if any(model.classes for model in models) else []
    columns: dict[str, list[FieldSpec]] = {}
    for model in models:
        fields += model.fields
        for spec in model.tables:
            columns.setdefault(spec.name, []).extend(spec.columns)
    tables = tuple(TableSpec(name=name, columns=_first_of_each_name(specs)) for name, specs in columns.items())
    return FieldSettings(fields=_first_of_each_name(fields), tables=tables, **asdict(models[0].csv_style))


def _first_of_each_name(specs: Iterable[FieldSpec]) -> tuple[FieldSpec, ...]:
    by_name: dict[str, FieldSpec] = {}
    for spec in specs:
        by_name.setdefault(spec.name, spec)
    return tuple(by_name.values())


def _result(stored: StoredDocument) -> Result:
    summary = stored.summary
    if stored.review is None:
        return Result(file=summary.name, pages=(), error=summary.error or "has not been read yet")
    current = stored.review.current
    label = stored.review.label
    settled = {name for name, value in current.fields.items() if value.accepted}
    reasons = [reason for reason in current.reasons if reason.field not in settled]
    if summary.state == "done":
        reasons = [Reason("checked", 1, "checked by a person")]
    elif summary.audit and not reasons:
        reasons = [Reason("audit", 1, "drawn at random for an audit")]
    return replace(
        current,
        file=summary.name,
        verdict="review" if summary.state == "review" else "accept",
        reasons=reasons,
        fields={**current.fields, CLASS: label} if label else current.fields,
    )

"""A store's documents as the table of `read --table`, with the corrections in it."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime

from wukong_reader.errors import SettingsError
from wukong_reader.page import FieldValue, Row
from wukong_reader.report.table import Table
from wukong_reader.results import Result
from wukong_reader.schema.kinds import TEXT
from wukong_reader.schema.table_names import VALUES
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.settings import FieldSettings, FieldSpec, Schema, TableSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord, State
from wukong_reader.store.rows import StoredDocument
from wukong_reader.system.atomic import temporary_path

CLASS = "class"
_NOT_ASKED = FieldValue(accepted=True)  # Nobody can check a column that the document's own model lacks.


def table(
    store: Store, model: ModelRecord, state: State | None, suffix: str, name: str | None, since: datetime | None = None
) -> bytes:
    """A workbook has every sheet. A CSV file has the fields, or else the rows of the table with this `name`."""
    models = [model, *store.models.in_use().values()]
    schema = _joined_schema(models)
    sheets = [None, *schema.table_names]
    if name not in sheets:
        raise SettingsError(f"{name!r} is not one of the tables: {', '.join(schema.table_names) or 'there are none'}")
    # The next start removes a folder with such a name, if a kill leaves it.
    scratch = temporary_path(store.folder)
    scratch.mkdir(mode=0o700)
    try:
        path = scratch / f"{VALUES}.{suffix}"
        with Table(path, schema, quiet=True, lookups=readable_lookups(models), with_ids=True) as written:
            for stored in store.each(state, since):
                _add(written, stored, schema)
        return written.paths[sheets.index(name)].read_bytes()
    finally:
        shutil.rmtree(scratch)


def _add(written: Table, stored: StoredDocument, schema: Schema) -> None:
    summary = stored.summary
    review = stored.review
    if review is None:
        if summary.error is None:
            written.add_queued(summary.name, summary.id)
        else:
            written.add(Result(file=summary.name, pages=(), error=summary.error), id=summary.id)
        return
    outcome = review.outcome
    fields = {**outcome.fields, CLASS: review.label} if review.label else outcome.fields
    tables = {
        spec.name: [_filled(row, spec.columns) for row in outcome.tables.get(spec.name, ())] for spec in schema.tables
    }
    result = replace(outcome, file=summary.name, fields=_filled(fields, schema.fields), tables=tables)
    # Outside the audit, people see only what the model doubted.
    is_audited = summary.audit and summary.state == "done"
    written.add(result, checked=is_audited, id=summary.id, answers=review.answers)


def _filled(values: Row, specs: Iterable[FieldSpec]) -> Row:
    return {spec.name: values.get(spec.name, _NOT_ASKED) for spec in specs}


def _joined_schema(models: list[ModelRecord]) -> FieldSettings:
    """The first model is the one that is served, and its style is that of the CSV files."""
    fields = [FieldSpec(name=CLASS)] if any(model.classes for model in models) else []
    columns: dict[str, list[FieldSpec]] = {}
    for model in models:
        fields += model.fields
        for spec in model.tables:
            columns.setdefault(spec.name, []).extend(spec.columns)
    tables = tuple(TableSpec(name=name, columns=_one_of_each_name(specs)) for name, specs in columns.items())
    return FieldSettings(fields=_one_of_each_name(fields), tables=tables, **asdict(models[0].csv_style))


def _one_of_each_name(specs: Iterable[FieldSpec]) -> tuple[FieldSpec, ...]:
    """A column on whose kind the models differ is text, since only that holds every value unchanged."""
    by_name: dict[str, FieldSpec] = {}
    for spec in specs:
        first = by_name.setdefault(spec.name, spec)
        joined = {"lookup": first.lookup or spec.lookup, "several": first.several or spec.several}
        if len({first.type, spec.type}) > 1:
            joined["type"] = TEXT.name
        by_name[spec.name] = first.model_copy(update=joined)
    return tuple(by_name.values())

"""A store's documents as the table of `read --table`, with the corrections in it."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from wukong_reader.errors import SettingsError
from wukong_reader.page import FieldValue, Page, Row
from wukong_reader.report.table import Rows, Table
from wukong_reader.results import Result
from wukong_reader.schema.kinds import TEXT
from wukong_reader.schema.table_names import VALUES
from wukong_reader.serve.errors import replacement_text
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.settings import FieldSettings, FieldSpec, Schema, TableSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import ModelRecord, Replaced, State, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import StoredDocument
from wukong_reader.system.atomic import temporary_path

CLASS = "class"
_NOT_ASKED = FieldValue(accepted=True)  # Nobody can check a column that the document's own model lacks.


def table(
    store: Store,
    model: ModelRecord,
    state: State | None,
    suffix: str,
    name: str | None,
    since: datetime | None = None,
    splits: bool = False,
) -> bytes:
    """A workbook has every sheet. A CSV file has the fields, or else the rows of the table with this `name`."""
    models = [model, *store.models.in_use().values()]
    schema = joined_schema(models)
    index = sheet_index(schema, name)
    with_pages = splits or store.parts.exist()
    with scratch_file(store, suffix) as path:
        lookups = readable_lookups(models)
        with Table(path, schema, quiet=True, lookups=lookups, with_ids=True, with_pages=with_pages) as written:
            for stored in store.each(state, since):
                add_document(written, stored, schema)
            for replaced in store.parts.replaced_since(since) if since else ():
                written.add(replacement(replaced), id=replaced.id)
        return written.paths[index].read_bytes()


def sheet_index(schema: Schema, table: str | None) -> int:
    """The fields' sheet is the first, and has no `table`."""
    sheets = [None, *schema.table_names]
    if table not in sheets:
        raise SettingsError(f"{table!r} is not one of the tables: {', '.join(schema.table_names) or 'there are none'}")
    return sheets.index(table)


@contextmanager
def scratch_file(store: Store, suffix: str) -> Iterator[Path]:
    # The next start removes a folder with such a name, if a kill leaves it.
    scratch = temporary_path(store.folder)
    scratch.mkdir(mode=0o700)
    try:
        yield scratch / f"{VALUES}.{suffix}"
    finally:
        shutil.rmtree(scratch)


def replacement(replaced: Replaced) -> Result:
    """Return the row that tells a program, which fetches only changes, to drop the values that it has."""
    return Result(file=f"document {replaced.id}", pages=(), error=replacement_text(replaced))


def outcome_of(summary: Summary, review: Review) -> Result:
    """A table needs only the numbers of the pages, so their words are not fetched."""
    pages = [Page(number, 0, 0, "pt", "", ()) for number in summary.page_numbers]
    return replace(review.outcome, file=summary.name, pages=pages)


def add_document(written: Table | Rows, stored: StoredDocument, schema: Schema) -> None:
    summary = stored.summary
    review = stored.review
    if review is None:
        if summary.error is None:
            written.add_queued(summary.name, summary.id)
        else:
            written.add(Result(file=summary.name, pages=(), error=summary.error), id=summary.id)
        return
    outcome = outcome_of(summary, review)
    fields = {**outcome.fields, CLASS: review.label} if review.label else outcome.fields
    tables = {
        spec.name: [_filled(row, spec.columns) for row in outcome.tables.get(spec.name, ())] for spec in schema.tables
    }
    result = replace(outcome, fields=_filled(fields, schema.fields), tables=tables)
    # Outside the audit, people see only what the model doubted.
    is_audited = summary.audit and summary.state == "done"
    written.add(result, checked=is_audited, id=summary.id, answers=review.answers)


def _filled(values: Row, specs: Iterable[FieldSpec]) -> Row:
    return {spec.name: values.get(spec.name, _NOT_ASKED) for spec in specs}


def joined_schema(models: list[ModelRecord]) -> FieldSettings:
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

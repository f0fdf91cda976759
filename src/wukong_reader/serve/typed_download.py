"""The download of a store with several types: a list of all its documents, and then each type's own sheets."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from wukong_reader.datasets.review_columns import DOCUMENT_ID, QUEUED
from wukong_reader.errors import SettingsError
from wukong_reader.page import CsvStyle
from wukong_reader.report.sheets import EXCEL_ROWS, Cell, Sheet, write_csv, write_excel
from wukong_reader.report.table import Rows, pages_cell
from wukong_reader.report.typed_tables import DOCUMENTS, HEADINGS, distinct_sheet_names
from wukong_reader.results import Result
from wukong_reader.schema.table_names import VALUES
from wukong_reader.serve.download import add_document, joined_schema, outcome_of, replacement, scratch_file, sheet_index
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.settings import FieldSpec
from wukong_reader.store.documents import Store
from wukong_reader.store.records import NO_TYPE, ModelRecord, Replaced, State
from wukong_reader.store.rows import StoredDocument


def has_types(store: Store) -> bool:
    return any(model.type for model in store.models.in_use().values())


def table(
    store: Store,
    served: Sequence[ModelRecord],
    state: State | None,
    suffix: str,
    type: str | None,
    name: str | None,
    since: datetime | None,
) -> bytes:
    """A workbook has every sheet. A CSV file has the list, or the fields of a `type`, or its table with this `name`."""
    sheets = _Sheets([*served, *store.models.in_use().values()])
    if type not in sheets.schemas and (type or name):
        raise SettingsError(f"type: must be one of {', '.join(sheets.schemas)}")
    index = sheet_index(sheets.schemas[type], name) if type else 0
    for stored in store.each(state, since):
        sheets.add(stored)
    for replaced in store.parts.replaced_since(since) if since else ():
        sheets.add_replaced(replaced)
    with scratch_file(store, suffix) as path:
        if suffix == "xlsx":
            write_excel(path, sheets.workbook())
        elif type:
            write_csv({path: sheets.rows[type].sheets()[index]}, sheets.rows[type].style)
        else:
            write_csv({path: sheets.listed}, sheets.common_style)
        return path.read_bytes()


class _Sheets:
    """The documents of a model that was served alone have no type, and get the sheets that they had then."""

    def __init__(self, models: Sequence[ModelRecord]) -> None:
        by_type: dict[str, list[ModelRecord]] = {}
        for model in models:
            if model != NO_TYPE:
                by_type.setdefault(model.type or VALUES, []).append(model)
        self.schemas = {type: joined_schema(records) for type, records in by_type.items()}
        self.rows = {
            type: Rows(self.schemas[type], readable_lookups(records), with_ids=True, with_pages=True)
            for type, records in by_type.items()
        }
        self.listed = Sheet(DOCUMENTS, [FieldSpec(name=heading) for heading in (*HEADINGS, DOCUMENT_ID)], [])

    @property
    def common_style(self) -> CsvStyle:
        styles = {rows.style for rows in self.rows.values()}
        return styles.pop() if len(styles) == 1 else CsvStyle()

    def add(self, stored: StoredDocument) -> None:
        summary, review, _ = stored
        if review is None:
            unread = Result(file=summary.name, pages=(), error=summary.error or "has not been read yet")
            self._list(unread, summary.id, "error" if summary.error else QUEUED)
            return
        outcome = outcome_of(summary, review)
        self._list(outcome, summary.id, outcome.verdict)
        if review.model != NO_TYPE:
            type = summary.type or VALUES
            add_document(self.rows[type], stored, self.schemas[type])

    def add_replaced(self, replaced: Replaced) -> None:
        result = replace(replacement(replaced), type=replaced.type)
        self._list(result, replaced.id, "error")
        if rows := self.rows.get(replaced.type or VALUES):
            rows.add(result, id=replaced.id)

    def workbook(self) -> list[Sheet]:
        sheets = [self.listed]
        names = [DOCUMENTS]
        for type, schema in self.schemas.items():
            sheets += self.rows[type].sheets()
            names += [type, *(f"{type}-{table}" for table in schema.table_names)]
        if any(len(sheet.rows) >= EXCEL_ROWS for sheet in sheets):
            raise SettingsError(f"format: a sheet has only {EXCEL_ROWS:,} rows; download CSV files")
        return [replace(sheet, name=name) for sheet, name in zip(sheets, distinct_sheet_names(names), strict=True)]

    def _list(self, result: Result, id: int, verdict: str) -> None:
        doubtful = ", ".join(dict.fromkeys(reason.field for reason in result.reasons if reason.field))
        reasons = result.error or "; ".join(dict.fromkeys(reason.message for reason in result.reasons))
        place = [Cell(result.file), pages_cell(result), Cell(result.type)]
        notes = [Cell(verdict, to_check=verdict != "accept"), Cell(doubtful), Cell(reasons)]
        self.listed.rows.append([*place, *notes, Cell(str(id))])

"""The table of `read --table`: a row for each file, and a sheet or a file for each of the schema's tables."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.datasets.review_columns import DOCUMENT_ID, QUEUED
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import SEVERAL_MARK, CsvStyle, FieldValue, Row
from wukong_reader.report.destination import check_destination
from wukong_reader.report.sheets import EXCEL_ROWS, Cell, Sheet, write_csv, write_excel
from wukong_reader.results import Result
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.several import parts_of
from wukong_reader.schema.table_names import CHECKED, NOTES, VALUES, lookup_heading, notes_heading, sheet_name
from wukong_reader.settings import FieldSettings, FieldSpec, Schema, TableSpec
from wukong_reader.system.outputs.locks import locked
from wukong_reader.system.outputs.signals import uninterrupted

log = logging.getLogger(__name__)


class TableHistory(Protocol):
    """Remembers what the earlier parts of a resumed run wrote, which may be replaced without asking."""

    def wrote(self, table: Path) -> bool: ...

    def noting(self, tables: Sequence[Path]) -> AbstractContextManager[None]: ...


class _FileRow(NamedTuple):
    """`further` has cells by their headings, since a later file may add a column between the two other parts."""

    start: list[Cell]
    further: Mapping[str, Cell]
    end: list[Cell]


class Table:
    """Collects results inside a `with` block, and writes `path` on leaving it, even after an error or an interrupt.

    Making one refuses a path that will not do, so make it before any file is read. A model's own `schema` also
    has the separator and the decimal mark of its CSV files. `lookups` stand in for the schema's lookup files.
    `with_ids` ends each row with the id that its document has in a store.
    """

    def __init__(
        self,
        path: str | Path,
        schema: Schema,
        overwrite: bool = False,
        history: TableHistory | None = None,
        quiet: bool = False,
        lookups: Mapping[str, NameList] | None = None,
        with_ids: bool = False,
    ) -> None:
        self.path = Path(path)
        self._schema = schema
        if self.path.suffix.lower() not in (".csv", ".xlsx"):
            raise SettingsError(f"--table {path}: the name must end in .csv or .xlsx")
        self._excel = self.path.suffix.lower() == ".xlsx"
        self._style = schema.csv_style if isinstance(schema, FieldSettings) else CsvStyle()
        self._lookups = load_lookups(schema) if lookups is None else lookups
        self._further_headings = dict.fromkeys(
            lookup_heading(name, column) for name, names in self._lookups.items() for column in names.cells
        )
        self._id_heading = [DOCUMENT_ID] if with_ids else []
        self._rows: list[_FileRow] = []
        self._tables = {
            table.name: _empty_sheet(
                sheet_name(table.name), [], table.columns, [notes_heading(table.name), *self._id_heading]
            )
            for table in schema.tables
        }
        self.paths = [self.path]
        if not self._excel:
            self.paths += [_path_beside(self.path, sheet.name) for sheet in self._tables.values()]
        self._overwrite = overwrite
        self._history = history
        self._quiet = quiet
        self._check_paths()
        self._doubtful_files = self._failed_files = 0

    def _check_paths(self) -> None:
        for one in self.paths:
            check_destination(one, "the table")
            if one.exists() and not self._overwrite and not (self._history and self._history.wrote(one)):
                raise InputError(one, "exists, and may hold labels or corrections; choose another name, or --overwrite")

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked(self.path))
            self._check_paths()  # Another command may have written the table since this one was made.
            self._lock = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with uninterrupted(), self._lock:
            self._write(kind)

    def _write(self, kind: type[BaseException] | None) -> None:
        if kind and not self._rows:
            return  # A run that read nothing should not cost the table that was there.
        sheets = [self._values_sheet(), *self._tables.values()]
        with self._history.noting(self.paths) if self._history else nullcontext():
            if self._excel:
                write_excel(self.path, sheets)
            else:
                write_csv(dict(zip(self.paths, sheets, strict=True)), self._style)
        if self._quiet:
            return
        cells = sum(cell.to_check for sheet in sheets for row in sheet.rows for cell in row if cell.of_field)
        log.info(
            "table: %s; %d of %d file(s) and %d cell(s) need a check%s%s",
            " and ".join(map(str, self.paths)),
            self._doubtful_files,
            len(self._rows),
            cells,
            f"; {self._failed_files} of those files could not be read" if self._failed_files else "",
            "; the run stopped early, so later files have no row" if kind else "",
        )

    def _values_sheet(self) -> Sheet:
        specs = [*self._schema.fields, *(FieldSpec(name=heading) for heading in self._further_headings)]
        sheet = _empty_sheet(VALUES, ["verdict"], specs, [NOTES, "reasons", CHECKED, *self._id_heading])
        for row in self._rows:
            further = [row.further.get(heading, Cell(None)) for heading in self._further_headings]
            sheet.rows.append([*row.start, *further, *row.end])
        return sheet

    def add(self, result: Result, checked: bool = False, id: int | None = None, answers: Row | None = None) -> None:
        """`checked` says that a person has checked every value, and that no doubt decided which files they saw.

        Each of the `answers` goes into a column under its question.
        """
        if result.error is not None:
            self._add_unread(result.file, "error", result.error, id)
            self._failed_files += 1
            return
        file = Cell(result.file)
        new_rows = {table.name: _table_rows(file, result, table) for table in self._schema.tables}
        self._check_room(max((len(self._tables[name].rows) + len(rows) for name, rows in new_rows.items()), default=0))
        cells = _cells(result.fields, self._schema.fields)
        further = self._lookup_cells(result) | self._answer_cells(answers or {})
        doubtful = _doubtful(cells, self._schema.fields)
        doubtful += [heading for heading, cell in further.items() if cell.to_check]
        for name, rows in new_rows.items():
            rows_may_be_missing = name in result.more_rows and not result.more_rows[name].accepted
            if rows_may_be_missing or any(cell.to_check for row in rows for cell in row):
                doubtful.append(name)
            self._tables[name].rows.extend([*row, *self._id_cell(id)] for row in rows)
        verdict = Cell(result.verdict, to_check=result.verdict != "accept")
        reasons = "; ".join(dict.fromkeys(reason.message for reason in result.reasons))
        notes = [Cell(", ".join(doubtful)), Cell(reasons), Cell("x" if checked else None), *self._id_cell(id)]
        self._further_headings |= dict.fromkeys(further)
        self._rows.append(_FileRow([file, verdict, *cells], further, notes))
        self._doubtful_files += verdict.to_check or bool(doubtful)

    def add_queued(self, file: str, id: int) -> None:
        self._add_unread(file, QUEUED, "has not been read yet", id)

    def _add_unread(self, file: str, verdict: str, reason: str, id: int | None) -> None:
        self._check_room(0)
        start = [Cell(file), Cell(verdict, to_check=True), *(Cell(None) for _ in self._schema.fields)]
        self._rows.append(_FileRow(start, {}, [Cell(""), Cell(reason), Cell(None), *self._id_cell(id)]))
        self._doubtful_files += 1

    def _check_room(self, longest_table: int) -> None:
        if self._excel and max(len(self._rows) + 1, longest_table) >= EXCEL_ROWS:
            raise InputError(self.path, f"is full, since a sheet has {EXCEL_ROWS:,} rows; write a .csv table")

    def _id_cell(self, id: int | None) -> list[Cell]:
        return [Cell(str(id)) for _ in self._id_heading]

    def _lookup_cells(self, result: Result) -> dict[str, Cell]:
        """A name keeps the row that it was found in. One that a person has typed may have none, and is looked up."""
        cells = {}
        for spec in self._schema.fields:
            if not spec.lookup:
                continue
            found = result.fields.get(spec.name, FieldValue())
            names = self._lookups.get(spec.name) if found.accepted else None
            rows = [part.lookup or found.lookup or _looked_up(part, names) for part in parts_of(found)]
            for column in dict.fromkeys(column for row in rows for column in row):
                cells[lookup_heading(spec.name, column)] = Cell(SEVERAL_MARK.join(row.get(column, "") for row in rows))
        return cells

    def _answer_cells(self, answers: Row) -> dict[str, Cell]:
        cells = {}
        for question, found in answers.items():
            is_taken = any(name_key(spec.name) == name_key(question) for spec in self._schema.fields)
            heading = f"{question} (answer)" if is_taken else question
            cells[heading] = Cell(found.value, to_check=not found.accepted, of_field=True)
        return cells


def _looked_up(name: FieldValue, names: NameList | None) -> Mapping[str, str]:
    if names is None or (row := names.match(name.value or "")) is None:
        return {}
    return names.cells_of(row)


def _table_rows(file: Cell, result: Result, table: TableSpec) -> list[list[Cell]]:
    rows = (_cells(row, table.columns) for row in result.tables.get(table.name, ()))
    return [[file, *cells, Cell(", ".join(_doubtful(cells, table.columns)))] for cells in rows]


def _path_beside(path: Path, sheet: str) -> Path:
    """A folder with values.csv and items.csv is a data set."""
    stem = sheet if path.stem.lower() == VALUES else f"{path.stem}-{sheet}"
    return path.with_name(stem + path.suffix)


def _empty_sheet(name: str, before: Sequence[str], specs: Sequence[FieldSpec], after: Sequence[str]) -> Sheet:
    """A field keeps its name, and our own columns make way with an underscore in front.

    The notes for the reviewer are renamed together, or training on the table would drop the field as one of them.
    """
    taken = {name_key(spec.name) for spec in specs}

    def free(names: Sequence[str]) -> list[FieldSpec]:
        if taken.isdisjoint(names):
            return [FieldSpec(name=name) for name in names]
        return free([name if name == DOCUMENT_ID and name not in taken else f"_{name}" for name in names])

    notes = free([*before, *after])
    return Sheet(name, [*free(["file"]), *notes[: len(before)], *specs, *notes[len(before) :]], [])


def _cells(values: Row, specs: Sequence[FieldSpec]) -> list[Cell]:
    found = (values.get(spec.name, FieldValue()) for spec in specs)
    return [Cell(one.value, to_check=not one.accepted, of_field=True) for one in found]


def _doubtful(cells: Sequence[Cell], specs: Sequence[FieldSpec]) -> list[str]:
    return [spec.name for spec, cell in zip(specs, cells, strict=True) if cell.to_check]

"""The table of `read --table`: a row for each file, and a sheet or a file for each of the schema's tables."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Protocol, Self

from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import SEVERAL_MARK, CsvStyle, FieldValue, Row
from wukong_reader.report.destination import check_destination
from wukong_reader.report.sheets import EXCEL_ROWS, Cell, Sheet, write_csv, write_excel
from wukong_reader.results import Result
from wukong_reader.schema.label_columns import name_key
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


class Table:
    """Collects results inside a `with` block, and writes `path` on leaving it, even after an error or an interrupt.

    Making one refuses a path that will not do, so make it before any file is read. A model's own `schema` also
    has the separator and the decimal mark of its CSV files.
    """

    def __init__(
        self,
        path: str | Path,
        schema: Schema,
        overwrite: bool = False,
        history: TableHistory | None = None,
        quiet: bool = False,
    ) -> None:
        self.path, self._schema = Path(path), schema
        if self.path.suffix.lower() not in (".csv", ".xlsx"):
            raise SettingsError(f"--table {path}: the name must end in .csv or .xlsx")
        self._excel = self.path.suffix.lower() == ".xlsx"
        self._style = schema.csv_style if isinstance(schema, FieldSettings) else CsvStyle()
        self._lookups = load_lookups(schema)
        self._further = {name: list(names.cells) for name, names in self._lookups.items()}
        further = [
            FieldSpec(name=lookup_heading(name, column)) for name, own in self._further.items() for column in own
        ]
        self._values = _empty_sheet(VALUES, ["verdict"], [*schema.fields, *further], [NOTES, "reasons", CHECKED])
        self._tables = {
            table.name: _empty_sheet(sheet_name(table.name), [], table.columns, [notes_heading(table.name)])
            for table in schema.tables
        }
        self.paths = [self.path]
        if not self._excel:
            self.paths += [_path_beside(self.path, sheet.name) for sheet in self._tables.values()]
        self._overwrite, self._history, self._quiet = overwrite, history, quiet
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
        if kind and not self._values.rows:
            return  # A run that read nothing should not cost the table that was there.
        sheets = [self._values, *self._tables.values()]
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
            len(self._values.rows),
            cells,
            f"; {self._failed_files} of those files could not be read" if self._failed_files else "",
            "; the run stopped early, so later files have no row" if kind else "",
        )

    def add(self, result: Result, checked: bool = False) -> None:
        """`checked` says that a person has checked every value, and that no doubt decided which files they saw."""
        file, failed = Cell(result.file), result.error is not None
        new_rows = {table.name: _table_rows(file, result, table) for table in self._schema.tables}
        lengths = [len(self._tables[name].rows) + len(rows) for name, rows in new_rows.items()]
        if self._excel and max([len(self._values.rows) + 1, *lengths]) >= EXCEL_ROWS:
            raise InputError(self.path, f"is full, since a sheet has {EXCEL_ROWS:,} rows; write a .csv table")
        if failed:
            cells, doubtful = [Cell(None) for _ in self._schema.fields], []
        else:
            cells = _cells(result.fields, self._schema.fields)
            doubtful = _doubtful(cells, self._schema.fields)
            for name, rows in new_rows.items():
                rows_may_be_missing = name in result.more_rows and not result.more_rows[name].accepted
                if rows_may_be_missing or any(cell.to_check for row in rows for cell in row):
                    doubtful.append(name)
        verdict = Cell("error" if failed else result.verdict, to_check=failed or result.verdict != "accept")
        reasons = result.error or "; ".join(dict.fromkeys(reason.message for reason in result.reasons))
        for name, rows in new_rows.items():
            self._tables[name].rows.extend(rows)
        notes = [Cell(", ".join(doubtful)), Cell(reasons), Cell("x" if checked else None)]
        self._values.rows.append([file, verdict, *cells, *self._further_cells(result), *notes])
        self._doubtful_files += verdict.to_check or bool(doubtful)
        self._failed_files += failed

    def _further_cells(self, result: Result) -> list[Cell]:
        """A name that a person has typed has no row yet, so it is looked up here."""
        cells = []
        for name, names in self._lookups.items():
            rows = []
            found = result.fields.get(name, FieldValue())
            for part in parts_of(found):
                row = names.match(part.value or "") if found.accepted and not found.lookup else None
                rows.append(part.lookup or found.lookup or ({} if row is None else names.cells_of(row)))
            for column in self._further[name]:
                cells.append(Cell(SEVERAL_MARK.join(row.get(column, "") for row in rows) if any(rows) else None))
        return cells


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
        return [FieldSpec(name=it) for it in names] if taken.isdisjoint(names) else free([f"_{it}" for it in names])

    notes = free([*before, *after])
    return Sheet(name, [*free(["file"]), *notes[: len(before)], *specs, *notes[len(before) :]], [])


def _cells(values: Row, specs: Sequence[FieldSpec]) -> list[Cell]:
    found = (values.get(spec.name, FieldValue()) for spec in specs)
    return [Cell(one.value, to_check=not one.accepted, of_field=True) for one in found]


def _doubtful(cells: Sequence[Cell], specs: Sequence[FieldSpec]) -> list[str]:
    return [spec.name for spec, cell in zip(specs, cells, strict=True) if cell.to_check]

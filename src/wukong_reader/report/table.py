"""The table of `read --table`: a row for each file, and a sheet or a file for each of the schema's tables."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.datasets.review_columns import DOCUMENT_ID, QUEUED
from wukong_reader.page import SEVERAL_MARK, CsvStyle, FieldValue, Row
from wukong_reader.report.sheets import Cell, Sheet, write_csv, write_excel
from wukong_reader.report.table_files import TableFiles, TableHistory
from wukong_reader.results import Result
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.several import parts_of
from wukong_reader.schema.table_names import CHECKED, NOTES, PAGES, VALUES, lookup_heading, notes_heading, sheet_name
from wukong_reader.settings import FieldSettings, FieldSpec, Schema, TableSpec

log = logging.getLogger(__name__)


class _FileRow(NamedTuple):
    """`further` has cells by their headings, since a later file may add a column between the two other parts."""

    start: list[Cell]
    further: Mapping[str, Cell]
    end: list[Cell]


class Table(TableFiles):
    """The table of one model. A model's own `schema` also has the separator and the decimal mark of its CSV files."""

    def __init__(
        self,
        path: str | Path,
        schema: Schema,
        overwrite: bool = False,
        history: TableHistory | None = None,
        quiet: bool = False,
        lookups: Mapping[str, NameList] | None = None,
        with_ids: bool = False,
        with_pages: bool = False,
    ) -> None:
        # A folder with values.csv and items.csv is a data set.
        start = "" if Path(path).stem.lower() == VALUES else f"{Path(path).stem}-"
        super().__init__(path, [start + sheet_name(table.name) for table in schema.tables], overwrite, history)
        self._rows = Rows(schema, lookups, with_ids, with_pages)
        self._quiet = quiet

    def add(self, result: Result, checked: bool = False, id: int | None = None, answers: Row | None = None) -> None:
        self._check_room(self._rows.length_with(result.tables))
        self._rows.add(result, checked, id, answers)

    def add_queued(self, file: str, id: int) -> None:
        self._check_room(self._rows.length_with({}))
        self._rows.add_queued(file, id)

    def _has_rows(self) -> bool:
        return bool(self._rows.count)

    def _write(self, stopped_early: bool) -> None:
        sheets = self._rows.sheets()
        if self._excel:
            write_excel(self.path, sheets)
        else:
            write_csv(dict(zip(self.paths, sheets, strict=True)), self._rows.style)
        if self._quiet:
            return
        cells = sum(cell.to_check for sheet in sheets for row in sheet.rows for cell in row if cell.of_field)
        log.info(
            "table: %s; %d of %d file(s) and %d cell(s) need a check%s%s",
            " and ".join(map(str, self.paths)),
            self._rows.doubtful,
            self._rows.count,
            cells,
            f"; {self._rows.failed} of those files could not be read" if self._rows.failed else "",
            "; the run stopped early, so later files have no row" if stopped_early else "",
        )


class Rows:
    """The rows of one schema's results. `lookups` stand in for the schema's lookup files.

    `with_ids` ends each row with the id that its document has in a store. `with_pages` puts its pages after its file.
    """

    def __init__(
        self,
        schema: Schema,
        lookups: Mapping[str, NameList] | None = None,
        with_ids: bool = False,
        with_pages: bool = False,
    ) -> None:
        self._schema = schema
        self.style = schema.csv_style if isinstance(schema, FieldSettings) else CsvStyle()
        self._lookups = load_lookups(schema) if lookups is None else lookups
        self._further_headings = dict.fromkeys(
            lookup_heading(name, column) for name, names in self._lookups.items() for column in names.cells
        )
        self._id_heading = [DOCUMENT_ID] if with_ids else []
        self._pages_heading = [PAGES] if with_pages else []
        self._rows: list[_FileRow] = []
        self._tables = {
            table.name: _empty_sheet(
                sheet_name(table.name),
                self._pages_heading,
                table.columns,
                [notes_heading(table.name), *self._id_heading],
            )
            for table in schema.tables
        }
        self.doubtful = 0
        self.failed = 0

    @property
    def count(self) -> int:
        return len(self._rows)

    def length_with(self, tables: Mapping[str, Sequence[Row]]) -> int:
        """Return the rows that the longest sheet would have with one more document, which has these tables."""
        lengths = [len(sheet.rows) + len(tables.get(name, ())) for name, sheet in self._tables.items()]
        return max([self.count + 1, *lengths])

    def sheets(self) -> list[Sheet]:
        return [self._values_sheet(), *self._tables.values()]

    def _values_sheet(self) -> Sheet:
        specs = [*self._schema.fields, *(FieldSpec(name=heading) for heading in self._further_headings)]
        sheet = _empty_sheet(
            VALUES, [*self._pages_heading, "verdict"], specs, [NOTES, "reasons", CHECKED, *self._id_heading]
        )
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
            self.failed += 1
            return
        place = [Cell(result.file), *(pages_cell(result) for _ in self._pages_heading)]
        new_rows = {table.name: _table_rows(place, result, table) for table in self._schema.tables}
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
        self._rows.append(_FileRow([*place, verdict, *cells], further, notes))
        self.doubtful += verdict.to_check or bool(doubtful)

    def add_queued(self, file: str, id: int) -> None:
        self._add_unread(file, QUEUED, "has not been read yet", id)

    def _add_unread(self, file: str, verdict: str, reason: str, id: int | None) -> None:
        place = [Cell(file), *(Cell(None) for _ in self._pages_heading)]
        start = [*place, Cell(verdict, to_check=True), *(Cell(None) for _ in self._schema.fields)]
        self._rows.append(_FileRow(start, {}, [Cell(""), Cell(reason), Cell(None), *self._id_cell(id)]))
        self.doubtful += 1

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


def _table_rows(place: Sequence[Cell], result: Result, table: TableSpec) -> list[list[Cell]]:
    rows = (_cells(row, table.columns) for row in result.tables.get(table.name, ()))
    return [[*place, *cells, Cell(", ".join(_doubtful(cells, table.columns)))] for cells in rows]


def pages_cell(result: Result) -> Cell:
    """A spreadsheet program would take "1-2" in a CSV file for a date."""
    numbers = [page.number for page in (*result.pages[:1], *result.pages[-1:])]
    return Cell(" to ".join(map(str, dict.fromkeys(numbers))))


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

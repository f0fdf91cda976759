"""The table of a folder of models: a list of all documents, and then each type's own sheets or files."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from wukong_reader.errors import SettingsError
from wukong_reader.page import CsvStyle
from wukong_reader.report.sheets import Cell, Sheet, write_csv, write_excel
from wukong_reader.report.table import Rows, Table, pages_cell
from wukong_reader.report.table_files import TableFiles, TableHistory
from wukong_reader.results import Result
from wukong_reader.schema.table_names import MAX_SHEET_NAME, NOTES, PAGES, sheet_name
from wukong_reader.settings import FieldSpec, Schema

log = logging.getLogger(__name__)

DOCUMENTS = "documents"
HEADINGS = ("file", PAGES, "type", "verdict", NOTES, "reasons")


def open_table(
    path: str | Path,
    schemas: Mapping[str | None, Schema],
    overwrite: bool = False,
    history: TableHistory | None = None,
    with_pages: bool = False,
) -> TableFiles:
    """`schemas` go by their types. That of a model that is given alone is under None."""
    if None in schemas:
        return Table(path, schemas[None], overwrite, history, with_pages=with_pages)
    return TypedTables(path, {str(name): schema for name, schema in schemas.items()}, overwrite, history, with_pages)


class TypedTables(TableFiles):
    """The list has the documents of no type and the errors too, so that it accounts for every file."""

    def __init__(
        self,
        path: str | Path,
        schemas: Mapping[str, Schema],
        overwrite: bool = False,
        history: TableHistory | None = None,
        with_pages: bool = False,
    ) -> None:
        self._by_type = {name: Rows(schema, with_pages=with_pages) for name, schema in schemas.items()}
        self._listed = Sheet(DOCUMENTS, [FieldSpec(name=heading) for heading in HEADINGS], [])
        wanted = [DOCUMENTS]
        for name, schema in schemas.items():
            wanted += [name, *(f"{name}-{table.name}" for table in schema.tables)]
        self._names = distinct_sheet_names(wanted)[1:]
        super().__init__(path, [f"{Path(path).stem}-{name}" for name in self._names], overwrite, history)
        self._doubtful = 0

    def add(self, result: Result) -> None:
        self._check_room(len(self._listed.rows) + 1)
        if result.type is not None:
            if result.type not in self._by_type:
                raise SettingsError(f"{result.file}: is of the type {result.type}, which these models do not have")
            rows = self._by_type[result.type]
            self._check_room(rows.length_with(result.tables))
            rows.add(result)
        verdict = result.verdict if result.error is None else "error"
        doubtful = ", ".join(dict.fromkeys(reason.field for reason in result.reasons if reason.field))
        reasons = result.error or "; ".join(dict.fromkeys(reason.message for reason in result.reasons))
        place = [Cell(result.file), pages_cell(result), Cell(result.type)]
        self._listed.rows.append([*place, Cell(verdict, to_check=verdict != "accept"), Cell(doubtful), Cell(reasons)])
        self._doubtful += verdict != "accept"

    def _has_rows(self) -> bool:
        return bool(self._listed.rows)

    def _write(self, stopped_early: bool) -> None:
        if self._excel:
            sheets = [sheet for rows in self._by_type.values() for sheet in rows.sheets()]
            named = [replace(sheet, name=name) for sheet, name in zip(sheets, self._names, strict=True)]
            write_excel(self.path, [self._listed, *named])
        else:
            self._write_csv()
        counts = {name: rows.count for name, rows in self._by_type.items()}
        log.info(
            "table: %s; %s, and %d with no type or an error; %d need a check%s",
            ", ".join(map(str, self.paths)),
            ", ".join(f"{count} of {name}" for name, count in counts.items()),
            len(self._listed.rows) - sum(counts.values()),
            self._doubtful,
            "; the run stopped early, so later files have no row" if stopped_early else "",
        )

    def _write_csv(self) -> None:
        """Each type's files have the style of its model. The list has it too, if they all have the same."""
        paths = iter(self.paths[1:])
        for rows in self._by_type.values():
            sheets = rows.sheets()
            write_csv(dict(zip(islice(paths, len(sheets)), sheets, strict=True)), rows.style)
        styles = {rows.style for rows in self._by_type.values()}
        write_csv({self.path: self._listed}, styles.pop() if len(styles) == 1 else CsvStyle())


def distinct_sheet_names(wanted: Iterable[str]) -> list[str]:
    """Excel cuts a name short and ignores its case, so two may become one. The later then ends in a number."""
    names: dict[str, str] = {}
    for given in map(sheet_name, wanted):
        name = given
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{given[: MAX_SHEET_NAME - len(str(copy)) - 1]}_{copy}"
        names[name.casefold()] = name
    return list(names.values())

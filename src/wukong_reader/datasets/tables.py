"""Reading a CSV file or an Excel sheet, as people save them, into rows of labels."""

import logging
from bisect import bisect
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from wukong_reader.datasets.csv_files import read_grid
from wukong_reader.datasets.grids import (
    FILE_COLUMNS,
    BrokenCell,
    Grid,
    Header,
    IsDocument,
    header_by_content,
    header_by_name,
)
from wukong_reader.datasets.workbooks import Merged, read_grids
from wukong_reader.errors import InputError
from wukong_reader.page import CsvStyle, FieldValue
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.table_names import VALUES

log = logging.getLogger(__name__)

TABLE_SUFFIXES = (".csv", ".xlsx")

_NEEDED = "a column that names each row's document, under a heading such as `file`"


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. `cells` has every column but the file's."""

    number: int
    file: str
    cells: dict[str, FieldValue]


@dataclass(frozen=True)
class Table:
    """`source` is what messages call the table. A sheet has no `csv_style`."""

    source: str
    columns: list[str]
    rows: list[Row]
    csv_style: CsvStyle | None = None

    def without(self, keys: Collection[str]) -> "Table":
        """Return the table without the columns that have these `name_key`s."""
        columns = [name for name in self.columns if name_key(name) not in keys]
        rows = [replace(row, cells={name: row.cells[name] for name in columns}) for row in self.rows]
        return replace(self, columns=columns, rows=rows)

    def notes_prefix(self, *notes: str) -> str | None:
        """Return the underscores that `read` put before its notes to keep them apart from fields. None without any."""
        keys = set(map(name_key, self.columns))
        prefixes = (key.removesuffix(notes[0]) for key in keys if key.lstrip("_") == notes[0])
        return max((prefix for prefix in prefixes if all(prefix + note in keys for note in notes)), default=None)


def read_csv(path: Path, is_document: IsDocument) -> Table:
    grid, style = read_grid(path, is_document)
    header = _required(str(path), grid, header_by_name(grid) or header_by_content(grid, is_document))
    width = len(grid[header.row])
    for row, cells in grid.items():
        if row > header.row and any(cell.text for column, cell in cells.items() if column >= width):
            cause = f"row {row + 1} has {len(cells)} cells, but the header has {width}"
            raise InputError(path, f"{cause}; put quotation marks around a value that holds the separator")
    return replace(_table(str(path), grid, header), csv_style=style)


def read_workbook(path: Path, expected: Collection[str], is_document: IsDocument) -> dict[str, Table]:
    """Return the visible sheets that have a column of files, by their `name_key`. There is at least one.

    A sheet whose key is `expected` must have that column, unless it is empty.
    """
    sheets = {name: sheet for name, sheet in read_grids(path).items() if sheet[0]}
    headers = {name: header_by_name(grid) for name, (grid, _) in sheets.items()}
    # Any sheet may mention a document, so the others are searched only until one with the values is known.
    others = [name for name in sheets if name_key(name) not in expected]
    has_values = VALUES in map(name_key, sheets) or any(headers[name] for name in others)
    tables = {}
    for name, (grid, merged) in sheets.items():
        header = headers[name]
        if header is None and not (name in others and has_values):
            header = header_by_content(grid, is_document)
        if name in others and header is None:
            continue
        has_values |= name in others
        source = f"{path}, sheet {name}"
        header = _required(source, grid, header)
        _fill_merged(grid, merged, header)
        tables[name_key(name)] = _table(source, grid, header)
    if not tables:
        raise InputError(path, f"has no sheet with {_NEEDED}")
    return tables


def _required(source: str, grid: Grid, header: Header | None) -> Header:
    if header is None:
        first = [cell.text for cell in next(iter(grid.values()), {}).values() if cell.text]
        cause = f"its first row is: {', '.join(first)[:200]}" if first else "it is empty"
        raise InputError(source, f"needs {_NEEDED}, but {cause}")
    return header


def _fill_merged(grid: Grid, merged: Merged, header: Header) -> None:
    """A cell that is merged downwards, such as a file's name beside its items, holds for each of its rows."""
    rows = list(grid)
    for (top, left), (bottom, _) in merged:
        if top > header.row and left in grid.get(top, {}):
            for row in rows[bisect(rows, top) : bisect(rows, bottom)]:
                grid[row][left] = grid[top][left]


def _table(source: str, grid: Grid, header: Header) -> Table:
    if broken := [cell.text for cell in grid[header.row].values() if isinstance(cell, BrokenCell)]:
        raise InputError(source, f"row {header.row + 1}: a heading has {broken[0]}, so type its text")
    columns = {column: " ".join(cell.text.split()) for column, cell in grid[header.row].items() if cell.text}
    keys = [name_key(name) for name in columns.values()]
    if repeated := [name for name in columns.values() if keys.count(name_key(name)) > 1]:
        raise InputError(source, f"row {header.row + 1}: two columns are called {repeated[0]!r}")
    file_heading = columns.pop(header.file_column, "")
    if name_key(file_heading) not in FILE_COLUMNS:
        log.info("%s: the column %r names the documents", source, file_heading)
    rows = []
    unnamed = set()
    for number, cells in grid.items():
        if number <= header.row:
            continue
        unnamed |= {column for column, cell in cells.items() if cell.text and column not in columns}
        file = cells.get(header.file_column, FieldValue()).text or ""
        labels = {name: cells.get(column, FieldValue()) for column, name in columns.items()}
        # Tables that were joined repeat their header.
        is_header = bool(file) and name_key(file) == name_key(file_heading)
        if not is_header and (file or any(label.text for label in labels.values())):
            rows.append(Row(number + 1, file, labels))
    if numbers := [str(column + 1) for column in sorted(unnamed - {header.file_column})]:
        log.warning("%s: left out column %s, which has no heading", source, ", ".join(numbers))
    return Table(source, list(columns.values()), rows)

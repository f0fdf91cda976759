"""Reading a CSV file or an Excel sheet, as people save them, into rows of labels."""

import csv
import io
import logging
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wukong_reader.datasets.folders import read_text
from wukong_reader.errors import InputError
from wukong_reader.page import FieldValue
from wukong_reader.schema.label_columns import name_key

log = logging.getLogger(__name__)

TABLE_SUFFIXES = (".csv", ".xlsx")
# `read --table` writes `_file` if a field is called `file`.
FILE_COLUMNS = ("_file", "file", "filename", "file_name")
DELIMITERS = ",;\t|"

# An apostrophe keeps Excel from running text as a formula, and ="007" from dropping its zeros.
_ESCAPED = re.compile(r"""'([=+\-@\t\r].*)|="([^"]*)\"""", re.DOTALL)
_LAST_LINE = "\ufffe"

Grid = Sequence[Sequence[FieldValue]]


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. `cells` has every column but the file's."""

    number: int
    file: str
    cells: dict[str, FieldValue]


@dataclass(frozen=True)
class Table:
    """`source` is what messages call the table."""

    source: str
    columns: list[str]
    rows: list[Row]

    def without(self, keys: Collection[str]) -> "Table":
        """Return the table without the columns that have these `name_key`s."""
        columns = [name for name in self.columns if name_key(name) not in keys]
        rows = [replace(row, cells={name: row.cells[name] for name in columns}) for row in self.rows]
        return Table(self.source, columns, rows)

    def notes_prefix(self, *notes: str) -> str | None:
        """Return the underscores that `read` put before its notes to keep them apart from fields. None without any."""
        keys = set(map(name_key, self.columns))
        prefixes = (key.removesuffix(notes[0]) for key in keys if key.lstrip("_") == notes[0])
        return max((prefix for prefix in prefixes if all(prefix + note in keys for note in notes)), default=None)


def read_csv(path: Path) -> Table:
    text = read_text(path)
    # The delimiter is the one that gives a header, since a title or decimal commas mislead csv.Sniffer.
    delimiter = max(DELIMITERS, key=lambda it: _header_width(path, text[: 2**16], it))
    records = _records(path, f"{text}\n{_LAST_LINE}", delimiter)
    if records.pop() != [_LAST_LINE]:
        raise InputError(path, f"row {len(records) + 1} opens a quotation mark that is never closed")
    return _table(str(path), [[_text_label(cell) for cell in record] for record in records])


def read_workbook(path: Path, expected: Collection[str]) -> dict[str, Table]:
    """Return the visible sheets that have a `file` column, by their `name_key`. There is at least one.

    A sheet whose key is `expected` must have that column, unless it is empty.
    """
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            grids = {
                sheet.name: _sheet_grid(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except (CalamineError, OSError) as error:
        raise InputError(path, f"cannot be read as an Excel workbook: {error}") from error
    tables = {
        name_key(name): _table(f"{path}, sheet {name}", grid)
        for name, grid in grids.items()
        if _find_header(grid) or (name_key(name) in expected and any(it.text for row in grid for it in row))
    }
    if not tables:
        raise InputError(path, "has no sheet with a column `file`, which names each row's document")
    return tables


def number_label(number: float) -> FieldValue:
    """Return a number as a label whose value is certain. A float keeps Excel's 15 digits, which hide binary noise."""
    if isinstance(number, float) and not math.isfinite(number):
        return FieldValue()
    text = str(number) if isinstance(number, int) else f"{Decimal(f'{number:.15g}'):f}"
    return FieldValue(value=text, text=text)


def _records(path: Path, text: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(path, f"is not valid CSV ({error}); is a quotation mark left open?") from error


def _header_width(path: Path, text: str, delimiter: str) -> int:
    grid = [[_text_label(cell) for cell in record] for record in _records(path, text, delimiter)]
    return len(grid[header[0]]) if (header := _find_header(grid)) else 0


def _text_label(text: str) -> FieldValue:
    if escaped := _ESCAPED.fullmatch(text):
        text = escaped[1] or escaped[2]
    return FieldValue(text=text.strip("\ufeff\0").strip() or None)


def _sheet_grid(sheet: CalamineSheet) -> Grid:
    grid = [[_cell_label(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    # A cell that is merged downwards, such as a file's name beside its items, holds for each of its rows.
    header = _find_header(grid)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if header and top > header[0] and left < len(grid[0]):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _cell_label(cell: object) -> FieldValue:
    if isinstance(cell, date):
        day = (cell.date() if isinstance(cell, datetime) else cell).isoformat()
        return FieldValue(value=day, text=day)
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return number_label(cell)
    return FieldValue(text=str(cell).strip() or None)


def _find_header(grid: Grid) -> tuple[int, int] | None:
    """Return the row and column of the heading `file`. A title above it may be that word alone."""
    lone = None
    for index, row in enumerate(grid):
        keys = [name_key(cell.text or "") for cell in row]
        if name := next((name for name in FILE_COLUMNS if name in keys), None):
            if sum(map(bool, keys)) > 1:
                return index, keys.index(name)
            lone = lone or (index, keys.index(name))
    return lone


def _table(source: str, grid: Grid) -> Table:
    if not (header := _find_header(grid)):
        first = next((texts for row in grid if (texts := [cell.text for cell in row if cell.text])), None)
        cause = f"its first row is: {', '.join(first)[:200]}" if first else "it is empty"
        raise InputError(source, f"needs a column `file`, which names each row's document, but {cause}")
    start, file_column = header
    names = [" ".join((cell.text or "").split()) for cell in grid[start]]
    keys = [name_key(name) for name in names]
    if repeated := [name for name, key in zip(names, keys, strict=True) if key and keys.count(key) > 1]:
        raise InputError(source, f"row {start + 1}: two columns are called {repeated[0]!r}")
    columns = {index: name for index, name in enumerate(names) if name and index != file_column}
    rows, unnamed = [], set()
    for number, cells in enumerate(grid[start + 1 :], start + 2):
        if any(cell.text for cell in cells[len(names) :]):
            cause = f"row {number} has {len(cells)} cells, but the header has {len(names)}"
            raise InputError(source, f"{cause}; put quotation marks around a value that holds the delimiter")
        cells = [*cells, *[FieldValue()] * (len(names) - len(cells))]
        unnamed |= {index + 1 for index, name in enumerate(names) if not name and cells[index].text}
        row = Row(number, cells[file_column].text or "", {name: cells[index] for index, name in columns.items()})
        # Tables that were joined repeat their header.
        if (row.file or any(cell.text for cell in row.cells.values())) and name_key(row.file) != keys[file_column]:
            rows.append(row)
    if unnamed:
        log.warning("%s: left out column %s, which has no heading", source, ", ".join(map(str, sorted(unnamed))))
    return Table(source, list(columns.values()), rows)

"""Reading a lookup file: a table with a row for each name, as the user spells it, and any further columns."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from wukong_reader.datasets.csv_files import read_list
from wukong_reader.datasets.grids import BrokenCell, Grid
from wukong_reader.datasets.workbooks import read_grids
from wukong_reader.errors import InputError
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.names import clue_of_cell, looks_like_a_name
from wukong_reader.settings import Schema

MAX_ROWS = 1_000_000
MAX_BYTES = 200 * 2**20
MAX_SEARCHED = 20  # rows, in which the header is looked for
_SAMPLE = 200  # rows, that show which column has the names


def load_lookups(schema: Schema) -> dict[str, NameList]:
    """Return the list of each field that has one. A file is read again only once it has changed."""
    lookups = {}
    for field in schema.fields:
        if field.lookup:
            try:
                status = Path(field.lookup).stat()
            except OSError as error:
                remedy = f"It is the lookup file of {field.name}; if it has moved, give its path in a --schema"
                raise InputError(field.lookup, f"{error.strerror}. {remedy}") from error
            lookups[field.name] = _read(Path(field.lookup), field.name, status.st_size, status.st_mtime_ns)
    return lookups


@lru_cache(8)
def _read(path: Path, field: str, size: int, changed: int) -> NameList:
    if size > MAX_BYTES:
        raise InputError(path, f"has {size / 2**20:.0f} MB, and a lookup file may have {MAX_BYTES // 2**20}")
    if path.suffix.lower() == ".xlsx":
        grid = next((grid for grid, _ in read_grids(path).values() if grid), {})
    else:
        grid = read_list(path)
    if len(grid) > MAX_ROWS + MAX_SEARCHED:
        raise InputError(path, f"has {len(grid):,} rows, and a lookup file may have {MAX_ROWS:,}")
    headings, rows = _header_and_rows(grid, field)
    column = _name_column(headings, rows, field)
    rows = [row for row in rows if row.get(column)]
    if not rows:
        raise InputError(path, f"has no names for {field}")
    cells = {heading: [row.get(other, "") for row in rows] for other, heading in headings.items() if other != column}
    clues = defaultdict(list)
    for of_column in cells.values():
        for index, cell in enumerate(of_column):
            # A firm may have several accounts.
            for clue in filter(None, map(clue_of_cell, map(str.strip, cell.split(";")))):
                clues[clue].append(index)
    return NameList([" ".join(row[column].split()) for row in rows], clues, cells)


def _header_and_rows(grid: Grid, field: str) -> tuple[dict[int, str], list[dict[int, str]]]:
    """The header is the first row that is as wide as most, so a title is passed over. A bare list may have none."""
    rows = [
        {column: cell.text for column, cell in cells.items() if cell.text and not isinstance(cell, BrokenCell)}
        for cells in grid.values()
    ]
    width = max(map(len, rows[:MAX_SEARCHED]), default=0)
    first = next((index for index, row in enumerate(rows) if len(row) >= min(width, 2)), 0)
    if width == 1 and name_key(*rows[first].values()) not in (name_key(field), "name"):
        return dict.fromkeys(rows[first], field), rows
    return (rows[first] if rows else {}), rows[first + 1 :]


def _name_column(headings: dict[int, str], rows: Sequence[dict[int, str]], field: str) -> int:
    """It has the field's name or is called `name`, or else it is the first with the most different names."""
    for wanted in (name_key(field), f"{name_key(field)}_name", "name"):
        for column, heading in headings.items():
            if name_key(heading) == wanted and _names_in(column, rows):
                return column
    return max(headings, key=lambda column: _names_in(column, rows), default=0)


def _names_in(column: int, rows: Sequence[dict[int, str]]) -> int:
    cells = {row.get(column, "") for row in rows[:_SAMPLE]}
    return sum(looks_like_a_name(cell) and not clue_of_cell(cell) for cell in cells)

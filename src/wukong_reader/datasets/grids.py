"""The cells of a CSV file or a sheet, and where their header is."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from wukong_reader.documents.sidecars import PAGE_SUFFIXES
from wukong_reader.page import FieldValue
from wukong_reader.schema.label_columns import name_key

# `read --table` writes `_file` if a field is called `file`.
FILE_COLUMNS = ("_file", "file", "filename", "file_name")
MAX_SEARCHED = 50  # rows in which the names of documents are looked for

# The cells by row and column, which count from 0. Empty rows are left out, so a stray cell far away costs nothing.
Grid = dict[int, dict[int, FieldValue]]
IsDocument = Callable[[str], bool]


class BrokenCell(FieldValue):
    """A cell that shows an error, or a formula that was never calculated. `text` says which."""


class Header(NamedTuple):
    row: int
    file_column: int


def text_label(text: str) -> FieldValue:
    """macOS stores accents apart from their letters, and documents print them as one."""
    return FieldValue(text=unicodedata.normalize("NFC", text).strip() or None)


def number_label(number: float) -> FieldValue:
    """Return a number as a label whose value is certain. A float keeps Excel's 15 digits, which hide binary noise."""
    if isinstance(number, float) and not math.isfinite(number):
        return FieldValue()
    text = str(number) if isinstance(number, int) else f"{Decimal(f'{number:.15g}'):f}"
    return FieldValue(value=text, text=text)


def header_by_name(grid: Grid) -> Header | None:
    """Find the heading `file`. A title above it may be that word alone."""
    lone = None
    for row, cells in grid.items():
        keys = [(name_key(cell.text), column) for column, cell in cells.items() if cell.text]
        if columns := [column for name in FILE_COLUMNS for key, column in keys if key == name]:
            if len(keys) > 1:
                return Header(row, columns[0])
            lone = lone or Header(row, columns[0])
    return lone


def header_by_content(grid: Grid, is_document: IsDocument) -> Header | None:
    """Find the column that names the most documents, and the row of headings above them."""
    scores: Counter[int] = Counter()
    first_rows: dict[int, int] = {}
    for row, cells in islice(grid.items(), MAX_SEARCHED):
        for column, cell in cells.items():
            # A suffix tells the file's name from an invoice number that the file is named after.
            if cell.text and (score := is_document(cell.text) + _has_suffix(cell.text)):
                scores[column] += score
                first_rows.setdefault(column, row)
    if not scores:
        return None
    column = max(sorted(scores), key=scores.__getitem__)

    def headings(row: int) -> int:
        return sum(any(map(str.isalpha, cell.text or "")) for cell in grid[row].values())

    # A title and a row of units have fewer words than the header. Of rows that tie, the lowest wins.
    above = [row for row in reversed(grid) if row < first_rows[column]]
    return Header(max(above, key=headings), column) if above else None


def _has_suffix(text: str) -> bool:
    return PurePath(text).suffix.lower() in PAGE_SUFFIXES

"""Reading the cells of a CSV file, whatever its encoding and its separator."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from wukong_reader.datasets.grids import (
    BrokenCell,
    Grid,
    Header,
    IsDocument,
    header_by_content,
    header_by_name,
    text_label,
)
from wukong_reader.errors import InputError
from wukong_reader.page import CsvStyle, FieldValue
from wukong_reader.schema.table_names import EXCEL_ERROR

log = logging.getLogger(__name__)

SEPARATORS = ",;\t|"
HEAD_CHARACTERS = 2**16  # The header is within this much of a file's start.
# With any other Latin code page among these, about half of all small Western tables would get wrong accents.
ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "cp950"),
]

# An apostrophe keeps Excel from running text as a formula, and ="007" from dropping its zeros.
_ESCAPED = re.compile(rf"""'([=+\-@\t\r].*|{EXCEL_ERROR.pattern})|="([^"]*)\"""", re.DOTALL)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SIGN = re.compile(r'[^\w"\r\n]')
# Three digits after a mark may be thousands, and a date has the same mark twice.
_DECIMAL = re.compile(r"\D{0,5}(?:\d+|\d{1,3}(?:[ \u00a0\u202f'’.,]\d{3})+)([.,])(?:\d\d?|\d{4,})\D{0,5}")
_LAST_LINE = "\ufffe"


def read_grid(path: Path, is_document: IsDocument) -> tuple[Grid, CsvStyle]:
    text, separators = _text_and_separators(path)
    separator = _separator(text[:HEAD_CHARACTERS], separators, is_document)
    grid = _whole_grid(path, text, separator)
    return grid, CsvStyle(separator, _decimal_mark(grid, separator))


def read_list(path: Path) -> Grid:
    """Read a table that has no column of files. It may have a single column, with commas in its names."""
    text, separators = _text_and_separators(path)
    lines = [line for line in text[:HEAD_CHARACTERS].splitlines() if line.strip()]
    shares = {separator: sum(separator in line for line in lines) / max(len(lines), 1) for separator in separators}
    separator = max(shares, key=lambda separator: (round(shares[separator], 1), separator != ","))
    return _whole_grid(path, text, separator if shares[separator] > 0.5 or '"' in text else "\t")


def _text_and_separators(path: Path) -> tuple[str, str]:
    text = _decoded(path)
    if declared := _SEPARATOR_LINE.match(text):
        return text[declared.end() :], declared[1] + SEPARATORS  # Excel does not count this line as a row.
    return text, SEPARATORS


def _whole_grid(path: Path, text: str, separator: str) -> Grid:
    try:
        grid = _grid(f"{text}\n{_LAST_LINE}", separator)
    except csv.Error as error:
        raise InputError(path, f"is not valid CSV ({error}); is a quotation mark left open?") from error
    last_row, last_cells = grid.popitem()
    if last_cells != {0: FieldValue(text=_LAST_LINE)}:
        raise InputError(path, f"row {last_row + 1} opens a quotation mark that is never closed")
    return grid


def _decoded(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    # A table is mostly figures, which look like noise to the default thresholds, and its one accent may be anywhere.
    matches = from_bytes(
        content, steps=1, chunk_size=len(content), threshold=10, language_threshold=0, cp_isolation=ENCODINGS
    )
    # The likeliest comes first, but only UTF-16, with its zeros, is valid UTF-8 by chance.
    match = min(matches, key=lambda match: match.encoding != "utf_8" or "\0" in str(match)[:4], default=None)
    if match is None:
        raise InputError(path, "is not text in any encoding that Excel writes; save it as CSV UTF-8")
    if not match.encoding.startswith("utf"):
        log.info("%s: read as %s; if `wukong check-data` shows wrong letters, save it as UTF-8", path, match.encoding)
    return str(match).removeprefix("\ufeff")


def _separator(head: str, usual: str, is_document: IsDocument) -> str:
    """Return the one that gives the widest header, since a title or decimal commas mislead csv.Sniffer."""
    others = [sign for sign, _ in Counter(_SIGN.findall(head)).most_common(10) if sign not in usual]
    # Headings and the names of files have these in them, so they are the last resort.
    unusual = [sign for sign in others if sign not in " .-/\\"]
    for separators in (usual, unusual, " "):
        for find_header in (header_by_name, partial(header_by_content, is_document=is_document)):
            widths = {separator: _header_width(head, separator, find_header) for separator in separators}
            if max(widths.values(), default=0) > 1:
                return max(widths, key=widths.__getitem__)
    return max(usual, key=head.count)


def _header_width(head: str, separator: str, find_header: Callable[[Grid], Header | None]) -> int:
    grid = _grid(head, separator)
    header = find_header(grid)
    return len(grid[header.row]) if header else 0


def _grid(text: str, separator: str) -> Grid:
    records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != " ")
    return dict(_filled_rows(records))


def _filled_rows(records: Iterable[list[str]]) -> Iterator[tuple[int, dict[int, FieldValue]]]:
    for row, record in enumerate(records):
        if "".join(record).strip("\ufeff\0\x1a \t"):
            yield row, dict(enumerate(map(_label, record)))


def _label(text: str) -> FieldValue:
    if EXCEL_ERROR.fullmatch(text.strip()):
        return BrokenCell(text=f"the error {text.strip()}")
    if escaped := _ESCAPED.fullmatch(text):
        text = escaped[1] or escaped[2]
    return text_label(text.strip("\ufeff\0"))


def _decimal_mark(grid: Grid, separator: str) -> str:
    """Where no number tells, the separator does: Excel writes semicolons where the decimal mark is a comma."""
    numbers = (_DECIMAL.fullmatch(cell.text or "") for cells in grid.values() for cell in cells.values())
    marks = Counter(number[1] for number in numbers if number)
    return max(",." if separator == ";" else ".,", key=marks.__getitem__)

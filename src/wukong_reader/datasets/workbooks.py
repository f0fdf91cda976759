"""Reading the cells of an Excel workbook.

Calamine gives the values, but it holds a sheet as a full rectangle, so that one stray cell can take gigabytes. It also
gives a formula that was never calculated as an empty cell. So it reads a copy in which each sheet lists its cells.
"""

import io
import re
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, tostring
from xml.sax.saxutils import escape, quoteattr
from zipfile import BadZipFile, ZipFile

from defusedxml.ElementTree import fromstring, iterparse
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from wukong_reader.datasets.grids import BrokenCell, Grid, number_label, text_label
from wukong_reader.errors import InputError
from wukong_reader.page import FieldValue

Merged = list[tuple[tuple[int, int], tuple[int, int]]]  # Each has its first and its last cell, as row and column.

_FAULTS = (CalamineError, BadZipFile, ParseError, zlib.error, OSError, EOFError, ValueError, RuntimeError)
_REFERENCE = re.compile(r"[A-Za-z]{1,3}[0-9]+")
_NOT_CALCULATED = (
    "\ufdd0"  # Unicode keeps this character for a program's own use, so no user's text is mistaken for it.
)


def read_grids(path: Path) -> dict[str, tuple[Grid, Merged]]:
    """Return the cells and the merged ranges of each visible sheet, by its name."""
    try:
        CalamineWorkbook.from_path(path).close()  # Its errors name the cause, such as a password.
        with CalamineWorkbook.from_filelike(_with_listed_cells(path)) as workbook:
            sheets = (
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            )
            return {sheet.name: (_grid(sheet), sheet.merged_cell_ranges) for sheet in sheets}
    except _FAULTS as error:
        raise InputError(path, f"cannot be read as an Excel workbook: {error}") from error


def _grid(sheet: CalamineSheet) -> Grid:
    grid: Grid = {}
    for row, column, *content in sheet.to_python(preserve_errors=True):
        label = _label(content[0] if content else "")
        if label.text:
            grid.setdefault(int(str(row)), {})[int(str(column))] = label
    return dict(sorted(grid.items()))


def _label(cell: object) -> FieldValue:
    if isinstance(cell, CellError):
        return BrokenCell(text=f"the error {cell.value}")
    if cell == _NOT_CALCULATED:
        return BrokenCell(text="a formula with no stored value")
    if isinstance(cell, date):
        day = (cell.date() if isinstance(cell, datetime) else cell).isoformat()
        return FieldValue(value=day, text=day)
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return number_label(cell)
    return text_label(str(cell))


def _with_listed_cells(path: Path) -> io.BytesIO:
    """Return a copy whose sheets have a row for each filled cell: its row, its column and the cell itself."""
    copy = io.BytesIO()
    with ZipFile(path) as source, ZipFile(copy, "w") as target:
        names = [name for name in source.namelist() if name.lower().endswith((".xml", ".rels"))]
        books = [fromstring(source.read(name)) for name in names if name.lower().endswith("/workbook.xml")]
        is_stale = any(book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None for book in books)
        for name in names:
            with source.open(name) as part:
                if "/worksheets/" in name.lower() and name.lower().endswith(".xml"):
                    target.writestr(name, "".join(_listed_sheet(part, is_stale)))
                else:
                    target.writestr(name, part.read())
    copy.seek(0)
    return copy


def _listed_sheet(part: IO[bytes], is_stale: bool) -> Iterator[str]:
    yield "<worksheet><sheetData>"
    merged = []
    row = -1
    for _, element in iterparse(part):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            merged.append(f"<mergeCell ref={quoteattr(element.get('ref', ''))}/>")
        elif tag == "row":
            # A row or a cell that does not give its place follows the one before.
            row = int(element.get("r", row + 2)) - 1
            column = -1
            for cell in element.iterfind("{*}c"):
                column = _column_of(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                if len(cell):
                    yield f"<row>{_text_cell(str(row))}{_text_cell(str(column))}{_copied(cell, is_stale)}</row>"
            element.clear()
    yield f"</sheetData><mergeCells>{''.join(merged)}</mergeCells></worksheet>"


def _column_of(reference: str) -> int:
    if not _REFERENCE.fullmatch(reference):
        raise ValueError(f"{reference!r} is not the name of a cell")
    return xl_cell_to_rowcol(reference.upper())[1]


def _copied(cell: Element, is_stale: bool) -> str:
    """`is_stale` says that a program wrote the workbook, and left it to Excel to calculate. Some store 0 until then."""
    value = cell.findtext("{*}v")
    inline = cell.find("{*}is")
    if inline is not None:
        return f'<c t="inlineStr">{tostring(inline, encoding="unicode")}</c>'
    is_missing = value is None or (value == "" and cell.get("t") != "str") or (value == "0" and is_stale)
    if is_missing and cell.find("{*}f") is not None:
        return _text_cell(_NOT_CALCULATED)
    attributes = "".join(f" {name}={quoteattr(cell.attrib[name])}" for name in ("s", "t") if name in cell.attrib)
    return f"<c{attributes}><v>{escape(value)}</v></c>" if value else "<c/>"


def _text_cell(text: str) -> str:
    return f'<c t="str"><v>{text}</v></c>'

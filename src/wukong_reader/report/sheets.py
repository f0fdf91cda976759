"""Typed rows as CSV files or as an Excel workbook, in which text never becomes a formula or a number."""

import csv
import io
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from wukong_reader.page import SEVERAL_MARK, CsvStyle
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.kinds.base import EXCEL_TEXT_FORMAT
from wukong_reader.schema.table_names import EXCEL_ERROR
from wukong_reader.settings import FieldSpec
from wukong_reader.system.atomic import replacing

EXCEL_ROWS = 1_048_576
TO_CHECK_COLOUR = "#FFE699"
MIN_WIDTH, MAX_WIDTH = 10, 60


@dataclass(frozen=True, slots=True)
class Cell:
    """`value` is an ISO date, a plain decimal or text. `of_field` tells a prediction from a note about it."""

    value: str | None
    to_check: bool = False
    of_field: bool = False


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[FieldSpec]
    rows: list[list[Cell]]


def as_csv_text(text: str) -> str:
    """Prefix a quote to text that a spreadsheet would otherwise run as a formula, or take for an error."""
    is_misread = text.startswith(("=", "+", "-", "@", "\t", "\r")) or EXCEL_ERROR.fullmatch(text)
    return "'" + text if is_misread else text


def write_csv(sheets: Mapping[Path, Sheet], style: CsvStyle) -> None:
    """No file is replaced until all are written. Excel needs the byte-order mark to know that a file is UTF-8."""
    with ExitStack() as stack:
        for path, sheet in sheets.items():
            temporary = stack.enter_context(replacing(path))
            with temporary.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
                writer = csv.writer(file, delimiter=style.separator)
                writer.writerow(as_csv_text(column.name) for column in sheet.columns)
                csv_cell = partial(_csv_cell, decimal_mark=style.decimal_mark)
                writer.writerows(map(csv_cell, row, sheet.columns) for row in sheet.rows)


def write_excel(path: Path, sheets: Sequence[Sheet]) -> None:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    workbook = Workbook(content, {"in_memory": True, "use_zip64": True})

    @cache
    def style(number_format: str, to_check: bool) -> Any:
        return workbook.add_format({"num_format": number_format} | ({"bg_color": TO_CHECK_COLOUR} if to_check else {}))

    header = workbook.add_format({"num_format": EXCEL_TEXT_FORMAT, "bold": True, "bottom": 1})
    for sheet in sheets:
        _fill(workbook.add_worksheet(sheet.name), sheet, header, style)
    workbook.close()
    with replacing(path) as temporary:
        temporary.write_bytes(content.getvalue())


def _csv_cell(cell: Cell, column: FieldSpec, decimal_mark: str) -> str:
    value = cell.value or ""
    kind = kind_of(column)
    # A negative number starts like a formula, but must stay a number.
    if kind.adds_up and all(map(kind.is_parsed, value.split(SEVERAL_MARK))):
        value = value.replace(".", decimal_mark)
        return as_csv_text(value) if SEVERAL_MARK in value else value
    return as_csv_text(value)


def _fill(worksheet: Any, sheet: Sheet, header: Any, style: Callable[[str, bool], Any]) -> None:
    for across, column in enumerate(sheet.columns):
        kind = kind_of(column)
        cells = [row[across] for row in sheet.rows]
        # The margin is for the filter's button, and for the separators of thousands.
        width = max(map(_width, [column.name, *(cell.value or "" for cell in cells)])) + 4
        # What a person types into an empty cell takes the column's format.
        empty_format = EXCEL_TEXT_FORMAT if column.several else kind.excel_format
        worksheet.set_column(across, across, min(max(width, MIN_WIDTH), MAX_WIDTH), style(empty_format, False))
        _write_text(worksheet, 0, across, column.name, header)
        for down, cell in enumerate(cells, 1):
            if not cell.value:
                worksheet.write_blank(down, across, None, style(empty_format, cell.to_check))
            elif kind.is_parsed(cell.value) and (typed := kind.excel_cell(cell.value)):
                worksheet.write(down, across, typed.content, style(typed.number_format, cell.to_check))
            else:
                _write_text(worksheet, down, across, cell.value, style(EXCEL_TEXT_FORMAT, cell.to_check))
    worksheet.freeze_panes(1, 1)
    worksheet.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)
    worksheet.ignore_errors({"number_stored_as_text": f"A1:XFD{EXCEL_ROWS}"})


def _write_text(worksheet: Any, down: int, across: int, text: str, style: Any) -> None:
    text = text.encode(errors="backslashreplace").decode()  # A file's name may not be UTF-8.
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup, and write it unescaped.
        worksheet.write_rich_string(down, across, text[0], text[1], text[2:], style)
    else:
        worksheet.write_string(down, across, text, style)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text)

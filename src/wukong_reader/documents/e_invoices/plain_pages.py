"""Laying out the values of a file that is only XML, so that a person has pages to look at.

All characters have one width, so the words and their boxes are the same whichever font draws them.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from wukong_reader.documents.e_invoices.drawing import CHARACTER_WIDTH, FONT_SIZE, HEIGHT, WIDTH, Text, draw_page
from wukong_reader.page import Page, Word
from wukong_reader.page.e_invoice import XML_SOURCE, EInvoice, Terms
from wukong_reader.system import limits

_MARGIN = 43
_LINE_HEIGHT = 14
_LINES_A_PAGE = 54


class _Column(NamedTuple):
    """Its start and its width are in characters."""

    start: int
    width: int
    is_right_aligned: bool = False


class _Cell(NamedTuple):
    text: str
    column: _Column
    is_bold: bool = False


_Line = Sequence[_Cell]

_WHOLE_LINE = _Column(0, 94)
_HEAD_COLUMNS = (_Column(0, 16), _Column(19, 75))
_TOTAL_COLUMNS = (_Column(60, 14), _Column(76, 18, True))
_HEAD = {
    "supplier": "Supplier",
    "vat_id": "Supplier VAT ID",
    "customer": "Customer",
    "invoice_number": "Invoice number",
    "order_number": "Order number",
    "date": "Invoice date",
    "due_date": "Due date",
    "currency": "Currency",
    "iban": "IBAN",
    "payment_terms": "Payment terms",
}
_TOTALS = {"net": "Net", "tax": "Tax", "total": "Total", "amount_due": "Amount due"}
_TABLE = {
    "description": _Cell("Description", _Column(0, 44), True),
    "quantity": _Cell("Quantity", _Column(46, 12, True), True),
    "unit_price": _Cell("Unit price", _Column(60, 14, True), True),
    "amount": _Cell("Amount", _Column(76, 18, True), True),
}


def plain_pages(file: object, invoice: EInvoice) -> Iterator[Page]:
    """The first page carries the invoice."""
    sheets = _sheets(invoice)
    limits.check_count(file, "the e-invoice", len(sheets), "pages", limits.MAX_PAGES)
    for number, lines in enumerate(sheets, 1):
        texts = tuple(_placed(cell, row) for row, line in enumerate(lines) for cell in line)
        words = tuple(word for line, text in enumerate(texts) for word in _words(text, line))
        page = Page(number, WIDTH, HEIGHT, "pt", XML_SOURCE, words, load_image=partial(draw_page, texts))
        yield replace(page, e_invoice=invoice) if number == 1 else page


def _sheets(invoice: EInvoice) -> list[list[_Line]]:
    title = "Credit note" if invoice.is_credit_note else "Invoice"
    note = f"This page was drawn from the file's XML ({invoice.syntax}), and shows only its main values."
    heading = list(_TABLE.values())
    head: list[_Line] = [[_Cell(title, _WHOLE_LINE, True)], [_Cell(note, _WHOLE_LINE)], []]
    head += [*_keyed_lines(invoice.fields, _HEAD, _HEAD_COLUMNS), []]
    sheets: list[list[_Line]] = [[]]
    _add(sheets, [*head, heading] if invoice.lines else head)
    for row in invoice.lines:
        cells = [_Cell(row[term][0], cell.column) for term, cell in _TABLE.items() if term in row]
        _add(sheets, _wrapped(cells), heading)
    _add(sheets, [[], *_keyed_lines(invoice.fields, _TOTALS, _TOTAL_COLUMNS)])
    return sheets


def _add(sheets: list[list[_Line]], block: Sequence[_Line], heading: _Line = ()) -> None:
    """A block stays on one page if it fits on one. A new page starts with the `heading`."""
    if sheets[-1] and len(sheets[-1]) + len(block) > _LINES_A_PAGE:
        sheets.append([heading])
    for line in block:
        if len(sheets[-1]) == _LINES_A_PAGE:
            sheets.append([heading])
        sheets[-1].append(line)


def _keyed_lines(fields: Terms, keys: Mapping[str, str], columns: tuple[_Column, _Column]) -> Iterator[_Line]:
    key_column, value_column = columns
    for term, key in keys.items():
        for index, value in enumerate(fields.get(term, ())):
            yield from _wrapped([_Cell("" if index else key, key_column, True), _Cell(value, value_column)])


def _wrapped(cells: Sequence[_Cell]) -> list[_Line]:
    columns = [
        [cell._replace(text=text) for text in textwrap.wrap(cell.text, cell.column.width, break_on_hyphens=False)]
        for cell in cells
    ]
    return [[cell for cell in line if cell] for line in zip_longest(*columns)]


def _placed(cell: _Cell, row: int) -> Text:
    indent = cell.column.width - len(cell.text) if cell.column.is_right_aligned else 0
    left = _MARGIN + (cell.column.start + indent) * CHARACTER_WIDTH
    return Text(cell.text, left, _MARGIN + row * _LINE_HEIGHT, cell.is_bold)


def _words(text: Text, line: int) -> Iterator[Word]:
    for word in re.finditer(r"\S+", text.text):
        left = text.left + word.start() * CHARACTER_WIDTH
        right = text.left + word.end() * CHARACTER_WIDTH
        yield Word(word[0], (left, text.top, right, text.top + FONT_SIZE + 2), line)

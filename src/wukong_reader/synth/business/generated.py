"""Turning printed sheets into a labelled document, whose words are in the order that reading gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from wukong_reader.documents.words.textlines import arrange
from wukong_reader.page import ITEMS, Document, FieldValue, Page, Row, Word
from wukong_reader.synth.business.content.bill import Bill
from wukong_reader.synth.business.content.sender import Sender
from wukong_reader.synth.business.paper.drawing import draw_pdf
from wukong_reader.synth.business.paper.faults import Scanner
from wukong_reader.synth.business.paper.sheets import PrintedWord, Sheet
from wukong_reader.synth.business.roles import COLUMNS, FIELDS

_SCANNED_SHARES = {"receipt": 0.85, "typewritten": 0.9, "chinese_form": 0.5}
_USUAL_SCANNED_SHARE = 0.32
_WORN_LAYOUTS = ("receipt", "typewritten")


@dataclass(frozen=True)
class Generated:
    """A document, and what is known about it. `roles` and `rows` have, for each page, an entry for each word.

    A row is the index of the line item that the word belongs to, or -1. The pages of a document with simulated OCR
    faults have the `text_source` "ocr" and are in pixels. The others have "pdf" and are in points.
    `sheets` are the pages as they were printed, before any fault.
    """

    document: Document
    roles: tuple[tuple[str, ...], ...]
    rows: tuple[tuple[int, ...], ...]
    kind: str
    language: str
    locale: str
    category: str
    ledger_name: str
    sheets: Sequence[Sheet] = field(repr=False, compare=False)

    def pdf(self) -> bytes:
        """Draw the document with a text layer, and without the faults of OCR."""
        return draw_pdf(self.sheets)


def labelled_document(file: str, sender: Sender, bill: Bill, sheets: Sequence[Sheet], random: Random) -> Generated:
    """The labels are the values that the printed words carry, so nothing is labelled that a layout left out."""
    _promote_alias(sheets)
    printed = [word for sheet in sheets for word in sheet.words]
    is_scanned = random.random() < _SCANNED_SHARES.get(sender.layout, _USUAL_SCANNED_SHARE)
    scanner = Scanner(random, is_worn=sender.layout in _WORN_LAYOUTS) if is_scanned else None
    pages = []
    roles = []
    rows = []
    for number, sheet in enumerate(sheets, start=1):
        page, ordered = _page(number, scanner.read(sheet) if scanner else sheet, is_scanned)
        pages.append(page)
        roles.append(tuple(word.role for word in ordered))
        rows.append(tuple(word.row for word in ordered))
    fields = _fields(printed, sender.notation.currency)
    return Generated(
        document=Document(file=file, pages=pages, fields=fields, tables={ITEMS: _items(printed)}),
        roles=tuple(roles),
        rows=tuple(rows),
        kind=bill.kind,
        language=sender.language,
        locale=sender.country.locale,
        category=sender.trade.category,
        ledger_name=sender.party.ledger_name,
        sheets=sheets,
    )


def _promote_alias(sheets: Sequence[Sheet]) -> None:
    """Where the supplier's usual name is printed nowhere, its longest other form is the supplier."""
    words = [word for sheet in sheets for word in sheet.words]
    if any(word.role == "supplier" for word in words):
        return
    longest = max((word.value.casefold() for word in words if word.role == "supplier_alias"), key=len, default="")
    for sheet in sheets:
        for index, word in enumerate(sheet.words):
            if word.role == "supplier_alias" and word.value.casefold() == longest:
                sheet.words[index] = word._replace(role="supplier")


def _page(number: int, sheet: Sheet, is_scanned: bool) -> tuple[Page, list[PrintedWord]]:
    order = arrange([Word(word.text, word.box, 0) for word in sheet.words])
    words = tuple(Word(sheet.words[index].text, sheet.words[index].box, line) for index, line in order)
    page = Page(number, sheet.width, sheet.height, "px" if is_scanned else "pt", "ocr" if is_scanned else "pdf", words)
    return page, [sheet.words[index] for index, _ in order]


def _fields(printed: Sequence[PrintedWord], currency: str) -> dict[str, FieldValue]:
    # A bookkeeper keys the currency from the country where no sign is printed.
    values = {"currency": currency}
    for word in printed:
        values.setdefault(word.role, word.value)
    return {name: _keyed(values.get(name)) for name in FIELDS}


def _items(printed: Sequence[PrintedWord]) -> list[Row]:
    values = {(word.row, word.role): word.value for word in printed if word.row >= 0}
    count = 1 + max((row for row, _ in values), default=-1)
    return [{column: _keyed(values.get((row, f"items.{column}"))) for column in COLUMNS} for row in range(count)]


def _keyed(value: str | None) -> FieldValue:
    return FieldValue(value=value, text=value)

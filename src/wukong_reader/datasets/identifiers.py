"""Giving back to an identifier the digits that a spreadsheet took from it, where its document prints them.

Excel takes digits for a number. It drops leading zeros, keeps 15 digits, and saves 12 or more in CSV as 1.23457E+11.
"""

import re
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from wukong_reader.page import Document, FieldValue, Row

EXCEL_DIGITS = 15
SHOWN_DIGITS = 6  # of a number that Excel shows with an exponent
MIN_ROUNDED = 12  # A number with fewer digits is shown whole.
MIN_PADDED = 3  # A shorter number may be a quantity beside a day or a line's number.
MAX_GROUPS = 10  # of digits in one printed identifier

_EXPONENT = re.compile(r"[1-9](?:[.,]([0-9]+))?[eE]\+?[1-9][0-9]")
_WHOLE = re.compile(r"([1-9][0-9]*)(?:\.0)?")
_DIGIT_GROUPS = re.compile(r"[0-9]+(?:[ .,'’][0-9]+)*")
_PADDED = re.compile(r"(?<![\w.,/-])0+[1-9][0-9]*(?![\w/-]|[.,]\w)")


def with_whole_identifiers(document: Document) -> Document:
    """A label changes only if the document does not print it, and prints exactly one number that it may have been."""
    printed = _PrintedDigits(document)

    def restored(row: Row) -> Row:
        return {name: _restored(label, printed) for name, label in row.items()}

    tables = {name: list(map(restored, rows)) for name, rows in document.tables.items()}
    return replace(document, fields=restored(document.fields), tables=tables)


class _PrintedDigits:
    """The pages are searched on first use."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _text(self) -> str:
        return " ".join(word.text for page in self._document.pages for word in page.words)

    @cached_property
    def numbers(self) -> set[str]:
        """Every run of digits, and every series of such runs that follow each other, as in 4111 1111 1111."""
        numbers = set()
        for text in _DIGIT_GROUPS.findall(self._text):
            groups = re.split("[^0-9]", text)
            for start in range(len(groups)):
                numbers |= {"".join(groups[start : start + count]) for count in range(1, MAX_GROUPS + 1)}
        return numbers

    @cached_property
    def padded(self) -> set[str]:
        return set(_PADDED.findall(self._text))


def _restored(label: FieldValue, printed: _PrintedDigits) -> FieldValue:
    text = label.text or ""
    if exponent := _EXPONENT.fullmatch(text):
        digits = f"{Decimal(text.replace(',', '.')):.0f}"
        kept = 1 + len(exponent[1] or "")
    elif whole := _WHOLE.fullmatch(text):
        digits = whole[1]
        kept = SHOWN_DIGITS if len(digits.rstrip("0")) <= SHOWN_DIGITS else EXCEL_DIGITS
    else:
        return label
    if len(digits) < MIN_PADDED:
        return label
    if digits in printed.numbers:
        return FieldValue(text=digits) if exponent else label
    found = {number for number in printed.padded if number.lstrip("0") == digits}
    if len(digits) >= MIN_ROUNDED:
        found |= {number for number in printed.numbers if _rounds_to(number.lstrip("0"), digits, kept)}
    return FieldValue(text=found.pop()) if len(found) == 1 else label


def _rounds_to(number: str, digits: str, kept: int) -> bool:
    """Excel cuts off what is typed and rounds what it loads, so the last digit that it keeps may be one too high."""
    lost = len(digits) - kept
    if lost <= 0 or len(number) != len(digits) or digits[kept:].strip("0"):
        return False
    return int(digits[:kept]) - int(number[:kept]) in (0, 1)

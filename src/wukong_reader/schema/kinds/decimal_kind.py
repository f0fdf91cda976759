"""What amounts and numbers share. Their values are plain decimals."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

import numpy as np

from wukong_reader.page import FieldValue
from wukong_reader.schema.conventions import Notation
from wukong_reader.schema.decimals import parse_amount, parse_number
from wukong_reader.schema.kinds.base import ExcelCell, ValueKind
from wukong_reader.schema.label_columns import LabelColumn, without_point_zero
from wukong_reader.schema.locales import decimal_mark
from wukong_reader.schema.parsing import PLAIN_DECIMAL, comparable_decimal, parse_figure
from wukong_reader.schema.repairs import MIN_DIGITS, repaired_decimal

MIN_DIGIT_SHARE = 0.7  # of the letters and digits of a garbled number
EXCEL_DIGITS = 15

PrintedStyle = Literal["bare", "money", "grouped"]

_MARKS = re.compile(r"[.,](?=\d)")
_THOUSANDS_AT_END = re.compile(r"[.,]\d{3}\D*$")
_CENTS = re.compile(r"[.,]\d\d\D*$")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE][+-][0-9]{1,2}")
_LEADING_ZERO = re.compile(r"-?0[0-9]")


class DecimalMark(Notation):
    """Whether a point or a comma comes before the decimals."""

    conventions = {".": "en_US", ",": "de_DE"}
    other_convention = "another decimal mark"
    canonical = PLAIN_DECIMAL
    printed = re.compile(r"(?<![\d.,])(?=(\d{1,3}(?: \d{3})+,\d+))|([$€£¥₹] ?)?(\d+(?:[.,'’]\d+)*)")

    def parse(self, text: str, locale: str) -> str | None:
        return parse_figure(parse_amount, text, locale)

    def comparable(self, value: str) -> str:
        return comparable_decimal(value)

    def convention_of(self, locale: str) -> str:
        return "," if decimal_mark(locale) == "," else "."

    def locale_of_printed(self, locale: str) -> str:
        """The `printed` numbers have no words, so all locales with one mark can share their readings."""
        return self.conventions[self.convention_of(locale)]

    def values_by_convention(self, text: str) -> dict[str, str] | None:
        marks = _MARKS.findall(text)
        if not marks:
            return None
        amounts = {mark: amount for mark, locale in self.conventions.items() if (amount := self.parse(text, locale))}
        if len(set(amounts.values())) > 1:
            return amounts
        only_groups = len(set(marks)) == 1 < len(marks) and bool(_THOUSANDS_AT_END.search(text))
        return {mark: amount for mark, amount in amounts.items() if (mark == marks[-1]) != only_groups}

    def keyed_text(self, label: FieldValue) -> str:
        text = super().keyed_text(label)
        return f"{Decimal(text):f}" if _EXPONENT.fullmatch(text) else without_point_zero(text)


class DecimalKind(ValueKind):
    adds_up = True
    notation: Notation = DecimalMark()

    def repair(self, text: str, locale: str) -> str | None:
        repaired = repaired_decimal(text)
        return self.parse(repaired, "en_US") if repaired else None

    def comparable(self, value: str) -> str:
        return comparable_decimal(value)

    def is_parsed(self, value: str) -> bool:
        return bool(PLAIN_DECIMAL.fullmatch(value))

    def magnitudes(self, values: Sequence[str]) -> np.ndarray:
        return np.array(values, float)

    def may_be_garbled(self, digits: np.ndarray, letters_and_digits: np.ndarray) -> np.ndarray:
        return (digits >= MIN_DIGITS) & (digits >= MIN_DIGIT_SHARE * letters_and_digits)

    def excel_cell(self, value: str) -> ExcelCell | None:
        whole, _, fraction = value.removeprefix("-").partition(".")
        if _LEADING_ZERO.match(value) or len(whole.lstrip("0") + fraction.rstrip("0")) > EXCEL_DIGITS:
            return None
        return ExcelCell(float(value), self.excel_format_for(whole, fraction))

    @abstractmethod
    def excel_format_for(self, whole: str, fraction: str) -> str:
        """Return a format that shows all of these digits before and after the point."""

    def keyed_numbers(self, column: LabelColumn, locale: str) -> list[str]:
        """Return the texts of the labels that are numbers, or none if too few are."""
        return [self.notation.keyed_text(label) for label in column.readable_labels(self.notation, locale)]

    def printed_style(self, column: LabelColumn, locale: str) -> PrintedStyle | None:
        """Return how most labels are printed: as "bare" digits, as "money", or "grouped" or with other decimals."""
        notation = self.notation
        styles: Counter[PrintedStyle] = Counter()
        for label, printed in column.sample():
            wanted = set(notation.label_readings(label, locale).values())
            texts = [
                text
                for text in printed.texts(notation)
                if not wanted.isdisjoint(notation.readings(text, locale).values())
            ]
            if any(map(str.isdigit, texts)):
                styles["bare"] += 1
            elif any(has_cents(text) or has_currency(text, locale) for text in texts):
                styles["money"] += 1
            elif texts:
                styles["grouped"] += 1
        return max(styles, key=styles.__getitem__, default=None)


def has_currency(text: str, locale: str) -> bool:
    return bool(parse_figure(parse_amount, text, locale)) and not parse_figure(parse_number, text, locale)


def has_cents(text: str) -> bool:
    return bool(_CENTS.search(text))

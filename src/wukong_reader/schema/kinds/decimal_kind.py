"""What amounts and numbers share. Their values are plain decimals."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from statistics import median
from typing import Literal

import numpy as np

from wukong_reader.page import FieldValue
from wukong_reader.schema.conventions import Notation, Weigher
from wukong_reader.schema.decimals import parse_amount, parse_number
from wukong_reader.schema.kinds.base import ExcelCell, ValueKind
from wukong_reader.schema.label_columns import LabelColumn, without_point_zero
from wukong_reader.schema.locales import decimal_mark
from wukong_reader.schema.other_values import PageNumbers
from wukong_reader.schema.parsing import PLAIN_DECIMAL, cleaned, comparable_decimal, parse_figure
from wukong_reader.schema.repairs import MIN_DIGITS, repaired_decimal
from wukong_reader.schema.spans import Spans
from wukong_reader.schema.wholes import Whole, marked_numbers

MIN_DIGIT_SHARE = 0.7  # of the letters and digits of a garbled number
MIN_CODES = 0.05  # of a column of identifiers, whose other labels are bare digits
MIN_CODES_AND_DIGITS = 0.8
MIN_CODE_DIGITS = 3  # Shorter labels, such as 2x and 1/2, are quantities.
LONG_AMOUNT = 5  # digits, without a mark between the thousands
EXCEL_DIGITS = 15

PrintedStyle = Literal["bare", "money", "grouped"]

_WITHIN_A_NUMBER = " .,'’‘ʼ٫٬．，\u00a0\u2007\u2008\u2009\u200a\u200b\u202f"
_MARKS = re.compile(r"[.,](?=\d)")
_THOUSANDS_AT_END = re.compile(r"[.,]\d{3}\D*$")
_ONE_MARK_AND_THREE_DIGITS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}(?![.,]-)\D*")
_CENTS = re.compile(r"[.,]\d\d\D*$")
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z/-])[A-Za-z\d#]+(?:[/_-][A-Za-z\d]+)*")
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

    def contested(self, text: str, locale: str) -> Sequence[str]:
        return list(self.conventions) if _ONE_MARK_AND_THREE_DIGITS.fullmatch(cleaned(text)) else ()

    def shown_by(self, page_text: str, locale: str) -> Weigher:
        return PageNumbers(page_text).weigh

    def keyed_text(self, label: FieldValue) -> str:
        text = super().keyed_text(label)
        return f"{Decimal(text):f}" if _EXPONENT.fullmatch(text) else without_point_zero(text)


class DecimalKind(ValueKind):
    adds_up = True
    is_ordered = True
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

    def may_parse(self, spans: Spans, chosen: np.ndarray) -> np.ndarray:
        return chosen[spans.numbers_in(chosen, _WITHIN_A_NUMBER) == 1]

    def may_repair(self, spans: Spans, chosen: np.ndarray) -> np.ndarray:
        digits = spans.count_of("isdigit")[chosen]
        return chosen[(digits >= MIN_DIGITS) & (3 * spans.count_of("isalpha")[chosen] <= digits)]

    def whole_values(self, spaced_text: str, locale: str) -> Sequence[Whole]:
        return marked_numbers(spaced_text, locale)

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

    def holds_identifiers(self, column: LabelColumn, locale: str) -> bool:
        """Return whether a column's labels are codes such as RE-508, and digits that are not printed as quantities.

        The letters of a code may be a currency's symbol, and its hyphen a minus, so some codes parse as amounts.
        """
        texts = [self.notation.keyed_text(label) for label, _ in column.labels]
        codes = [text for text in texts if _CODE.fullmatch(text)]
        bare = [text for text in texts if text.isdigit()]
        if len(codes) < MIN_CODES * len(texts) or len(codes + bare) < MIN_CODES_AND_DIGITS * len(texts):
            return False
        digits = median(sum(map(str.isdigit, text)) for text in texts)
        are_amounts = digits < LONG_AMOUNT and all(has_currency(code, locale) and "-" not in code for code in codes)
        return digits >= MIN_CODE_DIGITS and not are_amounts and self.printed_style(column, locale) in ("bare", None)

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

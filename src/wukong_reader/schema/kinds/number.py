"""Numbers without a currency, such as quantities and rates."""

import re
from statistics import median

from wukong_reader.schema.decimals import parse_number
from wukong_reader.schema.kinds.decimal_kind import EXCEL_DIGITS, DecimalKind
from wukong_reader.schema.label_columns import LabelColumn
from wukong_reader.schema.parsing import parse_figure

MIN_BARE = 0.8  # A column with this share of bare digits may hold identifiers.
MIN_DISTINCT = 0.9
MIN_WITH_ZEROS = 0.02
LONG = 6  # digits


class NumberKind(DecimalKind):
    name = "number"
    description = "a number"
    excel_format = "General"
    question_subject = re.compile(r"^how many\b|\bquantity$")

    def parse(self, text: str, locale: str) -> str | None:
        return parse_figure(parse_number, text, locale)

    def suits(self, column: LabelColumn, locale: str) -> bool:
        numbers = self.keyed_numbers(column, locale)
        if not numbers or self.holds_identifiers(column, locale):
            return False
        bare = [text for text in numbers if text.isdigit()]
        if len(bare) < MIN_BARE * len(numbers) or not _are_identifiers(bare):
            return True
        # Nobody prints an identifier with marks between its thousands.
        return self.printed_style(column, locale) == "grouped"

    def excel_format_for(self, whole: str, fraction: str) -> str:
        # The general format shows a number of 12 or more digits with an exponent.
        if len(whole + fraction) < 11:
            return self.excel_format
        decimals = min(len(fraction), EXCEL_DIGITS)
        return "0." + "0" * decimals if decimals else "0"


def _are_identifiers(numbers: list[str]) -> bool:
    """Return whether bare digits name things. Counts are short, repeat, and have no leading zeros."""
    length = median(map(len, numbers))
    with_zeros = sum(len(number) > 2 and number[0] == "0" for number in numbers)
    distinct = len(set(numbers)) >= MIN_DISTINCT * len(numbers)
    return with_zeros >= MIN_WITH_ZEROS * len(numbers) or length >= LONG or (distinct and length >= 3)

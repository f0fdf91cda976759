"""Amounts of money, which may be printed with a currency."""

import re
from dataclasses import replace

from wukong_reader.page import FieldValue
from wukong_reader.schema.decimals import parse_amount
from wukong_reader.schema.kinds.decimal_kind import EXCEL_DIGITS, DecimalKind, has_cents, has_currency
from wukong_reader.schema.label_columns import LabelColumn
from wukong_reader.schema.locales import decimal_mark
from wukong_reader.schema.parsing import parse_figure

MIN_WITH_CURRENCY = 0.1  # A column holds amounts if this share of its numbers has a currency.

_LOOKS_LIKE_MONEY = re.compile(r"[.,]\d\d\b|[^\d\s.,'-]")


class AmountKind(DecimalKind):
    name = "amount"
    description = "an amount"
    is_money = True
    excel_format = "#,##0.00"
    question_subject = re.compile(
        r"^how much\b|\b((sub)?total|amount|price|cost|balance|fee|tax)( due| paid| payable)?$"
    )

    def parse(self, text: str, locale: str) -> str | None:
        return parse_figure(parse_amount, text, locale)

    def is_bare(self, text: str) -> bool:
        return not _LOOKS_LIKE_MONEY.search(text)

    def suits(self, column: LabelColumn, locale: str) -> bool:
        numbers = self.keyed_numbers(column, locale)
        if not numbers or self.holds_identifiers(column, locale):
            return False
        with_currency = sum(has_currency(text, locale) for text in numbers)
        with_cents = sum(map(has_cents, numbers))
        if with_currency >= MIN_WITH_CURRENCY * len(numbers) or 2 * with_cents >= len(numbers):
            return True
        # A table may say 1880 where the page says $1,880.00.
        return self.printed_style(column, locale) == "money"

    def typed_label(self, label: FieldValue, locale: str) -> FieldValue:
        if label.value and label.value == label.text and self.notation.is_certain(label):
            # A number cell has lost its trailing zeros.
            in_locale = label.value.replace(".", decimal_mark(locale))
            return replace(label, value=self.parse(in_locale, locale) or label.value)
        return super().typed_label(label, locale)

    def excel_format_for(self, whole: str, fraction: str) -> str:
        # A format with too few decimals would show a corrected value rounded.
        decimals = min(max(len(fraction), 2), EXCEL_DIGITS)
        return "#,##0." + "0" * decimals

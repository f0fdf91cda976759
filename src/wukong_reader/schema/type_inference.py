"""Inferring a column's type from its labels and from how the documents print them, never from its name."""

import re
from collections import Counter
from itertools import chain
from statistics import median

from wukong_reader.schema.conventions import CONVENTIONS, readings
from wukong_reader.schema.label_columns import LabelColumn, is_day_count, keyed_text, label_readings
from wukong_reader.schema.parsing import parse_value
from wukong_reader.settings import ValueType

MIN_TYPED = 0.6  # The share of labels that must parse is low, since labels that were copied from OCR are noisy.
MIN_COMPACT_DATES = 0.95  # Eight digits are more often an identifier than a date.
MIN_BARE = 0.8  # A column with this share of bare digits may hold identifiers.
MIN_DISTINCT = 0.9
MIN_WITH_CURRENCY = 0.1
MIN_WITH_ZEROS = 0.02
LONG = 6  # digits

_CENTS = re.compile(r"[.,]\d\d\D*$")


def infer_type(column: LabelColumn, locale: str) -> ValueType:
    if _holds_dates(column, locale):
        return "date"
    numbers = [keyed_text(label, "amount") for label, _ in column.labels if label_readings(label, "amount", locale)]
    if not numbers or len(numbers) < MIN_TYPED * len(column.labels):
        return "text"
    with_currency = sum(_has_currency(text, locale) for text in numbers)
    if with_currency >= MIN_WITH_CURRENCY * len(numbers) or 2 * sum(map(_has_cents, numbers)) >= len(numbers):
        return "amount"
    # A table may say 1880 where the page says $1,880.00.
    style = _printed_style(column, locale)
    if style == "money":
        return "amount"
    bare = [text for text in numbers if text.isdigit()]
    return "text" if style != "grouped" and len(bare) >= MIN_BARE * len(numbers) and _identify(bare) else "number"


def _holds_dates(column: LabelColumn, locale: str) -> bool:
    dates = [label for label, _ in column.labels if label_readings(label, "date", locale)]
    if not dates or len(dates) < MIN_TYPED * len(column.labels):
        return False
    if 2 * sum(map(is_day_count, dates)) > len(dates):
        # Only the pages can tell Excel's count of days from any other five digits.
        found = (column.found("date", other).values() for other in (locale, *CONVENTIONS["date"].values()))
        return 2 * max(chain(*found), default=0) > len(column.sample())
    spelt_out = sum(not (label.value or label.text or "").isdigit() for label in dates)
    return 2 * spelt_out >= len(dates) or len(dates) >= MIN_COMPACT_DATES * len(column.labels)


def _has_currency(text: str, locale: str) -> bool:
    return bool(parse_value(text, "amount", locale)) and not parse_value(text, "number", locale)


def _has_cents(text: str) -> bool:
    return bool(_CENTS.search(text))


def _printed_style(column: LabelColumn, locale: str) -> str | None:
    """Return how most labels are printed: as "bare" digits, as "money", or "grouped" or with other decimals."""
    styles: Counter[str] = Counter()
    for label, printed in column.sample():
        wanted = set(label_readings(label, "amount", locale).values())
        texts = [it for it in printed.texts("amount") if not wanted.isdisjoint(readings(it, "amount", locale).values())]
        if any(map(str.isdigit, texts)):
            styles["bare"] += 1
        elif texts:
            styles["money" if any(_has_cents(it) or _has_currency(it, locale) for it in texts) else "grouped"] += 1
    return max(styles, key=styles.__getitem__, default=None)


def _identify(numbers: list[str]) -> bool:
    """Return whether bare digits name things. Counts are short, repeat, and have no leading zeros."""
    length = median(map(len, numbers))
    with_zeros = sum(len(it) > 2 and it[0] == "0" for it in numbers)
    distinct = len(set(numbers)) >= MIN_DISTINCT * len(numbers)
    return with_zeros >= MIN_WITH_ZEROS * len(numbers) or length >= LONG or (distinct and length >= 3)

"""What a document's other dates and numbers say of one that can be read in two ways.

Every weight is the log of the odds. One other value is enough to be sure, unless all else speaks against it.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping

from wukong_reader.schema.dates import ORDERS, dates_by_order
from wukong_reader.schema.parsing import cleaned

SAME_DAY = 12.0  # The date is printed again, in a way that has one reading.
SAME_FORM = (0.0, 8.0, 12.0)  # by the number of dates of the same form that an order cannot read
OTHER_FORM = 3.0  # A card terminal's slip or a coupon may have conventions of its own.
SEPARATORS = {".": 3.0, "-": 0.6}  # People who put the month first mostly write slashes.
DECIMALS = 4.0  # for the first number with decimals, and then less for each
THOUSANDS = 8.0  # Money is rarely counted in thousandths, least of all where nothing has cents.
THOUSANDS_AMONG_CENTS = 2.0
CURRENCY = 8.0

_NUMERIC_DATE = re.compile(r"\d(?<![\d./-]\d)(?:\d?|\d{3})([./-])\d\d?\1(?:\d{4}|\d\d?)(?![./-]?\d)")
_NAMED_DATE = re.compile(r"\d(?<!\d\d)\d?(?:st|nd|rd|th|\.)?[ -]?[^\W\d]{3,10}\.?,?[ '-]{0,2}(?:\d{4}|\d\d)(?![\d:])")
_MONTH_FIRST_DATE = re.compile(r"[JFMASOND][A-Za-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?, ?\d{4}")
_FORM = re.compile(r"\d+ ?(\D?) ?\d+\D*?(\d{4}|\d\d?)\D*$")
_MARKED_NUMBER = re.compile(r"\d(?<![\d.,:/]\d)\d*(?:[.,]\d+)+(?![\d:/])")
_WITH_DECIMALS = re.compile(r"\d+([.,])\d\d|(?:0|\d{4,})([.,])\d{3}|\d+(?:,\d{3})+(\.)\d+|\d+(?:\.\d{3})+(,)\d+")
_MILLIONS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+")
_WITH_CURRENCY = {
    ",": re.compile(r"\.(?<=\d\.)\d{3} ?(?:€|EUR|kr\b|zł|Kč|Ft\b|₫)"),
    ".": re.compile(r"[$£¥](?<!R\$) ?\d{1,3},\d{3}(?!\d)"),
}
# These currencies have three decimals. "SDN BHD" is a Malaysian company.
_THOUSANDTHS = re.compile(r"\b(?<!SDN )(?<!SDN. )(?:BHD|JOD|KWD|LYD|OMR|TND|KD|BD|DT)\b")
_OTHER_MARK = {".": ",", ",": "."}


class PageDates:
    def __init__(self, page_text: str, locale: str) -> None:
        self._locale = locale
        self._certain: set[str] = set()
        self._ruled_out: list[tuple[tuple[str, bool], set[str]]] = []
        numeric = {found[0] for found in _NUMERIC_DATE.finditer(page_text)}
        for text in numeric.union(_NAMED_DATE.findall(page_text), _MONTH_FIRST_DATE.findall(page_text)):
            dates = dates_by_order(cleaned(text), locale)
            if len(set(dates.values())) == 1:
                self._certain.update(dates.values())
            if dates and text in numeric:
                self._ruled_out.append((_form(text), set(ORDERS).difference(dates)))

    def weigh(self, text: str, is_money: bool) -> Mapping[str, float]:
        text = cleaned(text)
        form = _form(text)
        weights = {}
        for order, day in dates_by_order(text, self._locale).items():
            against = [other for other, orders in self._ruled_out if order in orders]
            weight = SAME_DAY * (day in self._certain)
            weight -= SAME_FORM[min(against.count(form), len(SAME_FORM) - 1)]
            # A long year at the end says nothing of where a short one goes.
            weight -= OTHER_FORM * (order != "ymd" and any(other != form for other in against))
            weight -= SEPARATORS.get(form[0], 0.0) * (order == "mdy")
            weights[order] = weight
        return weights


def _form(text: str) -> tuple[str, bool]:
    """Return a date's separator, and whether its last number has four digits."""
    form = _FORM.search(text)
    return (form[1], len(form[2]) == 4) if form else ("", False)


class PageNumbers:
    def __init__(self, page_text: str) -> None:
        marks: Counter[str] = Counter()
        for text in set(_MARKED_NUMBER.findall(page_text)):
            if decimals := _WITH_DECIMALS.fullmatch(text):
                marks["".join(filter(None, decimals.groups()))] += 1
            elif millions := _MILLIONS.fullmatch(text):
                marks[_OTHER_MARK[millions[1]]] += 1
        self._weights = {
            mark: DECIMALS * math.log2(1 + marks[mark]) + CURRENCY * bool(pattern.search(page_text))
            for mark, pattern in _WITH_CURRENCY.items()
        }
        self._thousands = THOUSANDS_AMONG_CENTS if marks else THOUSANDS
        if _THOUSANDTHS.search(page_text):
            self._thousands = 0.0

    def weigh(self, text: str, is_money: bool) -> Mapping[str, float]:
        printed_mark = re.findall(r"\d([.,])\d", cleaned(text))[0]
        weights = dict(self._weights)
        weights[_OTHER_MARK[printed_mark]] += self._thousands * is_money
        return weights

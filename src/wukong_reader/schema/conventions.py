"""The conventions by which a date or a number can be written, and the values that a document prints under each.

A convention is an order of day, month and year, or a decimal mark. `parse_value` forgives a text that breaks its
locale's convention. Here such a text has no reading, so that it counts as evidence for another.
"""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Literal

from wukong_reader.page import Document
from wukong_reader.schema.locales import date_order, decimal_mark
from wukong_reader.schema.parsing import comparable, parse_value
from wukong_reader.settings import ValueType

Kind = Literal["date", "amount"]  # Numbers are written as amounts are.

# Each convention has a locale that follows it.
CONVENTIONS: dict[Kind, dict[str, str]] = {
    "date": {"mdy": "en_US", "dmy": "en_GB", "ymd": "zh_CN"},
    "amount": {".": "en_US", ",": "de_DE"},
}
# Inference chooses among these, and prefers the earlier. Any other must be named in the schema.
COMMON_LOCALES = (
    *("en_US", "en_GB", "de_DE", "de_CH", "fr_FR", "es_ES", "es_MX", "it_IT", "pt_BR", "nl_NL", "pl_PL", "ru_RU"),
    *("tr_TR", "id_ID", "zh_CN", "sv_SE"),
)
MAX_SAMPLE = 100  # documents whose pages are searched for one decision

_NUMERIC_DATE = re.compile(r"(\d\d?)[ ./-]+(\d\d?)[ ./-]+\d{2,4}\.?")
_MARKS = re.compile(r"[.,](?=\d)")
_THOUSANDS_AT_END = re.compile(r"[.,]\d{3}\D*$")
# A lookahead lets matches overlap, since a number before a date could take its first part.
_PRINTED: dict[Kind, re.Pattern[str]] = {
    "date": re.compile(
        r"(?<!\d)(?=(\d{1,4} ?[./年-] ?\d\d? ?[./月-] ?\d{1,4}|\d\d?\W{0,2}[^\W\d]\D{2,18}\d{2,4})(?!\d))"
        r"|\b(?=([^\W\d]{3,}\W{0,2}\d\d?\D{1,4}\d{2,4})(?!\d))"
    ),
    "amount": re.compile(r"(?<![\d.,])(?=(\d{1,3}(?: \d{3})+,\d+))|([$€£¥₹] ?)?(\d+(?:[.,'’]\d+)*)"),
}


def kind_of(type: ValueType) -> Kind:
    return "date" if type == "date" else "amount"


def convention_of(kind: Kind, locale: str) -> str:
    """Return the locale's convention. The few locales with a rarer one get the nearest."""
    if kind == "date":
        return order if (order := date_order(locale)) in CONVENTIONS[kind] else "ymd"
    return "," if decimal_mark(locale) == "," else "."


@lru_cache(maxsize=2**16)
def readings(text: str, kind: Kind, locale: str) -> Mapping[str, str]:
    """Return the text's `comparable` value under each convention that it obeys. `locale` gives only the words."""
    if kind == "date" and (numbers := _NUMERIC_DATE.fullmatch(text)):
        start = [int(number) for number in numbers.groups()]
        dates = {order: parse_value(text, kind, example) for order, example in CONVENTIONS[kind].items()}
        found = {order: date for order, date in dates.items() if date and _in_order(date, order)[:2] == start}
    elif kind == "amount" and (marks := _MARKS.findall(text)):
        amounts = {mark: parse_value(text, kind, example) for mark, example in CONVENTIONS[kind].items()}
        only_groups = len(set(marks)) == 1 < len(marks) and bool(_THOUSANDS_AT_END.search(text))
        either = amounts["."] != amounts[","] and all(amounts.values())
        found = {mark: it for mark, it in amounts.items() if it and (either or (mark == marks[-1]) != only_groups)}
    else:
        value = parse_value(text, kind, locale)
        found = dict.fromkeys(CONVENTIONS[kind], value) if value else {}
    return {convention: comparable(value, kind) for convention, value in found.items()}


def _in_order(date: str, order: str) -> list[int]:
    parts = dict(zip("ymd", map(int, date[2:].split("-")), strict=True))
    return [parts[letter] for letter in order]


class PrintedValues:
    """The texts on a document's pages that look like dates or numbers. The pages are searched on first use."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._texts: dict[Kind, set[str]] = {}
        self._values: dict[tuple[Kind, str], set[str]] = {}

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for page in self._document.pages for word in page.words)

    def texts(self, kind: Kind) -> set[str]:
        if kind not in self._texts:
            self._texts[kind] = set(map("".join, _PRINTED[kind].findall(self.text)))
        return self._texts[kind]

    def values(self, kind: Kind, locale: str) -> set[str]:
        """Return the `comparable` values of the texts that obey the locale."""
        convention = convention_of(kind, locale)
        words = locale if kind == "date" else CONVENTIONS[kind][convention]
        if (kind, words) not in self._values:
            found = (readings(text, kind, words).get(convention) for text in self.texts(kind))
            self._values[kind, words] = set(filter(None, found))
        return self._values[kind, words]

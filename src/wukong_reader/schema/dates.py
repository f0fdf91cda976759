"""Reading a text that is exactly a day, a month and a year as a date."""

import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from wukong_reader.schema.eras import with_common_year
from wukong_reader.schema.locales import date_order, find_locale
from wukong_reader.schema.month_names import TOKEN, UNITS, Vocabulary, common_vocabulary, folded, own_vocabulary

ORDERS = ("mdy", "dmy", "ymd")
FIRST_SHORT_YEAR = 1950  # Two digits name a year of the century that starts here.
YEARS = range(1800, 2200)
BUDDHIST_YEARS_AHEAD = 543

_TWO_OR_THREE_NUMBERS = re.compile(r"\d{8}|\D*\d{1,4}(?:\D+\d{1,4}){1,2}\D*")
_FIRST_TO_LAST_DIGIT = re.compile(r"\d.*\d")
_THREE_NUMBERS = re.compile(r"\d+ ?([./-]) ?\d+ ?\1 ?\d+|\d\d? \d\d? \d{4}|\d{4} \d\d \d\d")
_WEEKDAY_IN_BRACKETS = re.compile(r" ?\((?:[月火水木金土日월화수목금토일]|[週周]?[一二三四五六日])\)$")
# Some language or other has a month like "set" or "out", so a foreign name needs a text that is plainly a date.
_PLAINLY_A_DATE = re.compile(
    r"\D*\d\d?\W{0,2}[^\W\d]\D{2,}(?:19|20)\d\d\D{0,5}"
    r"|[^\W\d]{3}\D*\d\d?\D+(?:19|20)\d\d"
    r"|(?:19|20)\d\d\D+[^\W\d]{3}\D+\d\d?\D*"
    r"|\D*\d\d? thang \d\d?\D+\d{4}"
    r"|\d\d?(?:[./-]? ?[^\W\d]{3,}\.? ?['/-]|[./-]?[^\W\d]{3,}\.?|\.? [^\W\d]{4,}\.? |\. [^\W\d]{3}\.? )\d\d"
)


class _Parts(NamedTuple):
    """A date's three parts as printed. The one at `named` is a month's name, which may mean any of `months`."""

    texts: list[str]
    named: int | None = None
    months: tuple[int, ...] = ()


def parse_date(text: str, locale: str) -> str | None:
    """Return the ISO date. The locale's order of day and month is tried first, and the others if it is impossible."""
    dates = dates_by_order(text, locale)
    return next((dates[order] for order in (date_order(locale), *ORDERS) if order in dates), None)


@lru_cache(maxsize=2**14)
def dates_by_order(text: str, locale: str) -> Mapping[str, str]:
    """Return the ISO date under each order that the text obeys. A date that no order bears on obeys them all."""
    parts = _parts(text, locale)
    if parts is None:
        return {}
    first, middle, last = parts.texts
    if parts.named is not None:
        day = _named_date(parts, parts.months[0], locale)
    elif len(first) == 4 or not UNITS.isdisjoint(text):
        day = _date(first, middle, last, locale)
    elif "thang" in folded(text):  # Vietnamese numbers its months, and this word stands before the number.
        day = _date(last, middle, first, locale)
    else:
        dates = {
            "mdy": _date(last, first, middle, locale),
            "dmy": _date(last, middle, first, locale),
            "ymd": _date(first, middle, last, locale) if len(last) == 2 or date_order(locale) == "ymd" else None,
        }
        return {order: day for order, day in dates.items() if day}
    return dict.fromkeys(ORDERS, day) if day else {}


def date_in_other_language(text: str, locale: str) -> str | None:
    """Return the other date that a text may be, as "listopada" is November in Polish and October in Croatian."""
    parts = _parts(text, locale)
    return _named_date(parts, parts.months[1], locale) if parts and len(parts.months) > 1 else None


def _parts(text: str, locale: str) -> _Parts | None:
    if not (text[:1].isalnum() and _TWO_OR_THREE_NUMBERS.fullmatch(text)):
        return None
    if len(text) == 8 and text.isdecimal():
        if _date(text[:4], text[4:6], text[6:], locale):
            return _Parts([text[:4], text[4:6], text[6:]])
        return _Parts([text[:2], text[2:4], text[4:]])
    if text.endswith(")"):
        text = _WEEKDAY_IN_BRACKETS.sub("", text)
    text = folded(with_common_year(text) or text)
    tokens = TOKEN.findall(text)
    if len(tokens) < 3 or not text.startswith(tokens[0]) or text[-1] in ",/'-":
        return None
    parts = _known_parts(text, tokens, own_vocabulary(locale))
    if parts is None and _PLAINLY_A_DATE.fullmatch(text):
        return _known_parts(text, tokens, common_vocabulary())
    return parts


def _known_parts(text: str, tokens: list[str], words: Vocabulary) -> _Parts | None:
    """Return the numbers and the month's name, or None if the text has other words."""
    texts = []
    for token in tokens:
        if token.isdecimal() or token in words.months:
            texts.append(token)
        elif token not in words.fillers and token not in words.weekdays:
            return None
    # Spanish "mar" is Tuesday as well as March, so it is a weekday only before a whole date.
    if len(texts) == 4 and tokens[0] == texts[0] and texts[0] in words.weekdays:
        del texts[0]
    named = [index for index, part in enumerate(texts) if not part.isdecimal()]
    if len(texts) != 3 or len(named) > 1:
        return None
    if named:
        return _Parts(texts, named[0], words.months[texts[named[0]]])
    # Three bare numbers need a date's separators: "1.10 20" is two numbers.
    numbers = _FIRST_TO_LAST_DIGIT.findall(text)[0]
    return _Parts(texts) if _THREE_NUMBERS.fullmatch(numbers) or not words.units.isdisjoint(tokens) else None


def _named_date(parts: _Parts, month: int, locale: str) -> str | None:
    one, other = (part for part in parts.texts if part.isdecimal())
    # Beside a month's name, a short year comes first only if it is no day, as in "76 NOV 19".
    if parts.named != 0 and (len(one) == 4 or int(one) > 31):
        return _date(one, str(month), other, locale)
    return _date(other, str(month), one, locale) if parts.named != 2 else None


def _date(year: str, month: str, day: str, locale: str) -> str | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    number = int(year)
    if len(year) == 2:
        number = FIRST_SHORT_YEAR + (number - FIRST_SHORT_YEAR) % 100
    elif number > YEARS.stop and find_locale(locale).language == "th":
        number -= BUDDHIST_YEARS_AHEAD
    try:
        return date(number, int(month), int(day)).isoformat() if number in YEARS else None
    except ValueError:
        return None

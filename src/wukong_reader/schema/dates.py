"""Reading a text as a date.

dateutil finds a date in almost anything, and fills in what is missing from today's. So it only gets texts that are
exactly a day, a month and a year.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from dateutil import parser

from wukong_reader.schema.locales import date_order, find_locale

FIRST_SHORT_YEAR = 1950  # Two digits name a year of the century that starts here.
YEARS = range(1800, 2200)

_TOKEN = re.compile(r"\d+|[年月日]|[^\d\s.,/'-]+")
_TWO_OR_THREE_NUMBERS = re.compile(r"\d{8}|\D*\d{1,4}(?:\D+\d{1,4}){1,2}\D*")
_FIRST_TO_LAST_DIGIT = re.compile(r"\d.*\d")
_THREE_NUMBERS = re.compile(r"\d+ ?([./-]) ?\d+ ?\1 ?\d+|\d\d? \d\d? \d{4}|\d{4} \d\d \d\d")
_ORDINAL_WORDS = ("st", "nd", "rd", "th", "er", "o", "of", "the", "day", "den")
_UNITS = frozenset("年月日号년월일")


class _FixedCentury(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year >= 100 else FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100


_PARSER = parser.parser(_FixedCentury())
_DEFAULT = datetime(2000, 1, 1)


@dataclass(frozen=True)
class _Vocabulary:
    """The words of a locale's dates, in lower case. `months` gives dateutil's name for each month.

    `fillers` are skipped. Among them are the `units`, which say what a number is, such as 月.
    """

    months: dict[str, str]
    weekdays: frozenset[str]
    fillers: frozenset[str]
    units: frozenset[str]


def parse_date(text: str, locale: str) -> str | None:
    """Return the ISO date. The locale's order of day and month is tried first, and the other if it is impossible."""
    if not _TWO_OR_THREE_NUMBERS.fullmatch(text):  # Most texts end here, which is quick.
        return None
    order = date_order(locale)
    if len(text) == 8 and text.isdecimal():
        return _date([text[:4], text[4:6], text[6:]], order) or _date([text[:2], text[2:4], text[4:]], order)
    parts = _parts(text, _vocabulary(locale))
    return _date(parts, order if _UNITS.isdisjoint(text) else "ymd") if len(parts) == 3 else None


def _parts(text: str, words: _Vocabulary) -> list[str]:
    """Return the numbers and month names, or nothing if the text has other words."""
    tokens = list(_TOKEN.finditer(text.casefold()))
    if len(tokens) < 3 or tokens[0].start() or text[-1] in ",/'-":
        return []
    # Spanish "mar" is Tuesday as well as March, so it is a weekday only before a whole date.
    if tokens[0][0] in words.weekdays and sum(it[0].isdecimal() or it[0] in words.months for it in tokens[1:]) == 3:
        del tokens[0]
    parts = []
    for token in (match[0] for match in tokens):
        if token.isdecimal() or token in words.months:
            parts.append(words.months.get(token, token))
        elif token not in words.fillers and token not in words.weekdays:
            return []
    if not all(map(str.isdecimal, parts)) or any(match[0] in words.units for match in tokens):
        return parts
    # Three bare numbers need a date's separators: "1.10 20" is two numbers.
    return parts if (numbers := _FIRST_TO_LAST_DIGIT.search(text)) and _THREE_NUMBERS.fullmatch(numbers[0]) else []


def _date(parts: list[str], order: str) -> str | None:
    first, middle, last = parts
    named = [part for part in parts if not part.isdecimal()]
    # Beside a month's name, a short year comes first only if it is no day, as in "76 NOV 19".
    year_first = first.isdecimal() and (
        len(first) == 4 or (int(first) > 31 if named else order == "ymd" and len(last) < 4)
    )
    year, other = (first, last) if year_first else (last, first)
    if len(named) > 1 or not year.isdecimal() or not (len(year) == 2 or (len(year) == 4 and int(year) in YEARS)):
        return None
    if any(part.isdecimal() and (len(part) > 2 or not 1 <= int(part) <= 31) for part in (middle, other)):
        return None
    if year_first and not named and int(middle) > 12:
        return None
    try:
        day_first = order == "dmy" and not year_first
        return _PARSER.parse("/".join(parts), _DEFAULT, dayfirst=day_first, yearfirst=year_first).date().isoformat()
    except ValueError:
        return None


@cache
def _vocabulary(locale: str) -> _Vocabulary:
    months = {name.lower(): names[0] for names in _FixedCentury.MONTHS for name in names}
    weekdays, fillers, units = {"tues", "thur", "thurs"}, set(_ORDINAL_WORDS), set(_UNITS)
    for known in (find_locale("en"), find_locale(locale)):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                weekdays.update(word for name in known.days[context][width].values() for word in _words(name))
                for number, name in known.months[context][width].items():
                    *before, last = _words(name)
                    # Some languages number their months ("tháng 2"), or put a word before them ("de març").
                    if any(word.isdecimal() for word in (*before, last)):
                        units.update(word for word in (*before, last) if not word.isdecimal())
                    else:
                        fillers.update(before)
                        months[last] = _FixedCentury.MONTHS[number - 1][0]
        for pattern in known.date_formats.values():
            fillers.update(_words(re.sub(r"%\(\w+\)s", " ", pattern.format)))
    # People shorten names further than the CLDR does, as in "Mär" and "Febr".
    for length in (3, 4):
        for name, month in list(months.items()):
            if {other for full, other in months.items() if full.startswith(name[:length])} == {month}:
                months[name[:length]] = month
    return _Vocabulary(months, frozenset(weekdays), frozenset(fillers | units), frozenset(units))


def _words(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold().replace("’", "'"))

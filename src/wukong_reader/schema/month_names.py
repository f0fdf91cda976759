"""The words of dates, from Babel's copy of the Unicode CLDR. All are in lower case, and have no accents."""

import pickle
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from babel.localedata import resolve_locale_filename

from wukong_reader.schema.locales import find_locale

# Where two languages give one name to different months, the earlier is the likelier.
COMMON_LANGUAGES = (
    *("de", "de_AT", "fr", "es", "pt", "it", "nl", "pl", "cs", "sk", "sv", "da", "no", "fi", "hu", "ro", "tr", "ru"),
    *("uk", "bg", "el", "hr", "sl", "sr", "sr_Latn", "et", "lv", "lt", "ca", "id", "ms", "vi", "ar", "hi"),
)
UNITS = frozenset("年月日号號년월일")
TOKEN = re.compile(r"\d+|[年月日]|[^\d\s.,/'-]+")

# People write these between a date's parts, and the CLDR's patterns lack them.
_FILLERS = ("st", "nd", "rd", "th", "er", "o", "°", "of", "the", "day", "den", "de", "del", "ngay", "nam")
_WEEKDAYS = ("tues", "thur", "thurs")
_OTHER_SPELLINGS = {"maerz": 3, "mrz": 3, "setiembre": 9}
_ACCENT = re.compile("[\u0300-\u036f]")
_UNACCENTED = str.maketrans("ıłđø’", "ildo'")
_PLACEHOLDER = re.compile(r"%\(\w+\)s")

LocaleData = Mapping[str, Any]


@dataclass(frozen=True)
class Vocabulary:
    """`months` has the numbers that a name may stand for, the likeliest first.

    `fillers` are skipped. Among them are the `units`, which say what a number is, such as 月.
    """

    months: Mapping[str, tuple[int, ...]]
    weekdays: frozenset[str]
    fillers: frozenset[str]
    units: frozenset[str]


def folded(text: str) -> str:
    """Return the text in lower case and without accents, which people and OCR both drop."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_UNACCENTED)


@cache
def own_vocabulary(locale: str) -> Vocabulary:
    """Return the words of the locale's language, and those of English."""
    languages = [find_locale(locale), find_locale("en")]
    return _vocabulary(
        {"months": language.months, "days": language.days, "date_formats": language.date_formats}
        for language in languages
    )


@cache
def common_vocabulary() -> Vocabulary:
    # A `Locale` would merge each language's data with its parents' and keep it all, which is several times as slow.
    files = [Path(resolve_locale_filename(language)) for language in ("en", *COMMON_LANGUAGES)]
    return _vocabulary(pickle.loads(file.read_bytes()) for file in files)


def _vocabulary(languages: Iterable[LocaleData]) -> Vocabulary:
    months = {name: [number] for name, number in _OTHER_SPELLINGS.items()}
    shortened: dict[str, list[int]] = {}
    weekdays = set(_WEEKDAYS)
    fillers = set(_FILLERS)
    units = set(UNITS)
    for language in languages:
        own_months = {}
        for number, name in _names(language, "months"):
            *before, last = _words(name)
            # Some languages number their months ("tháng 2"), or put a word before them ("de març").
            if any(word.isdecimal() for word in (*before, last)):
                units.update(word for word in (*before, last) if not word.isdecimal())
            else:
                fillers.update(before)
                own_months[last] = number
        for name, number in own_months.items():
            months.setdefault(name, []).append(number)
        for name, number in _shortened(own_months).items():
            shortened.setdefault(name, []).append(number)
        weekdays.update(word for _, name in _names(language, "days") for word in _words(name))
        for pattern in language.get("date_formats", {}).values():
            fillers.update(_words(_PLACEHOLDER.sub(" ", pattern.format)))
    meanings = {name: tuple(dict.fromkeys(numbers)) for name, numbers in (shortened | months).items()}
    return Vocabulary(meanings, frozenset(weekdays), frozenset(fillers | units), frozenset(units))


def _names(language: LocaleData, part: str) -> list[tuple[int, str]]:
    """Return the numbered names of the months or the days. A table that only points to another is no mapping."""
    contexts = [context for context in language.get(part, {}).values() if isinstance(context, Mapping)]
    tables = [context.get(width) for context in contexts for width in ("wide", "abbreviated")]
    return [pair for table in tables if isinstance(table, Mapping) for pair in table.items()]


def _shortened(months: Mapping[str, int]) -> dict[str, int]:
    """People shorten names further than the CLDR does, as in "Mär" and "Febr"."""
    meanings: dict[str, set[int]] = {}
    for name, number in months.items():
        for length in (3, 4):
            meanings.setdefault(name[:length], set()).add(number)
    return {start: min(numbers) for start, numbers in meanings.items() if len(numbers) == 1}


def _words(text: str) -> list[str]:
    return TOKEN.findall(folded(text))

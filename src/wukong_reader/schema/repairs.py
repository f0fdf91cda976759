"""Guessing the date or number in a text that OCR has garbled, such as "HAY 27*1991" or "1,2O0.00"."""

import re
from functools import cache, lru_cache

from babel.dates import get_month_names
from rapidfuzz import process
from rapidfuzz.distance import Hamming, Levenshtein

MIN_DIGITS = 3  # A text with fewer is too little to guess from.

_LOOK_ALIKES = str.maketrans("OoQDIil|!ZzSsBG&", "0000111112255866")
_LEADING_MONTH = re.compile(r"(\d{1,2}(?:th|st|nd|rd)?[ -]{0,2})?([^\W_]{3,9}?)(?=\W|\d{1,2}\W|$)(.*)")


@lru_cache(1 << 16)
def repaired_date(text: str, locale: str) -> str | None:
    """Return the text as it was likely printed if it is a date, for the parser to try."""
    if sum(map(str.isdigit, text)) >= MIN_DIGITS and (named := _with_month_name(text, locale)):
        return named
    if not _is_mostly_digits(text):
        return None
    return re.sub(r"\s*([/-])\s*", r"\1", text.translate(_LOOK_ALIKES))


@lru_cache(1 << 16)
def repaired_decimal(text: str) -> str | None:
    """Return the text as en_US would print it if it is a number with two decimals, for the parser to try."""
    if not _is_mostly_digits(text):
        return None
    # A letter at the front is more often a currency sign than a digit.
    figures = text[0] + text[1:].translate(_LOOK_ALIKES)
    figures = re.sub(r"(?<=\d) ?[^\d\s/] ?(?=\d{3}(?!\d))", ",", figures)
    figures = re.sub(r"(?<=\d)(?: ?[^\d\s/]{1,2} ?| )(?=\d\d$)", ".", figures)
    return figures if re.search(r"\.\d\d$", figures) else None


def _is_mostly_digits(text: str) -> bool:
    digits = sum(map(str.isdigit, text))
    return digits >= MIN_DIGITS and 3 * sum(map(str.isalpha, text)) <= digits


def _with_month_name(text: str, locale: str) -> str | None:
    """Return the text with its month spelled right, and the noise around its day and year removed."""
    if not (parts := _LEADING_MONTH.fullmatch(text)) or not any(map(str.isalpha, parts[2])):
        return None
    word = parts[2].casefold()
    distance = Levenshtein if len(word) > 4 else Hamming
    near = process.extract(word, _months(locale), scorer=distance.distance, score_cutoff=1 + (len(word) > 6))
    if len({name[:3] for name, errors, _ in near if errors == near[0][1]}) != 1:
        return None
    rest = re.sub(r"(?<=\d)[^\W\d]{1,2}(?=\W+\w{4}$)", "", parts[3]).translate(_LOOK_ALIKES)
    numbers = re.findall(r"\d+", (parts[1] or "") + " " + rest)
    return f"{numbers[0]} {near[0][0]} {numbers[1]}" if len(numbers) == 2 and len(numbers[1]) in (2, 4) else None


@cache
def _months(locale: str) -> list[str]:
    tables = (get_month_names(width, locale=it) for it in ("en", locale) for width in ("wide", "abbreviated"))
    return sorted({name.casefold().rstrip(".") for names in tables for name in names.values()})

"""Reading a text as an amount or a number.

Babel's own parser drops every grouping mark, so it reads OCR's "1,000,00" as 100000. Here the groups must be sound.
"""

import re
import unicodedata
from functools import cache, lru_cache

from babel.core import get_global
from babel.numbers import get_currency_precision, get_group_symbol, list_currencies

from wukong_reader.schema.locales import decimal_mark, find_locale, territory

_SHAPE = re.compile(
    r"(?P<before>\D{0,12}?)(?P<digits>(?:(?<![^\W\d])[.,] ?)?\d(?:[\d.,' ]*\d)?)"
    r"(?P<end>[.,]-{1,2}| ?\.)?(?P<after>\D{0,12})"
)
_SIGNS = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}
_CREDIT_OR_DEBIT = re.compile(r"(?<![A-Za-z])(?:(?P<credit>CR|Cr|cr)|DR|Dr)\.?$")
_SIGN = re.compile(r"[-+()]")
_SPACED_MARK = re.compile(r" ?([.,']) ?")
_MARK = re.compile(r"([.,' ])")
# The second form is India's.
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
# These are printed on documents in any language, but the CLDR lists each only for its own.
_COMMON_SYMBOLS = ("rm", "rs", "rp", "kr", "zł", "kč", "fr", "sfr", "dm", "rmb", "euro", "euros", "dollars", "元")
_FRANCS = ("fr", "sfr", "chf")
_CLOSED_BY_A_DASH = ("¥", "JP¥", "円", "JPY", "元", "NT$", "₩")
_COUNTRY = re.compile("[A-Z]{0,2}")
_WHOLE_SYMBOLS = {"円": "JPY", "₩": "KRW", "원": "KRW", "₫": "VND"}


def parse_number(text: str, locale: str) -> str | None:
    """Return a number without a currency as a plain decimal."""
    found = _parse(text, locale)
    return found[0] if found and not found[1] else None


def parse_amount(text: str, locale: str) -> str | None:
    """Return a plain decimal with at least two decimals, unless none are printed and the currency has none."""
    if not (found := _parse(text, locale)):
        return None
    whole, _, fraction = found[0].partition(".")
    return whole if not fraction and _is_whole(found[1], locale) else f"{whole}.{fraction:0<2}"


def _parse(text: str, locale: str) -> tuple[str, str] | None:
    """Return the plain decimal, and the currency as it is printed."""
    shape = _SHAPE.fullmatch(text)
    # A dash that stands apart after a number is a ruling or a tick, and no minus.
    if not shape or shape["after"] == " -":
        return None
    before = shape["before"]
    after = shape["after"]
    side = _CREDIT_OR_DEBIT.search(after)
    if side:
        after = after[: side.start()]
    currencies = [name for affix in (before, after) if (name := _SIGN.sub("", affix).strip())]
    if not all(is_currency(name, locale) for name in currencies):
        return None
    currency = currencies[-1] if currencies else ""
    digits = shape["digits"]
    if before.endswith("-") and _dash_is_zero(digits, currency, locale):
        before = before[:-1]
        digits = f"0{digits}"
    size = _size(digits, (shape["end"] or "").strip()[:1], locale)
    if size is None:
        return None
    if after.endswith("-") and "." not in size and _dash_closes(currency, locale):
        after = after[:-1]
    sign = _SIGNS.get(("".join(_SIGN.findall(before)), "".join(_SIGN.findall(after))))
    if sign is None:
        return None
    if side and side["credit"]:
        sign = "-"
    return (sign if size.strip("0.") else "") + size, currency


def _dash_is_zero(digits: str, currency: str, locale: str) -> bool:
    """Half a franc is "Fr. -.50" and half a euro "-,50", but an American's "-.50" is negative."""
    if len(digits) != 3 or digits[0] not in ".,":
        return False
    is_swiss = currency.lower().rstrip(".") in _FRANCS if currency else territory(locale) == "CH"
    return is_swiss or digits[0] == ","


def _dash_closes(currency: str, locale: str) -> bool:
    """In East Asia a dash ends a whole amount, so that nobody can add a digit."""
    return currency in _CLOSED_BY_A_DASH if currency else territory(locale) in ("JP", "TW", "KR")


def _size(printed: str, end: str, locale: str) -> str | None:
    """Read digits and their marks. `end` is a decimal mark with no digits after it, as in "160." and "160,-"."""
    digits = _SPACED_MARK.sub(r"\1", printed)
    # Where people do not group with spaces, "2 100.00" is a quantity and a price.
    if " " in digits and not _groups_with_spaces(locale):
        return None
    whole, fraction = digits, ""
    if marks := _MARK.findall(digits):
        mark = marks[-1]
        head, _, tail = digits.rpartition(mark)
        is_local = mark == decimal_mark(locale)
        if mark not in ".," or end:
            is_decimal = False
        elif len(marks) > 1:
            is_decimal = mark not in head or len(tail) == 2
        elif digits != printed:
            # "48. 75" has a stray space, but "5, 10" and "26. 1992" are two numbers.
            is_decimal = is_local and bool(head) and len(tail) == 2
        else:
            # The other mark is a slip of OCR or of a foreign writer.
            is_decimal = is_local or head == "0" or (bool(head) and len(tail) < 3)
        if is_decimal:
            whole, fraction = head, tail
    if not _GROUPED.fullmatch(whole) or (end and end in whole):
        return None
    return (_MARK.sub("", whole).lstrip("0") or "0") + (f".{fraction}" if fraction else "")


@cache
def _groups_with_spaces(locale: str) -> bool:
    return decimal_mark(locale) == "," or get_group_symbol(find_locale(locale)).isspace()


@lru_cache(maxsize=2**12)
def is_currency(name: str, locale: str) -> bool:
    """A sign may have a country or a code beside it, as in "US$" and "USD $". Codes count only in capitals."""
    letters = "".join(character for character in name if unicodedata.category(character) != "Sc")
    signs = len(name) - len(letters)
    if signs == 1 and _COUNTRY.fullmatch(letters if name[0].isalpha() else letters.strip()):
        return True
    letters = letters.strip().removesuffix(".")
    return signs < 2 and (letters in _codes() or letters.lower() in _symbols(locale))


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())


@cache
def _symbols(locale: str) -> frozenset[str]:
    own = (unicodedata.normalize("NFKC", it).lower().strip(".") for it in find_locale(locale).currency_symbols.values())
    return frozenset({*_COMMON_SYMBOLS, *_WHOLE_SYMBOLS, *own}) - {code.lower() for code in _codes()}


@cache
def _is_whole(currency: str, locale: str) -> bool:
    """Return whether the currency has no cents. "¥" is the yen in Japan, and the yuan in China."""
    code = _WHOLE_SYMBOLS.get(currency, currency)
    if currency in ("", "¥"):
        history = get_global("territory_currencies").get(territory(locale), ())
        code = next((name for name, _, until, is_tender in history if is_tender and not until), "")
    return code in _codes() and get_currency_precision(code) == 0

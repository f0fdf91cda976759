"""What a locale says about dates and numbers, from Babel's copy of the Unicode CLDR."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from wukong_reader.errors import SettingsError

# The CLDR records each country's standard. In these, people print something else.
_PRINTED_ORDERS = {"CA": "dmy", "ZA": "dmy", "SG": "dmy", "HK": "dmy", "MO": "dmy"}
_PRINTED_MARKS = {"ZA": ".", "CH": ".", "LI": "."}
# In these, day-first and month-first dates are both common.
_MIXED_ORDERS = frozenset({"CA", "PH"})


@cache
def find_locale(name: str) -> Locale:
    try:
        return Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise SettingsError(f"locale: {name!r} is unknown; give one like en_US, en_GB, de_DE or zh_CN") from error


@cache
def date_order(locale: str) -> str:
    """Return "mdy", "dmy" or "ymd"."""
    if printed := _PRINTED_ORDERS.get(territory(locale)):
        return printed
    pattern = find_locale(locale).date_formats["short"].pattern
    return "".join(dict.fromkeys(re.findall("[dmy]", re.sub("'.*?'", "", pattern).lower())))


@cache
def decimal_mark(locale: str) -> str:
    return _PRINTED_MARKS.get(territory(locale)) or get_decimal_symbol(find_locale(locale))


def mixes_date_orders(locale: str) -> bool:
    return territory(locale) in _MIXED_ORDERS


def territory(locale: str) -> str:
    return find_locale(locale).territory or ""

"""What a locale says about dates and numbers, from Babel's copy of the Unicode CLDR."""

import re
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from wukong_reader.errors import SettingsError


@cache
def find_locale(name: str) -> Locale:
    try:
        return Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise SettingsError(f"locale: {name!r} is unknown; give one like en_US, en_GB, de_DE or zh_CN") from error


@cache
def date_order(locale: str) -> str:
    """Return "mdy", "dmy" or "ymd"."""
    pattern = find_locale(locale).date_formats["short"].pattern
    return "".join(dict.fromkeys(re.findall("[dmy]", re.sub("'.*?'", "", pattern).lower())))


@cache
def decimal_mark(locale: str) -> str:
    return get_decimal_symbol(find_locale(locale))

"""Reading a text as a value of some type, and comparing values."""

import re
import unicodedata
from functools import lru_cache

from wukong_reader.schema.dates import parse_date
from wukong_reader.schema.decimals import parse_amount, parse_number
from wukong_reader.settings import ValueType

MAX_LENGTH = 64  # of a date or a number
PLAIN_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")

_PARSERS = {"date": parse_date, "amount": parse_amount, "number": parse_number}
_DIGIT = re.compile(r"\d")
_NO_BREAK_GROUPING = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
# Dashes and apostrophes become ASCII's, and the invisible marks of text direction go.
_PLAIN_MARKS = str.maketrans("‐‑‒–—−’‘ʼ٫٬", "------'''.'", "\u200b\u200e\u200f\u061c")


def parse_value(text: str, type: ValueType, locale: str) -> str | None:
    """Return the whole text as an ISO date, a plain decimal, or text with single spaces. None if it is not one.

    `locale`, such as en_US, settles 03/04/20 and 1.234, and gives the names of the months besides the English ones.
    """
    if type == "text":
        return " ".join(text.split()) or None
    if len(text) > MAX_LENGTH or not _DIGIT.search(text):
        return None
    return _parse_typed(text, type, locale)


@lru_cache(maxsize=2**16)
def _parse_typed(text: str, type: ValueType, locale: str) -> str | None:
    if not text.isascii():
        # A no-break space among digits is surely grouping, which an ordinary space need not be.
        text = unicodedata.normalize("NFKC", _NO_BREAK_GROUPING.sub("'", text)).translate(_PLAIN_MARKS)
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return _PARSERS[type](" ".join(text.split()), locale)


@lru_cache(maxsize=2**16)
def comparable(value: str, type: ValueType) -> str:
    """Return a key that is equal for equal values. Text, also in a typed field, counts by its letters and digits."""
    if type in ("amount", "number") and PLAIN_DECIMAL.fullmatch(value):
        whole, _, fraction = value.removeprefix("-").partition(".")
        size = f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}"
        # The point stays, so that no number has the key of unparsed text, such as 1880 that of "18 80".
        return f"-{size}" if value[0] == "-" and size != "0." else size
    folded = unicodedata.normalize("NFKC", value).casefold()
    if folded.isascii():
        return "".join(filter(str.isalnum, folded)) or value
    # The vowels of Indic scripts and of Thai are marks, and tell words apart.
    return "".join(it for it in folded if unicodedata.category(it)[0] in "LMN") or value

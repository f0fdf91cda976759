"""What the kinds' parsers share: cleaning a text before it is parsed, and the keys by which values are compared."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

MAX_LENGTH = 64  # of a date or a number
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
PLAIN_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")

Parser = Callable[[str, str], str | None]  # It takes a text and a locale.

_DIGIT = re.compile(r"\d")
_NO_BREAK_GROUPING = re.compile(r"(?<=\d)[\u00a0\u2007-\u200a\u202f](?=\d{3}(?!\d))")
# Dashes, the triangles that are a minus in Japan, and apostrophes become ASCII's. The marks of text direction go.
_PLAIN_MARKS = str.maketrans("‐‑‒–—−▲△’‘ʼ٫٬", "--------'''.'", "\u200b\u200e\u200f\u061c")
_RAISED_CENTS = re.compile(
    rf"(?<![\d.,])(?P<whole>\d{{1,3}}(?:[.,]\d{{3}})+|\d+)[.,]?(?P<cents>[{RAISED}]{{2}})(?![{RAISED}⁾])"
)
_FOOTNOTE = re.compile(rf"⁽?[{RAISED}]+(?:,[{RAISED}]+)*⁾?|[†‡]")


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def parse_figure(parser: Parser, text: str, locale: str) -> str | None:
    """Run the parser of dates or of numbers on a text, once its digits and marks are ASCII's."""
    if len(text) > MAX_LENGTH or not _DIGIT.search(text):
        return None
    return _parse_cleaned(parser, text, locale)


@lru_cache(maxsize=2**16)
def _parse_cleaned(parser: Parser, text: str, locale: str) -> str | None:
    return parser(cleaned(text), locale)


def cleaned(text: str) -> str:
    """Return a date or a number with ASCII's digits and marks. Two raised digits are cents, and others a footnote."""
    if not text.isascii():
        text = _FOOTNOTE.sub("", _RAISED_CENTS.sub(_with_lowered_cents, text))
        # A no-break space among digits is surely grouping, which an ordinary space need not be.
        text = unicodedata.normalize("NFKC", _NO_BREAK_GROUPING.sub("'", text)).translate(_PLAIN_MARKS)
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return single_spaced(text)


def _with_lowered_cents(amount: re.Match[str]) -> str:
    mark = "," if "." in amount["whole"] else "."
    return amount["whole"] + mark + unicodedata.normalize("NFKC", amount["cents"])


@lru_cache(maxsize=2**16)
def comparable_text(text: str) -> str:
    """Return the text's letters and digits in lower case, or the text itself if it has none."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    if folded.isascii():
        return "".join(filter(str.isalnum, folded)) or text
    # The vowels of Indic scripts and of Thai are marks, and tell words apart.
    return "".join(character for character in folded if unicodedata.category(character)[0] in "LMN") or text


@lru_cache(maxsize=2**16)
def comparable_decimal(value: str) -> str:
    """Return a key that is equal for equal numbers. What is no plain decimal counts as text."""
    if not PLAIN_DECIMAL.fullmatch(value):
        return comparable_text(value)
    whole, _, fraction = value.removeprefix("-").partition(".")
    # The point stays, so that no number has the key of unparsed text, such as 1880 that of "18 80".
    size = f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}"
    return f"-{size}" if value[0] == "-" and size != "0." else size

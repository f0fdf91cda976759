"""Splitting text into words and joining them again, also for scripts that are written without spaces."""

import re
from collections.abc import Iterable, Iterator

# Chinese and Japanese, and their punctuation, are written without spaces. Each such character counts as a word.
_UNSPACED = (
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f"
    "\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff9f\U00020000-\U000323af"
)
_FULL_WIDTH = "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uffe0-\uffe6"  # digits, Latin letters and currency signs
_MARKS = "\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\uff9e\uff9f\U000e0100-\U000e01ef"  # part of the character before
UNSPACED = re.compile(f"[{_UNSPACED}]")
# Korean borrows Chinese characters and punctuation, but has spaces.
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7a3]")
_WIDE = re.compile(f"[{_UNSPACED}{_FULL_WIDTH}]")
_WIDE_OR_PUNCTUATION = re.compile(rf"[\W_{_UNSPACED}{_FULL_WIDTH}{_MARKS}]+")
# A colon after a Chinese key is no part of the value that follows it.
_PIECE = re.compile(rf"[{_UNSPACED}][{_MARKS}]*|[^\w\s:{_UNSPACED}]*:|[^\s{_UNSPACED}]+")


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(UNSPACED.search(text)) and not _HANGUL.search(text)


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each word's start and end offsets. Among Chinese characters, a number or a Latin word stays whole."""
    for run in re.finditer(r"\S+", text):
        pieces = _PIECE.finditer(text, *run.span()) if is_unspaced(run[0]) else [run]
        yield from (piece.span() for piece in pieces)


def join_words(words: Iterable[str]) -> str:
    """Join words with spaces, except beside a Chinese or Japanese character and the punctuation that touches it."""
    text = " ".join(words)
    if not _WIDE.search(text):
        return text
    if _HANGUL.search(text):
        return re.sub(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])", "", text)
    return _WIDE_OR_PUNCTUATION.sub(lambda run: run[0].replace(" ", "") if _WIDE.search(run[0]) else run[0], text)

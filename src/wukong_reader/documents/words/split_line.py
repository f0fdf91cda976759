"""Estimating word boxes for sources that give one box to several words."""

import unicodedata
from collections.abc import Iterable
from itertools import accumulate

from wukong_reader.page import Word
from wukong_reader.page.geometry import Box
from wukong_reader.page.spacing import is_unspaced, word_spans

_VERTICAL_ASPECT = 1.5


def line_words(text: str, box: Box, line: int) -> list[Word]:
    """Split an upright line into words, and give each the part of the box that its characters take."""
    text = text.strip()
    return words_at(text, word_spans(text), box, line)


def words_at(text: str, spans: Iterable[tuple[int, int]], box: Box, line: int) -> list[Word]:
    """Split a line as `line_words` does, but into words that start and end at the given offsets in the text."""
    x0, y0, x1, y1 = box
    downwards = runs_downwards(text, box)
    low, high = (y0, y1) if downwards else (x0, x1)
    offsets = [0, *accumulate(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)]

    def part(start: int, end: int) -> Box:
        first, last = (
            high if index == len(text) else low + (high - low) * offsets[index] / offsets[-1] for index in (start, end)
        )
        return (x0, first, x1, last) if downwards else (first, y0, last, y1)

    return [Word(text[start:end], part(start, end), line) for start, end in spans]


def runs_downwards(text: str, box: Box) -> bool:
    return box[3] - box[1] > _VERTICAL_ASPECT * (box[2] - box[0]) and is_unspaced(text)

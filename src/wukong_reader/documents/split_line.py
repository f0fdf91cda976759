"""Word boxes for sources that give one box a textline."""

import re

from wukong_reader.geometry import Box
from wukong_reader.page import Word


def line_words(text: str, box: Box, line: int) -> list[Word]:
    """The words of a horizontal line, each with the share of the box that its characters take."""
    text = text.strip()
    x0, y0, x1, y1 = box

    def at(character: int) -> float:
        return x1 if character == len(text) else x0 + (x1 - x0) * character / len(text)

    return [Word(word[0], (at(word.start()), y0, at(word.end()), y1), line) for word in re.finditer(r"\S+", text)]

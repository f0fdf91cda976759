"""A page as rows of lines, for the rules that split and sort documents."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from wukong_reader.page import Page
from wukong_reader.page.geometry import Box, union
from wukong_reader.page.spacing import join_words

WORD = re.compile(r"[^\W\d_]{3,}|[^\W\d_\x00-\u2fff]")  # One Chinese character is a word.
MIN_PROSE_WORDS = 10  # in a line


class Line(NamedTuple):
    text: str
    box: Box

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


def rows_of(page: Page) -> list[list[Line]]:
    """Group an upright page's lines that are level with each other, from the top down and from left to right."""
    lines = []
    for _, grouped in groupby(page.words, lambda word: word.line):
        words = list(grouped)
        lines.append(Line(join_words(word.text for word in words), union(word.box for word in words)))
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and line.middle < rows[-1][0].box[3]:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box[0]) for row in rows]


def is_prose(text: str) -> bool:
    return len(text.split()) >= MIN_PROSE_WORDS and len(WORD.findall(text)) >= MIN_PROSE_WORDS // 2


def is_mostly_prose(rows: Sequence[Sequence[Line]]) -> bool:
    texts = [line.text for row in rows for line in row]
    in_prose = sum(len(text.split()) for text in texts if is_prose(text))
    return 2 * in_prose > sum(len(text.split()) for text in texts)

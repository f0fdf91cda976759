"""Estimating a page's rotation from the direction in which its supplied OCR words run."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from wukong_reader.page import Word

_MIN_VOTES = 3


def rotation_of(words: Sequence[Word]) -> int:
    """Return the clockwise turn that makes the words upright, judged by the step to the next word in each line."""
    votes: Counter[int] = Counter()
    for first, second in pairwise(words):
        if first.line == second.line and _shows_direction(first) and _shows_direction(second):
            across = second.box[0] + second.box[2] - first.box[0] - first.box[2]
            down = second.box[1] + second.box[3] - first.box[1] - first.box[3]
            if abs(across) >= abs(down):
                votes[0 if across >= 0 else 180] += 1
            else:
                votes[270 if down > 0 else 90] += 1
    rotation, count = max(votes.items(), key=lambda vote: vote[1], default=(0, 0))
    return rotation if count >= max(_MIN_VOTES, 2 / 3 * votes.total()) else 0


def _shows_direction(word: Word) -> bool:
    """Return whether the word is in a script that always runs from left to right.

    Arabic and Hebrew run leftwards on an upright page, and Chinese and Japanese may run downwards.
    """
    return any(
        unicodedata.bidirectional(character) == "L" and unicodedata.east_asian_width(character) not in "WF"
        for character in word.text
    )

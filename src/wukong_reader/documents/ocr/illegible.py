"""Finding the lines that the recogniser could not read, as happens with a script that it lacks.

Its score alone does not tell: it often passes over unknown letters, and is sure of the few that it writes. So a line is
also checked for ink that no character accounts for. Ink is measured along the line, in line heights.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from wukong_reader.page.spacing import is_unspaced

_HEIGHT = 32
_MIN_SPACE = 0.25
# A character accounts for the ink within this many line heights of its centre.
_REACH, _WIDE_REACH = 0.35, 0.5
# A line is suspect if this much ink was skipped, or if less was but it is a large share of the line.
_MIN_SKIPPED, _MIN_SKIPPED_OF_SHORT_LINE, _MIN_SKIPPED_SHARE = 1.5, 0.9, 0.25
# Hebrew and Thai come out as look-alike Latin letters with low scores. So does any print that is too small.
_MAX_GUESSED_SCORE, _MIN_GUESSED_PIXELS, _MIN_GUESSED_INK = 0.88, 20, 2
# One signature or smudge stays under these, unless it is much of the page.
_MIN_PAGE_SKIPPED, _MIN_PAGE_GUESSED, _MIN_PAGE_SHARE = 1.5, 4, 0.25
# The recogniser has Greek letters for formulas, but not the accented ones that Greek words need.
_GREEK_WORD = re.compile(r"(?=\w{5})\w*?[Α-ω]\w*?[Α-ω]")


class LineInk(NamedTuple):
    """A line's ink, and how much of it the recogniser skipped or only guessed at."""

    total: float
    skipped: float
    guessed: float


def measure_line(crop: np.ndarray, text: str, score: float, centres: Sequence[float]) -> LineInk:
    """`crop` is the line in BGR. `centres` places each character other than a space along it, from 0 to 1."""
    inked = _inked_columns(crop)
    reaches = [_WIDE_REACH if is_unspaced(character) else _REACH for character in "".join(text.split())]
    distances = np.abs(np.arange(len(inked))[:, None] - np.array(centres) * len(inked)) / _HEIGHT
    total, skipped = inked.sum() / _HEIGHT, (inked & ~(distances <= reaches).any(axis=1)).sum() / _HEIGHT
    skips = skipped >= _MIN_SKIPPED or skipped >= max(_MIN_SKIPPED_OF_SHORT_LINE, _MIN_SKIPPED_SHARE * total)
    guesses = score < _MAX_GUESSED_SCORE and len(crop) >= _MIN_GUESSED_PIXELS and total >= _MIN_GUESSED_INK
    is_rule = not any(map(str.isalnum, text))  # A row of asterisks scores low too.
    return LineInk(
        total, skipped if skips else 0, total if (guesses and not is_rule) or _GREEK_WORD.search(text) else 0
    )


def illegible_lines(lines: Sequence[LineInk]) -> set[int]:
    """Return the indices of the suspect lines, or none if together they are too little to doubt the page."""
    suspect = {index for index, line in enumerate(lines) if line.skipped or line.guessed}
    is_enough = (
        sum(line.skipped for line in lines) >= _MIN_PAGE_SKIPPED
        or sum(line.guessed for line in lines) >= _MIN_PAGE_GUESSED
        or share_of_ink(lines, suspect) >= _MIN_PAGE_SHARE
    )
    return suspect if is_enough else set()


def share_of_ink(lines: Sequence[LineInk], chosen: set[int]) -> float:
    return sum(lines[index].total for index in chosen) / sum(line.total for line in lines) if chosen else 0


def widen_to_gaps(crop: np.ndarray, start: float, end: float) -> tuple[float, float]:
    """Widen a stretch of a line, given in fractions of its length, to the spaces on either side."""
    inked, gap = _ink(crop).any(axis=0), round(_MIN_SPACE * _HEIGHT)
    spaces = np.flatnonzero(np.convolve(inked, np.ones(gap))[gap // 2 :][: len(inked)] == 0) / len(inked)
    return spaces[spaces < start].max(initial=0), spaces[spaces > end].min(initial=1)


def _inked_columns(crop: np.ndarray) -> np.ndarray:
    """Return whether a letter crosses the middle of each column. Dots, dashes and the rules of a table do not count."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(_ink(crop))
    heights = statistics[:, cv2.CC_STAT_HEIGHT]
    is_letter = (heights >= _HEIGHT / 4) & (heights < _HEIGHT)
    is_letter[0] = False  # This label is the paper.
    return is_letter[labels[_HEIGHT // 3 : -(_HEIGHT // 3)]].any(axis=0)


def _ink(crop: np.ndarray) -> np.ndarray:
    """Return the line at a fixed height, as 1 for ink and 0 for paper."""
    size = max(round(crop.shape[1] * _HEIGHT / len(crop)), 1), _HEIGHT
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if ink.mean() > 0.5 and ink[[0, -1]].mean() > 0.5:  # The text is light on dark.
        ink = 1 - ink
    # An underline would join the letters that touch it, and the gaps between them.
    return cv2.subtract(ink, cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 2 * _HEIGHT + 1), np.uint8)))

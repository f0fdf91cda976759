"""Clearing the illegible areas of what is no text: rules of asterisks, and the masks of card numbers.

The recogniser loses count in a long run of one symbol, so such a line looks half read. The run is found from the
ink, which repeats, and what else is on its line is read again without it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from wukong_reader.documents.box_arrays import centred_in, shared_area
from wukong_reader.documents.ocr.formats.selection_marks import with_marks
from wukong_reader.documents.ocr.illegible import measure_line
from wukong_reader.documents.ocr.line_words import words_of_line
from wukong_reader.documents.ocr.quads import bounds
from wukong_reader.documents.ocr.rereading import read_again
from wukong_reader.documents.ocr.scan import Patch, Scan, boxes_of
from wukong_reader.documents.warned_areas import separate_areas
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box
from wukong_reader.page.geometry import area as area_of

_HEIGHT = 24  # A row is scaled to this many pixels.
_PERIODS = range(8, 44)
_MIN_REPEATS = 4
_MIN_LIKENESS = 0.8
# These are in the height of a row's ink.
_MAX_GAP = 4
_MIN_REST = 0.3
_CONTEXT = 1.5
_MAX_STRAY_SYMBOLS = 2
_MARGIN = 0.25
_MAX_ROWS = 12
_MIN_SCORE = 0.8
# An asterisk may be read as X or K.
_TEXT = re.compile("(?![xXkK])[0-9A-Za-z]")
_RUN_OF_TEXT = re.compile("[0-9oOlI]")
_MASK = re.compile(r"^\W*[#*xX]+")


class Cleared(NamedTuple):
    words: list[Word]
    illegible: list[Box]


def clear_decoration(scan: Scan, words: Sequence[Word], areas: Sequence[Box]) -> Cleared:
    """Return the words with those that stand beside a run of symbols, and the parts of the areas that stay unread."""
    cleared = Cleared(list(words), [])
    for area in areas:
        rows = _rows(scan.patch(area))
        unread = [part for row in rows[:_MAX_ROWS] for part in _clear_row(scan, row, cleared.words)] + rows[_MAX_ROWS:]
        # A line keeps the detector's box, which holds its faint parts too.
        is_unchanged = unread == rows and len(separate_areas(rows)) <= 1
        cleared.illegible.extend([area] if is_unchanged else unread)
    return cleared


def is_decoration(scan: Scan, area: Box) -> bool:
    """Return whether an area holds runs of symbols and nothing else."""
    cleared = clear_decoration(scan, [], [area])
    return not cleared.words and not cleared.illegible


def _rows(patch: Patch) -> list[Box]:
    """Return the boxes of the separate lines in an area, without the edges of its neighbours that reach into it."""
    profile = patch.ink.sum(axis=1)
    bands = _stretches(profile > 0.04 * profile.max())
    tallest = max((bottom - top for top, bottom in bands), default=0)
    rows = []
    for top, bottom in bands:
        is_cut = top == 0 or bottom == len(profile)
        if bottom - top < (0.7 if is_cut else 0.35) * tallest:
            continue
        for left, right in _stretches(patch.ink[top:bottom].any(axis=0), bridged=_MAX_GAP * (bottom - top)):
            rows.append((patch.left + left, patch.top + top, patch.left + right, patch.top + bottom))
    return [(float(x0), float(y0), float(x1), float(y1)) for x0, y0, x1, y1 in rows]


def _stretches(marked: np.ndarray, bridged: float = 0) -> list[tuple[int, int]]:
    """Return the start and end of each run of true values. A gap of up to `bridged` values does not end one."""
    places = np.flatnonzero(marked)
    runs = np.split(places, np.flatnonzero(np.diff(places) > bridged + 1) + 1) if len(places) else []
    return [(int(run[0]), int(run[-1]) + 1) for run in runs]


def _clear_row(scan: Scan, row: Box, words: list[Word]) -> list[Box]:
    """Change the `words` to what the row has beside its runs, and return the parts of it that stay unread."""
    left, top, _, bottom = row
    height = bottom - top
    patch = scan.patch(row)
    is_run = np.zeros(patch.ink.shape[1], bool)
    for start, end in _repeating(patch.ink):
        sample = read_again(scan, (left + start, top, left + min(end, start + 4 * height), bottom), _MARGIN)[0].text
        if not _RUN_OF_TEXT.search(sample):  # The zeros of a large number repeat too.
            is_run[start:end] = True
    if not is_run.any():
        return [row]
    for start, end in _stretches(is_run):
        run = np.array([left + start, top, left + end, bottom])
        words[:] = [word for word in words if not _is_guess_at(word, run)]
    stretches = _stretches(patch.ink.any(axis=0) & ~is_run, bridged=2 * height)
    rests = [(left + start, top, left + end, bottom) for start, end in stretches if end - start > _MIN_REST * height]
    return [rest for rest in rests if not _read_rest(scan, rest, row, words)]


def _is_guess_at(word: Word, run: np.ndarray) -> bool:
    return not word.text.isascii() and bool(centred_in(np.array(word.box), run))


def _repeating(ink: np.ndarray) -> list[tuple[int, int]]:
    """Return the stretches of columns in which one shape is repeated."""
    scale = _HEIGHT / len(ink)
    width = max(round(ink.shape[1] * scale), 1)
    strip = cv2.resize(ink.astype(np.float32), (width, _HEIGHT), interpolation=cv2.INTER_AREA)
    strip = cv2.GaussianBlur(strip, (0, 0), 1.2)
    repeats = np.zeros(width, bool)
    for period in _PERIODS:
        if width < _MIN_REPEATS * period:
            break
        for start, end in _stretches(_likeness(strip, period) > _MIN_LIKENESS):
            # A window of one period is compared with the next, so the run ends two periods after the last match.
            stop = end + 2 * period - 1
            if stop - start >= _MIN_REPEATS * period:
                repeats[start:stop] = True
    has_ink = ink.any(axis=0)
    runs = [(round(start / scale), min(round(end / scale), len(has_ink))) for start, end in _stretches(repeats)]
    return [(start, end) for start, end in runs if has_ink[start:end].any()]


def _likeness(strip: np.ndarray, period: int) -> np.ndarray:
    """Return the correlation of each window of one period with the next window. Blank paper is like nothing."""

    def summed(values: np.ndarray) -> np.ndarray:
        return np.convolve(values.sum(axis=0), np.ones(period), "valid") / (period * len(strip))

    means = summed(strip)
    variances = (summed(strip * strip) - means**2).clip(0)
    covariances = summed(strip[:, :-period] * strip[:, period:]) - means[:-period] * means[period:]
    return covariances / np.sqrt(variances[:-period] * variances[period:]).clip(0.02)


def _read_rest(scan: Scan, rest: Box, row: Box, words: list[Word]) -> bool:
    """Add what stands beside a run to the `words`, and return whether it could be read."""
    left, top, right, bottom = rest
    height = bottom - top
    # A few of the symbols are read too, since the run's end is known only roughly.
    wider = max(left - _CONTEXT * height, row[0]), top, min(right + _CONTEXT * height, row[2]), bottom
    line, pixels = read_again(scan, wider, _MARGIN)
    scores = [score for letter, score in zip(line.text, line.character_scores, strict=True) if _TEXT.match(letter)]
    if not scores:
        return right - left < _MAX_STRAY_SYMBOLS * height
    if min(scores) < _MIN_SCORE or measure_line(pixels, line.text, line.score, line.centres).skipped:
        return False
    known = boxes_of(words)
    new = []
    for text, quad in words_of_line(line):
        box = bounds(quad)
        if _TEXT.search(text) and shared_area(known, np.array(box)).sum() < 0.3 * area_of(box):
            new.append(Word(_MASK.sub("****", text) if text[-1].isdigit() else text, box, 0))
    if new:
        words[:] = with_marks(words, new)
    return True

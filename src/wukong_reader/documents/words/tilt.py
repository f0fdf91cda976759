"""Measuring by how much an upright page is tilted, and straightening its words, from their boxes alone.

A tilt is an angle in radians, and is positive if the rows run down to the right.
"""

import math
from dataclasses import replace

import numpy as np

from wukong_reader.documents.box_arrays import centres, sides
from wukong_reader.page import Page, Word

_STEP = math.radians(0.2)
_ANGLES = _STEP * np.arange(-60, 61)
_STRAIGHT = len(_ANGLES) // 2
_MIN_LINES = 4
# A page is straight if a row drifts by less than this many word heights across its text.
_MIN_DRIFT = 0.4
# A line shows its slope if the centres of its first and last word are this many word heights apart.
_MIN_RUN = 2
_MIN_SLOPING_LINES = 3
_MIN_AGREEING_SHARE = 0.8
# The lines' own slope is rough, so the rows may correct it by this much.
_MAX_CORRECTION = math.radians(0.8)
# Where the lines are level, columns or rows must align this many times better when tilted, and in this many more pairs.
_MIN_GAIN = 1.3
_MIN_GAINED_PAIRS = 5
_BINS_PER_HEIGHT = 6
_MAX_BINS = 2000


def straightened(page: Page) -> Page:
    """Return an upright page with its words where they would lie without its tilt. A straight page is not changed.

    The result serves to compare the words' places with each other. Its boxes no longer match the page's image.
    """
    boxes = np.array([word.box for word in page.words], float).reshape(-1, 4)
    line_of = np.unique([word.line for word in page.words], return_inverse=True)[1]
    tilt = measure_tilt(boxes, line_of)
    if not tilt:
        return page
    level = _levelled(boxes, line_of, tilt, np.array([page.width, page.height]) / 2).tolist()
    words = (Word(word.text, tuple(box), word.line) for word, box in zip(page.words, level, strict=True))
    return replace(page, words=tuple(words))


def measure_tilt(boxes: np.ndarray, line_of: np.ndarray) -> float:
    """Return the tilt of words with `boxes` [W, 4] on the lines `line_of` [W], or 0 if it is too small to matter."""
    if line_of.max(initial=0) + 1 < _MIN_LINES:
        return 0.0
    height = float(np.median(sides(boxes)[:, 1]))
    if height <= 0:
        return 0.0
    lines = _line_boxes(boxes, line_of)
    slope = _slope_within_lines(boxes, line_of, height)
    tilt = _tilt_of_columns(lines, height) if slope is None else _tilt_of_rows(lines, height, slope)
    width = lines[:, 2].max() - lines[:, 0].min()
    return tilt if abs(tilt) * width >= _MIN_DRIFT * height else 0.0


def _line_boxes(boxes: np.ndarray, line_of: np.ndarray) -> np.ndarray:
    order = np.argsort(line_of, kind="stable")
    starts = np.flatnonzero(np.diff(line_of[order], prepend=-1))
    return np.hstack([np.minimum.reduceat(boxes[order, :2], starts), np.maximum.reduceat(boxes[order, 2:], starts)])


def _slope_within_lines(boxes: np.ndarray, line_of: np.ndarray, height: float) -> float | None:
    """Return the angle at which the words of a line follow each other, or None unless most lines lean one way."""
    middles = centres(boxes)
    order = np.lexsort((middles[:, 0], line_of))
    starts = np.flatnonzero(np.diff(line_of[order], prepend=-1))
    ends = np.append(starts[1:], len(order))
    steps = middles[order[ends - 1]] - middles[order[starts]]
    steps = steps[(steps[:, 0] > _MIN_RUN * height) & (abs(steps[:, 1]) < 0.3 * steps[:, 0])]
    if len(steps) < _MIN_SLOPING_LINES:
        return None
    angles = np.arctan2(steps[:, 1], steps[:, 0])
    # A long line shows the angle better, since one tall letter moves its ends less.
    weights = steps[:, 0] / steps[:, 0].sum()
    order = np.argsort(angles)
    median = float(angles[order][np.searchsorted(weights[order].cumsum(), 0.5)])
    agrees = np.sign(median) * angles > _STEP / 2
    return median if weights[agrees].sum() >= _MIN_AGREEING_SHARE else None


def _tilt_of_rows(lines: np.ndarray, height: float, slope: float) -> float:
    """Return the angle near the lines' own slope at which the cells of each row align best."""
    angles = _ANGLES[abs(_ANGLES - slope) <= _MAX_CORRECTION]
    if not len(angles):
        return slope
    pairs = _row_pairs(lines, angles, height) + 1
    # Prose has no cells to align, so the lines' slope decides between angles that do equally well.
    return float(angles[np.argmax(pairs * (1 - 0.2 * abs(angles - slope) / _MAX_CORRECTION))])


def _tilt_of_columns(lines: np.ndarray, height: float) -> float:
    """Return the angle at which the lines' edges align best, if the rows agree, or else 0.

    Some OCR gives a line one box or a level baseline, so that only the places of whole lines show the tilt.
    """
    middles = centres(lines)[:, 1]
    shifts = np.tan(_ANGLES)[:, None] * middles
    columns = _aligned_pairs(lines[:, 0] + shifts, height) + _aligned_pairs(lines[:, 2] + shifts, height)
    best = int(columns.argmax())
    if columns[best] < columns[_STRAIGHT] + 1:
        return 0.0
    tilt = _tilt_of_rows(lines, height, float(_ANGLES[best]))
    tilted_rows, straight_rows = _row_pairs(lines, np.array([tilt, 0]), height)
    is_clear = _is_far_better(columns[best], columns[_STRAIGHT]) or _is_far_better(tilted_rows, straight_rows)
    return tilt if is_clear and tilted_rows > straight_rows else 0.0


def _is_far_better(tilted_pairs: float, straight_pairs: float) -> bool:
    return tilted_pairs >= max(_MIN_GAIN * straight_pairs, straight_pairs + _MIN_GAINED_PAIRS)


def _row_pairs(lines: np.ndarray, angles: np.ndarray, height: float) -> np.ndarray:
    middles = centres(lines)
    return _aligned_pairs(middles[:, 1] - np.tan(angles)[:, None] * middles[:, 0], height)


def _aligned_pairs(places: np.ndarray, height: float) -> np.ndarray:
    """Return about how many pairs of the `places` [angles, lines] nearly coincide at each angle."""
    places = places - places.min(axis=1, keepdims=True)
    bins = (places / max(height / _BINS_PER_HEIGHT, places.max() / _MAX_BINS)).astype(int)
    width = int(bins.max()) + 3
    bins += width * np.arange(len(places))[:, None]
    counts = np.bincount(bins.ravel(), minlength=width * len(places))
    # A pair counts for less the further apart its bins are.
    partners = (counts[bins] - 1) / 2 + 0.7 * counts[bins + 1] + 0.3 * counts[bins + 2]
    return partners.sum(axis=1)


def _levelled(boxes: np.ndarray, line_of: np.ndarray, tilt: float, pivot: np.ndarray) -> np.ndarray:
    """Turn the words about the pivot, and take from their boxes the height that the tilt had added."""
    lines = _line_boxes(boxes, line_of)[line_of]
    middles = centres(boxes)
    sizes = sides(boxes)
    # Words that their source has set level show only where their whole line lies.
    is_set_level = np.bincount(line_of, lines[:, 3] - boxes[:, 3] > 0.25 * abs(tilt) * sides(lines)[:, 0]) == 0
    measured = np.where(is_set_level[line_of, None], lines, boxes)
    middles[:, 1] += math.tan(tilt) * (middles[:, 0] - centres(measured)[:, 0])
    lowest = np.minimum(sizes[:, 1], np.percentile(sizes[:, 1], 25))
    sizes[:, 1] = np.maximum(sizes[:, 1] - abs(math.sin(tilt)) * sides(measured)[:, 0], lowest)
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    middles = (middles - pivot) @ turn + pivot
    middles -= np.minimum((middles - sizes / 2).min(axis=0), 0)
    return np.hstack([middles - sizes / 2, middles + sizes / 2])

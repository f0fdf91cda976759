"""Estimating the size of a page's letters from its connected components, before any network has run."""

from typing import NamedTuple

import cv2
import numpy as np

_WINDOW, _MIN_CONTRAST = 25, 15
_MIN_SIZE, _MAX_ASPECT = 4, 3
# Dots, specks and the holes in letters fill more of their box than strokes do.
_MAX_FILL = 0.65
# Print is told from dirt by this many shapes of one size in a square that is so many of them wide.
_MIN_NEIGHBOURS, _NEIGHBOURHOOD = 4, 8


class LetterSize(NamedTuple):
    """The longer side of a letter in pixels, which is the same whichever way the page lies."""

    typical: float
    smallest: float


def measure_letters(grey: np.ndarray) -> LetterSize | None:
    """Return None if nothing looks like print. A few words are enough to set the smallest size."""
    background = cv2.blur(grey, (_WINDOW, _WINDOW))
    dark, light = cv2.subtract(background, grey), cv2.subtract(grey, background)
    sizes = np.concatenate([_letter_sizes(contrast > _MIN_CONTRAST) for contrast in (dark, light)])
    return LetterSize(float(np.median(sizes)), float(sizes.min())) if len(sizes) else None


def _letter_sizes(ink: np.ndarray) -> np.ndarray:
    left, top, width, height, area = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:].T
    size = np.maximum(width, height)
    is_letter = (size >= _MIN_SIZE) & (size <= _MAX_ASPECT * np.minimum(width, height))
    is_letter &= area <= _MAX_FILL * width * height
    left, top, size = left[is_letter], top[is_letter], size[is_letter]
    half_octave = np.floor(2 * np.log2(size))
    side = _NEIGHBOURHOOD * 2 ** (half_octave / 2)
    squares = np.stack([half_octave, left // side, top // side], axis=1)
    _, square, counts = np.unique(squares, axis=0, return_inverse=True, return_counts=True)
    return size[counts[square] >= _MIN_NEIGHBOURS]

"""A page's upright pixels, for the steps that compare what OCR has read with the ink."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from PIL.Image import Image

from wukong_reader.documents.words.assemble import clamp_box
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box

_MAX_PIXELS = 9_000_000
_MIN_CONTRAST = 40


class Patch(NamedTuple):
    """A part of a scan. `ink` is 1 for ink and 0 for paper, and starts at the pixel `left`, `top`."""

    ink: np.ndarray
    left: int
    top: int


class Scan:
    """Boxes are in its pixels."""

    def __init__(self, image: Image, rotation: int) -> None:
        """`rotation` is the clockwise turn that makes the image upright."""
        shrink = int(np.ceil(np.sqrt(image.width * image.height / _MAX_PIXELS)))
        grey = np.asarray(image.convert("L").reduce(shrink))
        self.grey = np.ascontiguousarray(np.rot90(grey, -rotation // 90))
        self.height, self.width = self.grey.shape

    def in_pixels(self, fractions: Box) -> Box:
        x0, y0, x1, y1 = fractions
        return x0 * self.width, y0 * self.height, x1 * self.width, y1 * self.height

    def in_fractions(self, box: Box) -> Box:
        x0, y0, x1, y1 = clamp_box(box, self.width, self.height)
        return x0 / self.width, y0 / self.height, x1 / self.width, y1 / self.height

    def patch(self, box: Box) -> Patch:
        """Return the ink in a box, which is at least one pixel. The text may be light on dark."""
        x0, y0, x1, y1 = (round(side) for side in clamp_box(box, self.width - 1, self.height - 1))
        grey = self.grey[y0 : y1 + 1, x0 : x1 + 1]
        if int(grey.max()) - int(grey.min()) < _MIN_CONTRAST:
            return Patch(np.zeros_like(grey), x0, y0)
        ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        is_light_on_dark = ink.mean() > 0.55 and ink[[0, -1]].mean() > 0.5
        return Patch(1 - ink if is_light_on_dark else ink, x0, y0)


def pieces_of(patch: Patch) -> np.ndarray:
    """Return the box of each connected piece of ink, on the scan."""
    statistics = cv2.connectedComponentsWithStats(patch.ink)[2][1:].astype(float)
    corners = statistics[:, :2] + (patch.left, patch.top)
    return np.hstack([corners, corners + statistics[:, 2:4]])


def boxes_of(words: Iterable[Word]) -> np.ndarray:
    return np.array([word.box for word in words], float).reshape(-1, 4)

"""Reading a small part of a scan again, on its own."""

from functools import cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from wukong_reader.documents.ocr.scan import Scan
from wukong_reader.page.geometry import Box

if TYPE_CHECKING:
    from wukong_reader.documents.ocr.recogniser import RecognisedLine, Recogniser


def read_again(scan: Scan, box: Box, margin: float) -> tuple["RecognisedLine", np.ndarray]:
    """Read the ink in a box, with `margin` of its height as paper all round. Returns the line and its pixels in BGR."""
    patch = scan.patch(box)
    border = round(margin * len(patch.ink))
    pixels = cv2.cvtColor(255 - 255 * np.pad(patch.ink, border), cv2.COLOR_GRAY2BGR)
    height, width = pixels.shape[:2]
    quad = np.array([[0, 0], [width, 0], [width, height], [0, height]], float)
    line = _recogniser().read(pixels, quad)
    return line._replace(quad=quad + (patch.left - border, patch.top - border)), pixels


@cache
def _recogniser() -> "Recogniser":
    from wukong_reader.documents.ocr.recogniser import Recogniser  # It is slow to import, and many pages never need it.

    return Recogniser()

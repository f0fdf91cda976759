"""Rendering a PDF page small, and measuring the ink in boxes on it."""

import math
from contextlib import closing

import cv2
import numpy as np
import pypdfium2 as pdfium

from wukong_reader.documents.box_arrays import sides

# A page of A4 gets 1.5 pixels to the point. A smaller one gets more, and a poster gets fewer.
_SCALES = (1.5, 3.0)
_PIXELS = (1_050_000, 8_000_000)
_MIN_SHAPE_CONTRAST = 40
_OUTWARDS = np.array([1, 1, -1, -1])


class Ink:
    """The pixels of a page that are marked in `mask`. Boxes are given in points."""

    def __init__(self, mask: np.ndarray, scale: float) -> None:
        self.mask, self.scale = mask, scale
        self._sums = cv2.integral(mask.view(np.uint8))

    def pixels(self, boxes: np.ndarray) -> np.ndarray:
        """Return the boxes in whole pixels, rounded outwards and cut to the page."""
        outer = np.floor(boxes * (self.scale * _OUTWARDS)) * _OUTWARDS
        return np.minimum(np.maximum(outer, 0), self.mask.shape[::-1] * 2).astype(int)

    def crop(self, image: np.ndarray, box: np.ndarray) -> np.ndarray:
        x0, y0, x1, y1 = self.pixels(box)
        return image[y0:y1, x0:x1]

    def fraction(self, boxes: np.ndarray) -> np.ndarray:
        """Return how much of each box is ink."""
        x0, y0, x1, y1 = self.pixels(boxes).T
        count = self._sums[y1, x1] - self._sums[y0, x1] - self._sums[y1, x0] + self._sums[y0, x0]
        return count / ((x1 - x0) * (y1 - y0)).clip(1)


def scale_of(page: pdfium.PdfPage) -> float:
    usual, largest = (math.sqrt(pixels / math.prod(page.get_size())) for pixels in _PIXELS)
    return min(max(usual, _SCALES[0]), _SCALES[1], largest)


def render(page: pdfium.PdfPage, in_colour: bool = False) -> np.ndarray:
    """Return the page's content, without annotations, as [height, width] or as [height, width, 3]."""
    options = {"draw_annots": False, "may_draw_forms": False, "grayscale": not in_colour}
    with closing(page.render(scale=scale_of(page), **options)) as bitmap:
        pixels = np.array(bitmap.to_numpy())
    return pixels[..., :3] if in_colour else pixels.reshape(pixels.shape[:2])


def sample(image: np.ndarray, boxes: np.ndarray, scale: float) -> np.ndarray:
    """Return the image's values on a grid of 5 x 5 points in each box."""
    xs, ys = ((boxes[:, [axis]] + sides(boxes)[:, [axis]] * np.linspace(0.1, 0.9, 5)) * scale for axis in (0, 1))
    rows, columns = ys.clip(0, image.shape[0] - 1).astype(int), xs.clip(0, image.shape[1] - 1).astype(int)
    return image[rows[:, :, None], columns[:, None, :]].reshape(-1, 25)


def shapes_of(grey: np.ndarray, scale: float) -> Ink:
    """Return the ink that stands out from the paper around it, whether it is darker or lighter."""
    paper = cv2.medianBlur(np.ascontiguousarray(grey[::6, ::6]), 5)
    paper = cv2.resize(paper, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return Ink(cv2.absdiff(grey, paper) > _MIN_SHAPE_CONTRAST, scale)

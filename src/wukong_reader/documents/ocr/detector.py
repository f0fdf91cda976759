"""Finding textlines with PP-OCR's detector, a Differentiable Binarization (DB) network (Liao et al., 2020)."""

import math

import cv2
import numpy as np

from wukong_reader.documents.ocr.letter_size import measure_letters
from wukong_reader.documents.ocr.networks import DETECTOR, as_input, load_model, open_session

_MAX_PIXELS = 3_200_000
# Small letters are enlarged up to this factor, and only until the image's shorter side has this length.
_MAX_SCALE, _MAX_ENLARGED_SIDE = 3, 736
# Large letters never shrink the longer side below this, since a lone small word may have gone unmeasured.
_MIN_REDUCED_SIDE = 1000
# The sizes in pixels that the detector needs of a page's typical letters, and of its smallest.
_TYPICAL_LETTER, _SMALLEST_LETTER = 12, 7
_STRIDE = 32
_MAX_BLANK_CONTRAST = 10
_MIN_PIXEL_PROBABILITY, _MIN_LINE_PROBABILITY = 0.3, 0.5
_MIN_CORE_SIDE = 3
_UNCLIP_RATIO = 1.6
_MAX_LINES = 5000


class Detector:
    def __init__(self, threads: int) -> None:
        self._session = open_session(load_model(DETECTOR), threads)

    def detect(self, pixels: np.ndarray, scale: float) -> list[np.ndarray]:
        """Return a quad for each line in a BGR image, which the network sees at `scale`. Each starts at top left."""
        height, width = pixels.shape[:2]
        size = [max(round(side * scale / _STRIDE), 1) * _STRIDE for side in (width, height)]
        scaled = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
        grey = cv2.cvtColor(scaled, cv2.COLOR_BGR2GRAY)
        rows, columns = (_marked_span(np.ptp(grey, axis=axis) > _MAX_BLANK_CONTRAST) for axis in (1, 0))
        probabilities = self._session.run(None, {"x": as_input(scaled[rows, columns])})[0][0, 0]  # [rows, columns]
        return [(quad + (columns.start, rows.start)) * (width, height) / size for quad in find_quads(probabilities)]


def _marked_span(is_marked: np.ndarray) -> slice:
    """Leave out the blank margins, in whole strides. Half a stride or more stays, as room for the quads."""
    first, last = int(is_marked.argmax()), len(is_marked) - int(is_marked[::-1].argmax())
    return slice(max(first - _STRIDE // 2, 0) // _STRIDE * _STRIDE, math.ceil(last / _STRIDE + 0.5) * _STRIDE)


def choose_scale(pixels: np.ndarray) -> float:
    """Return the smallest scale at which the page's print can be found. The detector's time grows with its square."""
    height, width = pixels.shape[:2]
    largest = min(
        max(_MAX_ENLARGED_SIDE / min(width, height), 1), _MAX_SCALE, math.sqrt(_MAX_PIXELS / (width * height))
    )
    measured_at = min(largest, 1)
    size = [max(round(side * measured_at), 1) for side in (width, height)]
    letters = measure_letters(cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA))
    if letters is None:
        return largest
    # Broken strokes pass for the smallest letters, so those may keep a page from shrinking but do not enlarge it.
    needed = measured_at * max(_TYPICAL_LETTER / letters.typical, min(_SMALLEST_LETTER / letters.smallest, 1))
    return min(max(needed, min(_MIN_REDUCED_SIDE / max(width, height), 1)), largest)


def find_quads(probabilities: np.ndarray) -> list[np.ndarray]:
    """Turn the network's map into quads. It marks the core of each line, which is grown back by DB's offset."""
    cores = cv2.dilate((probabilities > _MIN_PIXEL_PROBABILITY).view(np.uint8), np.ones((2, 2), np.uint8))
    quads = []
    for contour in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][:_MAX_LINES]:
        centre, (length, height), angle = core = cv2.minAreaRect(contour)
        if min(length, height) < _MIN_CORE_SIDE:
            continue
        if _mean_inside(probabilities, cv2.boxPoints(core)) < _MIN_LINE_PROBABILITY:
            continue
        growth = _UNCLIP_RATIO * length * height / (length + height)
        corners = cv2.boxPoints((centre, (length + growth, height + growth), angle))
        # The corners run clockwise, so the side that points most to the right is the top.
        runs = np.roll(corners, -1, axis=0) - corners
        first = int((runs[:, 0] / np.hypot(*runs.T)).argmax())
        quads.append(np.clip(np.roll(corners, -first, axis=0), 0, np.array(probabilities.shape[::-1]) - 1))
    return quads


def _mean_inside(values: np.ndarray, corners: np.ndarray) -> float:
    points = np.maximum(corners, 0).astype(np.int32)
    left, top, width, height = cv2.boundingRect(points)
    window = values[top : top + height, left : left + width]
    mask = np.zeros(window.shape, np.uint8)
    cv2.fillConvexPoly(mask, points - (left, top), (1,))
    return cv2.mean(window, mask)[0]

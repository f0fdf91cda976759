"""The geometry of textlines.

A quad (quadrilateral) is a [4, 2] array of corners, clockwise from the corner where its text starts.
"""

import math

import cv2
import numpy as np

from wukong_reader.page.geometry import Box


def sides(quad: np.ndarray) -> tuple[float, float]:
    """Return the line's length and height."""
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def aspect_ratio(quad: np.ndarray) -> float:
    length, height = sides(quad)
    return length / max(height, 1e-6)


def turned(quad: np.ndarray, degrees: int) -> np.ndarray:
    """Reorder the quad's corners for text that needs this clockwise turn to be upright."""
    return np.roll(quad, degrees // 90, axis=0)


def stretch(quad: np.ndarray, start: float, end: float) -> np.ndarray:
    """Return the part of a line's quad between two fractions of its length."""
    return quad[[0, 0, 3, 3]] + (quad[[1, 1, 2, 2]] - quad[[0, 0, 3, 3]]) * np.array([[start], [end], [end], [start]])


def bounds(points: np.ndarray) -> Box:
    (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return x0, y0, x1, y1


def crop(pixels: np.ndarray, quad: np.ndarray) -> np.ndarray:
    """Return the line's pixels, straightened."""
    width, height = (max(round(side), 1) for side in sides(quad))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(quad.astype(np.float32), corners)
    return cv2.warpPerspective(pixels, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

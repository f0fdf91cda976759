"""Finding ink that looks like text, on a PDF page that is rendered without its text layer.

Such ink is a scan, a pasted image or text drawn as outlines. The search only decides where OCR is worth its time.
"""

import cv2
import numpy as np

from wukong_reader.documents.box_arrays import centred_in, centres, padded, shared_area, sides
from wukong_reader.documents.pdf.ink import Ink

_LETTER_HEIGHTS = (2.5, 60)
_MIN_ROW_LETTERS = 3
_MIN_PAPER = 0.55
_PAPER_TOLERANCE = 16
_MAX_ROWS = 2000
_MAX_BLOBS = 10_000
# An image over this fraction of the page, with this many blobs of a letter's size, may be a blurred or tilted scan.
_MIN_SCAN_FRACTION = 0.025
_MIN_SCAN_BLOBS = 20
# A logo lies within this fraction of the page's top or foot, and takes no more than this fraction of its width.
_MARGIN = 0.2
_MAX_LOGO_WIDTH = 0.4
_MAX_LOGO_LETTERS = 60
# An image is no logo if nearly all of its ink is lines of text that are at most this high.
_MAX_PRINT_HEIGHT = 16
_MIN_PRINT_FRACTION = 0.8


def find_blobs(shapes: Ink) -> tuple[np.ndarray, np.ndarray]:
    """Return the box of each connected piece of ink, and the fraction of that box which is ink."""
    contours = cv2.findContours(shapes.mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    # The contour of a hole runs the other way round.
    boxes = np.array([cv2.boundingRect(it) for it in contours if cv2.contourArea(it, True) <= 0], float).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes / shapes.scale, shapes.fraction(padded(boxes, -0.1, -0.1) / shapes.scale)


def text_rows(blobs: np.ndarray, fills: np.ndarray) -> np.ndarray:
    """Return each line of blobs that look like letters, across or down, as its box and its number of letters."""
    down = _rows(blobs[:, [1, 0, 3, 2]], fills)[:, [1, 0, 3, 2, 4]]
    return np.vstack([_rows(blobs, fills), down[down[:, 4] >= 2 * _MIN_ROW_LETTERS]])


def is_on_paper(row: np.ndarray, shapes: Ink, grey: np.ndarray) -> bool:
    """Return whether the row lies on one shade, unlike a patch of a photo or a QR code, or the edge of a shape."""
    margin = 0.3 * sides(row).min()
    pixels = shapes.crop(grey, padded(row, margin, margin))
    wider = shapes.crop(grey, padded(row, 2 * margin, 2 * margin))
    across = wider if wider.shape[0] < wider.shape[1] else wider.T
    before, *_, after = np.array_split(across, min(4, len(across)))
    is_even = (abs(pixels - np.median(pixels)) < _PAPER_TOLERANCE).mean() > _MIN_PAPER
    return bool(is_even and abs(np.median(before) - np.median(after)) < 3 * _PAPER_TOLERANCE)


def without_logos(rows: np.ndarray, blobs: np.ndarray, images: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Leave out the lettering of small pictures in the header and footer. Nearly every business paper has one."""
    is_in_margin = (images[:, 3] < _MARGIN * size.max()) | (images[:, 1] > size[1] - _MARGIN * size.max())
    for image in images[is_in_margin & (sides(images)[:, 0] < _MAX_LOGO_WIDTH * size[0])][:_MAX_ROWS]:
        if 0 < rows[inside := centred_in(rows[:, :4], image), 4].sum() <= _MAX_LOGO_LETTERS:
            own = blobs[centred_in(blobs, image) & (sides(blobs) < 0.95 * sides(image)).any(axis=1)]
            lines = rows[inside & (sides(rows[:, :4])[:, 1] <= _MAX_PRINT_HEIGHT)]
            is_print = ((centres(own)[:, 1:] > lines[:, 1]) & (centres(own)[:, 1:] < lines[:, 3])).any(axis=1)
            is_print &= sides(own)[:, 1] <= _MAX_PRINT_HEIGHT
            if sides(own[is_print]).prod(axis=1).sum() < _MIN_PRINT_FRACTION * sides(own).prod(axis=1).sum():
                rows = rows[~inside]
    return rows


def areas_to_read(rows: np.ndarray, blobs: np.ndarray, images: np.ndarray) -> list[np.ndarray]:
    """Return the images that hold rows, the other rows, and with those the lone blobs that may be short words."""
    rest, areas = rows[:, :4], []
    for image in images[np.argsort(-sides(images).prod(axis=1))][:_MAX_ROWS]:
        inside = shared_area(rest, padded(image, 1, 1)) > 0.6 * sides(rest).prod(axis=1)
        blobs = blobs[~centred_in(blobs, image)]
        if inside.any():
            rest = rest[~inside]
            areas.append(image)
    if len(rest):
        usual, (short, long) = np.median(sides(rest).min(axis=1)), np.sort(sides(blobs), axis=1).T
        rest = np.vstack([rest, blobs[(long > 0.5 * usual) & (long < 3 * usual) & (short > 0.15 * usual)][:_MAX_BLOBS]])
        (width, height), margin = sides(rest).T, sides(rest).min(axis=1).clip(usual)
        areas += list(
            padded(rest, margin * np.where(height > 3 * width, 0.4, 1.5), margin * np.where(height > 3 * width, 1, 0.4))
        )
    return areas


def possible_scans(blobs: np.ndarray, images: np.ndarray, size: np.ndarray) -> list[np.ndarray]:
    letters = blobs[(sides(blobs).min(axis=1) > 1.5) & (sides(blobs).max(axis=1) >= _LETTER_HEIGHTS[0])]
    large = images[sides(images).prod(axis=1) > _MIN_SCAN_FRACTION * size.prod()][:_MAX_ROWS]
    return [image for image in large if centred_in(letters, image).sum() >= _MIN_SCAN_BLOBS]


def _rows(blobs: np.ndarray, fills: np.ndarray) -> np.ndarray:
    width, height = sides(blobs).T
    # Letters that touch make a wide blob, but never a solid one. A frame or a table is almost empty.
    is_letter = (height >= _LETTER_HEIGHTS[0]) & (height <= _LETTER_HEIGHTS[1]) & (width < 10 * height)
    is_letter &= (fills > np.where(width > 2 * height, 0.28, 0.15)) & ((fills < 0.9) | (width < height))
    blobs, fills = blobs[is_letter], fills[is_letter]
    rows = []
    if len(blobs) >= 2:
        lines = _link(blobs)
        order = np.argsort(lines, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(lines[order])) + 1)
        for members in sorted(groups, key=len, reverse=True)[:_MAX_ROWS]:
            if len(members) >= 2 and (count := _count_letters(blobs[members], fills[members])):
                rows.append([*blobs[members, :2].min(axis=0), *blobs[members, 2:].max(axis=0), count])
    return np.array(rows).reshape(-1, 5)


def _link(blobs: np.ndarray) -> np.ndarray:
    """Number the lines that the blobs form, by stretching the middle of each towards its neighbours."""
    height = sides(blobs)[:, 1]
    bars = padded(blobs, 0.6 * height, -0.3 * height)
    bars -= np.tile(bars[:, :2].min(axis=0), 2)
    corners = (bars * min(1, 2000 / bars.max())).astype(int)
    canvas = np.zeros(corners[:, :1:-1].max(axis=0) + 1, np.uint8)
    for x0, y0, x1, y1 in corners.tolist():
        canvas[y0 : y1 + 1, x0 : x1 + 1] = 1
    return cv2.connectedComponents(canvas, connectivity=4)[1][corners[:, 1], corners[:, 0]]


def _count_letters(blobs: np.ndarray, fills: np.ndarray) -> int:
    """Return about how many letters a line of blobs has, or 0 if it is not like text."""
    width, height = sides(blobs).T
    length, extent = blobs[:, 2:].max(axis=0) - blobs[:, :2].min(axis=0)
    usual = np.median(height)
    count = int(np.maximum(width / (0.8 * usual), 1).sum())
    is_level = extent < 2 * usual + 0.06 * length and length > 1.5 * extent
    # The bars of a barcode or a chart are solid or thin, and the dashes or markers of a pattern are all alike.
    is_shaped = ((fills < 0.85) & (width > 0.3 * height)).mean() >= 0.5
    is_varied = np.ptp(width) > 0.2 * usual or np.ptp(height) > 0.2 * usual or np.ptp(fills) > 0.1
    return count if count >= _MIN_ROW_LETTERS and is_level and is_shaped and is_varied else 0

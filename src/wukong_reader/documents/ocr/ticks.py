"""Finding the tick boxes of a scan, which the recogniser drops or takes for letters."""

from collections.abc import Sequence

import cv2
import numpy as np

from wukong_reader.documents.box_arrays import centred_in, padded, shared_area, sides
from wukong_reader.documents.ocr.formats.selection_marks import TICKED, UNTICKED, with_marks
from wukong_reader.documents.ocr.scan import Patch, Scan, boxes_of
from wukong_reader.page import Word
from wukong_reader.page.spacing import is_unspaced

# The recogniser reads a box as one of these. The look-alikes count only on a page that is not Chinese or Japanese.
# No digit is among them, since a wide 0 or 8 is square too.
_SYMBOLS = "□☐☑☒■▢◻✓✔✗✘√⊠"
_READINGS = {*_SYMBOLS, *"OoxXvV[]", "[]", "[x]", "[X]"}
_LOOKALIKES = set("口ロ囗回区図凶冈因团网")
# These are in the usual height of a word's box.
_MIN_SIDE = 0.35
_MAX_SIDE = 2.2
# These are in the box's side.
_MAX_LABEL_DISTANCE = 8
_MAX_OVERRUN = 2.2
_MIN_INSET = 0.2
# These are shares of ink. A QR code has squares too, but no clear paper around them.
_MIN_EDGE_INK = 0.85
_MAX_INK_AROUND = 0.09
_MAX_FRAME_INK = 0.8
_MIN_TICK_INK = 0.06
_MAX_TICK_INK = 0.8
_MAX_BOXES = 1000


def with_ticks(scan: Scan, words: Sequence[Word]) -> list[Word]:
    """Return the words with ☑ or ☐ for each labelled square, in place of what was read in it."""
    if not words:
        return []
    boxes = boxes_of(words)
    is_unspaced_page = sum(is_unspaced(word.text) and word.text not in _LOOKALIKES for word in words) > 2
    readings = _READINGS if is_unspaced_page else _READINGS | _LOOKALIKES
    is_reading = np.array([word.text in readings for word in words])
    kept: dict[int, Word] = dict(enumerate(words))
    marks = []
    for square, is_ticked in _squares(scan, float(np.median(sides(boxes)[:, 1]))):
        side = sides(square).max()
        is_over = (shared_area(boxes, square) > 0.4 * side**2) | centred_in(boxes, square)
        is_over |= is_reading & (shared_area(boxes, square) > 0.1 * side**2)
        over = np.flatnonzero(is_over).tolist()
        is_read_as_text = any(words[at].text not in readings and words[at].text[0] not in _SYMBOLS for at in over)
        labels = [at for at in over if words[at].text not in readings]
        is_beside = shared_area(boxes[~is_over], padded(square, _MAX_LABEL_DISTANCE * side, -0.3 * side)) > 0
        if is_read_as_text or not (labels or is_beside.any()):
            continue
        for index in over:
            kept.pop(index, None)
        for index in labels:  # The box was read as the first letter of its label.
            _, top, right, bottom = words[index].box
            left = min(float(square[2]), right)
            kept[index] = Word(words[index].text[1:], (left, top, right, bottom), words[index].line)
        marks.append(Word(TICKED if is_ticked else UNTICKED, tuple(square.tolist()), 0))
    return with_marks([kept[index] for index in sorted(kept)], marks) if marks else list(words)


def _squares(scan: Scan, height: float) -> list[tuple[np.ndarray, bool]]:
    """Return each square that stands alone, and whether something is drawn in it."""
    window = 2 * round(max(height, 3)) + 1
    ink = cv2.adaptiveThreshold(scan.grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, 25)
    contours, nesting = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if nesting is None:
        return []
    found = []
    for index in np.flatnonzero((nesting[0, :, 3] < 0) & (nesting[0, :, 2] >= 0)).tolist():  # These have a hole.
        left, top, width, depth = cv2.boundingRect(contours[index])
        if min(width, depth) < max(_MIN_SIDE * height, 9) or max(width, depth) > _MAX_OVERRUN * _MAX_SIDE * height:
            continue
        square = _frame_in(Patch(ink[top : top + depth, left : left + width], left, top))
        if square is None or not _MIN_SIDE * height <= sides(square).max() <= _MAX_SIDE * height:
            continue
        side = sides(square).max()
        around = _ink_in(ink, padded(square, 0.5 * side, 0.5 * side)) - _ink_in(ink, padded(square, 1, 1))
        inside = padded(square, *-np.maximum(_MIN_INSET * sides(square), 3))
        filled = _ink_in(ink, inside) / sides(inside).prod()
        frame = (_ink_in(ink, square) - _ink_in(ink, inside)) / (sides(square).prod() - sides(inside).prod())
        if frame < _MAX_FRAME_INK and around < _MAX_INK_AROUND * 3 * side**2 and filled < _MAX_TICK_INK:
            found.append((square, bool(filled > _MIN_TICK_INK)))
    return found[:_MAX_BOXES]


def _frame_in(patch: Patch) -> np.ndarray | None:
    """Return the box of four straight sides in a piece of ink, over which a tick may run."""
    ink = patch.ink
    shortest = max(ink.shape) / _MAX_OVERRUN
    # Thickening a side lets it lean a little.
    across = np.flatnonzero(cv2.dilate(ink, np.ones((2, 1), np.uint8)).sum(axis=1) >= 0.72 * min(ink.shape))
    down = np.flatnonzero(cv2.dilate(ink, np.ones((1, 2), np.uint8)).sum(axis=0) >= 0.72 * min(ink.shape))
    if len(across) < 2 or len(down) < 2:
        return None
    frame = ink[across[0] : across[-1] + 1, down[0] : down[-1] + 1]
    short, long = sorted(frame.shape)
    if short < max(shortest, 9) or long > 1.2 * short:
        return None
    depth = max(round(0.12 * short), 3)
    for edge in (frame, frame[::-1], frame.T, frame.T[::-1]):
        if edge[:depth].any(axis=0).mean() < _MIN_EDGE_INK:
            return None
    return np.array([down[0], across[0], down[-1] + 1, across[-1] + 1], float) + (patch.left, patch.top) * 2


def _ink_in(ink: np.ndarray, box: np.ndarray) -> int:
    x0, y0, x1, y1 = np.rint(box).clip(0).astype(int).tolist()
    return int(ink[y0:y1, x0:x1].sum())

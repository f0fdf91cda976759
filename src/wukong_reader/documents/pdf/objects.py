"""The objects drawn on a PDF page, and PDFium calls over thousands of them at once.

Objects are known by their addresses, and boxes are [n, 4] arrays in points on the page as it is rotated.
"""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader.page.geometry import turn
from wukong_reader.system import limits

_MAX_CLIP_POINTS = 100


class PageObjects(NamedTuple):
    """The addresses of a page's text objects, and the bounds of its images and paths in PDF's own coordinates."""

    texts: list[int]
    images: np.ndarray
    paths: np.ndarray


def by_address(function: Any) -> Callable[..., Any]:
    """Return a PDFium function that takes and gives pointers as integers, which is several times faster."""
    return _retyped(ctypes.cast(function, ctypes.c_void_p).value, function.restype, *function.argtypes)


@cache
def _retyped(address: int, *kinds: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(*(ctypes.c_void_p if hasattr(kind, "contents") else kind for kind in kinds))(address)


def fetch(function: Any, count: int, width: int, dtype: type, *arguments: Iterable[int]) -> np.ndarray:
    """Call a function `count` times, and return the numbers that it writes through its last arguments.

    The result is [count, width]. The function may take one pointer for each number, or one to a structure.
    """
    out: np.ndarray = np.zeros((count, width), dtype)
    start, step = out.ctypes.data, width * out.itemsize
    pointers = range(len(function.argtypes) - len(arguments))
    targets = [range(start + column * out.itemsize, start + count * step, step) for column in pointers]
    list(map(by_address(function), *arguments, *targets))
    return np.nan_to_num(out).astype(float)


def set_active(objects: Iterable[int], is_active: bool) -> None:
    """Show or hide objects, both in rendering and in the text layer. The file is not changed."""
    list(map(by_address(raw.FPDFPageObj_SetIsActive), objects, repeat(is_active)))


def on_page(page: pdfium.PdfPage, bounds: np.ndarray) -> np.ndarray:
    """Convert rows of (left, bottom, right, top) in PDF's own coordinates to boxes."""
    left, bottom, right, top = page.get_bbox()
    xs, ys = np.sort(bounds[:, ::2] - left), np.sort(top - bounds[:, 1::2])
    corners: Any = xs[:, 0], ys[:, 0], xs[:, 1], ys[:, 1]
    return np.stack(turn(corners, page.get_rotation(), right - left, top - bottom), axis=1)


def list_objects(file: object, number: int, page: pdfium.PdfPage) -> PageObjects:
    """List the page's objects, inside forms too, and refuse an image that is too large to decode."""
    texts: list[int] = []
    bounds = {kind: [np.zeros((0, 4))] for kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)}
    containers = [(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix())]
    while containers:
        container, count, get, matrix = containers.pop()
        objects = np.array([*map(by_address(get), repeat(container), range(by_address(count)(container)))], np.uint64)
        kinds = np.array([*map(by_address(raw.FPDFPageObj_GetType), objects.tolist())])
        texts += objects[kinds == raw.FPDF_PAGEOBJ_TEXT].tolist()
        for kind, found in bounds.items():
            corners = _bounds(objects[kinds == kind].tolist())[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 4, 2)
            corners = corners @ [[matrix.a, matrix.b], [matrix.c, matrix.d]] + [matrix.e, matrix.f]
            found.append(np.hstack([corners.min(axis=1), corners.max(axis=1)]))
        images = objects[kinds == raw.FPDF_PAGEOBJ_IMAGE].tolist()
        for width, height in fetch(raw.FPDFImageObj_GetImagePixelSize, len(images), 2, np.uint32, images).tolist():
            limits.check_pixels(file, f"an image on page {number}", int(width), int(height))
        forms = objects[kinds == raw.FPDF_PAGEOBJ_FORM].tolist()
        for form, own in zip(forms, fetch(raw.FPDFPageObj_GetMatrix, len(forms), 6, np.float32, forms), strict=True):
            placed = pdfium.PdfMatrix(*own).multiply(matrix)
            containers.append((form, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, placed))
    return PageObjects(texts, *map(np.vstack, bounds.values()))


def widen_empty(texts: list[int]) -> None:
    """Give a width to text objects that have none, such as a lone space or a character that no font can draw.

    PDFium leaves them out of the text layer. It measures an object again when it is moved, and then adds its stroke.
    """
    bounds = _bounds(texts)
    empty = [texts[index] for index in np.flatnonzero(bounds[:, 2] - bounds[:, 0] < 0.01)]
    set_mode, set_width, move = map(
        by_address, (raw.FPDFTextObj_SetTextRenderMode, raw.FPDFPageObj_SetStrokeWidth, raw.FPDFPageObj_Transform)
    )
    for text, mode in zip(empty, map(by_address(raw.FPDFTextObj_GetTextRenderMode), empty), strict=True):
        set_mode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
        set_width(text, 0.1)
        move(text, 1, 0, 0, 1, 0, 0)
        set_mode(text, mode)


def is_clipped(drawn: int) -> bool:
    """Return whether an object reaches beyond the bounds of one of its clipping paths."""
    clip, (own,) = by_address(raw.FPDFPageObj_GetClipPath)(drawn), _bounds([drawn])
    for path in range(by_address(raw.FPDFClipPath_CountPaths)(clip)):
        count = min(by_address(raw.FPDFClipPath_CountPathSegments)(clip, path), _MAX_CLIP_POINTS)
        segments = map(by_address(raw.FPDFClipPath_GetPathSegment), repeat(clip), repeat(path), range(count))
        points = fetch(raw.FPDFPathSegment_GetPoint, count, 2, np.float32, segments)
        if count and ((own[:2] < points.min(axis=0)).any() or (own[2:] > points.max(axis=0)).any()):
            return True
    return False


def _bounds(objects: list[int]) -> np.ndarray:
    return fetch(raw.FPDFPageObj_GetBounds, len(objects), 4, np.float32, objects)

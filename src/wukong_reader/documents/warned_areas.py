"""Turning the boxes of one kind of trouble into a short list of warnings, one for each separate area."""

from collections.abc import Iterable

import numpy as np

from wukong_reader.documents.box_arrays import bounds, overlapping_pairs, padded, sides
from wukong_reader.page import PageWarning
from wukong_reader.page.geometry import Box

MAX_AREAS = 12
# Boxes are one area if they meet when they grow by this many times their usual thickness, as a paragraph's lines do.
_FIRST_REACH = 1.0


def area_warnings(code: str, message: str, boxes: Iterable[Box]) -> list[PageWarning]:
    return [PageWarning(code, message, box) for box in separate_areas(boxes)]


def separate_areas(boxes: Iterable[Box]) -> list[Box]:
    """Return at most `MAX_AREAS` boxes that cover the given ones, from the top down. The nearest are joined first."""
    areas = np.array(list(boxes), float).reshape(-1, 4)
    if not len(areas):
        return []
    reach = max(_FIRST_REACH * float(np.median(sides(areas).min(axis=1))), 0.1)
    areas = _joined(areas, reach)
    while len(areas) > MAX_AREAS:
        reach *= 1.5
        areas = _joined(areas, reach)
    return sorted(((x0, y0, x1, y1) for x0, y0, x1, y1 in areas.tolist()), key=lambda box: (box[1], box[0]))


def _joined(areas: np.ndarray, reach: float) -> np.ndarray:
    leaders = list(range(len(areas)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    firsts, seconds = overlapping_pairs(padded(areas, reach, reach))
    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        leaders[leader(second)] = leader(first)
    groups: dict[int, list[int]] = {}
    for index in range(len(areas)):
        groups.setdefault(leader(index), []).append(index)
    return np.array([bounds(areas[members]) for members in groups.values()])

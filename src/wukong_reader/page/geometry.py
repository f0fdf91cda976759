"""Axis-aligned boxes, as (x0, y0, x1, y1) with the origin at the top left."""

from collections.abc import Iterable

Box = tuple[float, float, float, float]


def union(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def overlap(first: Box, second: Box) -> float:
    """Return the area of two boxes' intersection."""
    width = min(first[2], second[2]) - max(first[0], second[0])
    height = min(first[3], second[3]) - max(first[1], second[1])
    return max(width, 0) * max(height, 0)


def iou(first: Box, second: Box) -> float:
    shared = overlap(first, second)
    return shared / (area(first) + area(second) - shared) if shared else 0.0


def turn(box: Box, degrees: int, width: float, height: float) -> Box:
    """Return where `box` lands when its `width` x `height` page is rotated clockwise by a multiple of 90 degrees."""
    x0, y0, x1, y1 = box
    return {
        0: box,
        90: (height - y1, x0, height - y0, x1),
        180: (width - x1, height - y1, width - x0, height - y0),
        270: (y0, width - x1, y1, width - x0),
    }[degrees % 360]

"""`RawPage`, a page as an OCR file describes it in its own coordinates, and helpers for the parsers that build one."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from wukong_reader.page import PageWarning
from wukong_reader.page.geometry import Box

Point = tuple[float, float]
Outline = Sequence[Point]


@dataclass(frozen=True, slots=True)
class Span:
    """A word, or with `is_line` a run of words that share one outline."""

    text: str
    outline: Outline
    is_line: bool = False


@dataclass
class RawPage:
    """A parsed page. `lines` holds the file's textlines, and `ungrouped` the words of a file that has no lines.

    `marks` are the check boxes that it lists apart from the words.
    `size` is in the coordinates' own scale, or None when the file does not state it; `scale` takes them to `unit`.
    The unit "fraction" means that coordinates run from 0 to 1, on a page whose shape is unknown.
    `rotation` is the clockwise turn that makes the text upright; with `straightened`, the coordinates already had it.
    With `states_rotation`, a rotation of 0 is a fact, and is not checked against the direction of the lines.
    `image` tells apart the entries of a file that lists many images.
    """

    lines: list[list[Span]] = field(default_factory=list)
    ungrouped: list[Span] = field(default_factory=list)
    marks: list[Span] = field(default_factory=list)
    size: tuple[float, float] | None = None
    unit: Literal["px", "pt", "fraction"] = "px"
    scale: float = 1
    rotation: int = 0
    straightened: bool = False
    states_rotation: bool = False
    image: str | None = None
    warnings: list[PageWarning] = field(default_factory=list)
    empty_reason: str | None = None


def engine_warning(engine: str, report: str) -> PageWarning:
    return PageWarning("ocr_incomplete", f"{engine} reported a problem: {report}")


def number(value: Any) -> float:
    """Convert to a float, or to NaN if the value is not a number, so that a later error can name its word."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def corners(x0: Any, y0: Any, x1: Any, y1: Any) -> Outline:
    return pairs([x0, y0, x1, y0, x1, y1, x0, y1])


def rectangle(left: Any, top: Any, width: Any, height: Any) -> Outline:
    return corners(left, top, number(left) + number(width), number(top) + number(height))


def pairs(values: Sequence[Any]) -> Outline:
    """Return the points of [x, y, x, y, ...], [[x, y], ...] or [{"x": x, "y": y}, ...], where a missing key is 0."""
    if values and isinstance(values[0], dict):
        values = [(point.get("x", 0), point.get("y", 0)) for point in values]
    if values and isinstance(values[0], list | tuple):
        values = [value for point in values for value in point]
    numbers = [number(value) for value in values]
    return list(zip(numbers[::2], [*numbers[1::2], math.nan], strict=False))


def is_finite(outline: Outline) -> bool:
    return all(math.isfinite(value) for point in outline for value in point)


def bounds(outline: Outline) -> Box:
    xs, ys = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def split_into_lines(text: str, outline: Outline) -> list[Span]:
    """Split a block that was transcribed as a whole into lines, which share its height equally."""
    rows = [row for row in text.splitlines() if row.strip()]
    if len(rows) < 2 or not (outline and is_finite(outline)):
        return [Span(row, outline, is_line=True) for row in rows]
    return [
        Span(row, part_of(outline, (0, index / len(rows), 1, (index + 1) / len(rows))), is_line=True)
        for index, row in enumerate(rows)
    ]


def part_of(outline: Outline, fractions: Box) -> Outline:
    """Return the part of an outline between fractions of its width and height. A quadrilateral keeps its tilt."""
    by_x = sorted(outline if len(outline) == 4 else corners(*bounds(outline)))
    (top_left, bottom_left), (top_right, bottom_right) = (
        sorted(side, key=lambda point: point[1]) for side in (by_x[:2], by_x[2:])
    )
    return [
        _between(_between(top_left, top_right, across), _between(bottom_left, bottom_right, across), down)
        for across, down in corners(*fractions)
    ]


def _between(first: Point, last: Point, fraction: float) -> Point:
    return first[0] + (last[0] - first[0]) * fraction, first[1] + (last[1] - first[1]) * fraction


def nearest_quarter_turn(degrees: Any) -> int:
    """Round an angle to 0, 90, 180 or 270 degrees. What is not a number gives 0."""
    return round(number(degrees) / 90) % 4 * 90 if math.isfinite(number(degrees)) else 0


def most_common_rotation(turns: Iterable[int]) -> int:
    return next((turn for turn, _ in Counter(turns).most_common(1)), 0)


def rotation_of(words: Iterable[Span]) -> int:
    """Return the clockwise turn that makes most words upright, judged by each outline's first edge.

    This suits formats whose outlines start along the top of the text, whichever way it lies.
    """
    edges = (word.outline[:2] for word in words if len(word.outline) == 4)
    return most_common_rotation(
        nearest_quarter_turn(math.degrees(math.atan2(y0 - y1, x1 - x0))) for (x0, y0), (x1, y1) in edges
    )

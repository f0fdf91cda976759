"""A page as an OCR file describes it, in the file's own coordinates."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from wukong_reader.geometry import Box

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
    """`lines` holds the file's textlines, and `loose` the words of a file that has none.

    `size` is in the coordinates' own scale, or None when the file does not state it; `scale` takes them to `unit`.
    The unit `share` is a fraction of a page whose shape is unknown.
    `rotation` is the clockwise turn that makes the text upright; with `straightened`, the coordinates already had it.
    `image` tells apart the entries of a file that lists many images.
    """

    lines: list[list[Span]] = field(default_factory=list)
    loose: list[Span] = field(default_factory=list)
    size: tuple[float, float] | None = None
    unit: Literal["px", "pt", "share"] = "px"
    scale: float = 1
    rotation: int = 0
    straightened: bool = False
    image: str | None = None


def number(value: Any) -> float:
    """NaN for what is no number, so that the error can name the word that it belongs to."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def corners(x0: Any, y0: Any, x1: Any, y1: Any) -> Outline:
    return pairs([x0, y0, x1, y0, x1, y1, x0, y1])


def rectangle(left: Any, top: Any, width: Any, height: Any) -> Outline:
    return corners(left, top, number(left) + number(width), number(top) + number(height))


def pairs(values: Sequence[Any]) -> Outline:
    """From [x, y, x, y, ...], [[x, y], ...] or [{"x": x, "y": y}, ...], where a missing key is 0."""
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


def rows_of(text: str, outline: Outline) -> list[Span]:
    """The lines of a block that was transcribed as a whole, sharing its height equally."""
    rows = [row for row in text.splitlines() if row.strip()]
    if len(rows) < 2 or not (outline and is_finite(outline)):
        return [Span(row, outline, is_line=True) for row in rows]
    x0, y0, x1, y1 = bounds(outline)
    step = (y1 - y0) / len(rows)
    return [
        Span(row, corners(x0, y0 + at * step, x1, y0 + (at + 1) * step), is_line=True) for at, row in enumerate(rows)
    ]


def quarter_turn(degrees: Any) -> int:
    """The nearest of 0, 90, 180 and 270."""
    return round(number(degrees) / 90) % 4 * 90 if math.isfinite(number(degrees)) else 0


def commonest(turns: Iterable[int]) -> int:
    return next((turn for turn, _ in Counter(turns).most_common(1)), 0)


def rotation_of(words: Iterable[Span]) -> int:
    """For formats whose outlines start along the top of the text, whichever way it lies."""
    edges = (word.outline[:2] for word in words if len(word.outline) == 4)
    return commonest(quarter_turn(math.degrees(math.atan2(y0 - y1, x1 - x0))) for (x0, y0), (x1, y1) in edges)

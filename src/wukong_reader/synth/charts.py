"""Figures: bar, line and pie charts with a caption."""

from collections.abc import Sequence
from itertools import pairwise

from wukong_reader.synth.blocks import paragraph
from wukong_reader.synth.sheet import Sheet
from wukong_reader.synth.wording import distinct, phrase

_SHADES = ("#35618f", "#d9903f", "#5c9a78", "#a9aeb5", "#9c5560")


def figure(sheet: Sheet) -> None:
    draw, height = sheet.content.choice((_bars, _line, _pie)), sheet.content.uniform(85, 140)
    names = distinct("series", sheet.content.randint(3, 4), sheet.content)
    values = [sheet.content.uniform(0.25, 1) for _ in names]
    with sheet.region("figure"):
        top, bottom = sheet.y, sheet.y + height
        sheet.rectangle((sheet.left, top, sheet.right, bottom), sheet.content.choice((None, "#f3f4f6")))
        draw(sheet, names, values, top + 8, bottom - 8)
        sheet.y = bottom
    sheet.skip(0.5)
    paragraph(sheet, f"Figure {sheet.content.randint(1, 4)}. Share of {phrase('topic', sheet.content)} by site", 0.85)


def _axis(
    sheet: Sheet, names: Sequence[str], values: Sequence[float], top: float, bottom: float
) -> tuple[list[tuple[float, float]], float]:
    """Draw the labelled axis, and return each value's point and the axis's height on the page."""
    pen, left, right = sheet.pen(0.75), sheet.left + 10, sheet.right - 10
    base = bottom - pen.size - 4
    sheet.rule(left, base, right, base)
    sheet.rule(left, top, left, base)
    points = [(left + (i + 0.5) * (right - left) / len(names), base - v * (base - top)) for i, v in enumerate(values)]
    for name, (x, _) in zip(names, points, strict=True):
        sheet.write(name, x, base + 4, pen, "centre")
    return points, base


def _bars(sheet: Sheet, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    points, base = _axis(sheet, names, values, top, bottom)
    half = (points[1][0] - points[0][0]) * 0.3
    for x, y in points:
        sheet.rectangle((x - half, y, x + half, base), sheet.style.accent)


def _line(sheet: Sheet, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    points, _ = _axis(sheet, names, values, top, bottom)
    for start, end in pairwise(points):
        sheet.rule(*start, *end, sheet.style.accent, 1.6)
    for x, y in points:
        sheet.rectangle((x - 2.5, y - 2.5, x + 2.5, y + 2.5), sheet.style.accent)


def _pie(sheet: Sheet, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    size, pen, angle = bottom - top, sheet.pen(0.75), 0.0
    left = (sheet.left + sheet.right - size - 60) / 2
    for i, (name, value) in enumerate(zip(names, values, strict=True)):
        extent, y = 360 * value / sum(values), top + 6 + i * 15
        sheet.canvas.setFillColor(_SHADES[i])
        sheet.canvas.wedge(left, sheet.height - bottom, left + size, sheet.height - top, angle, extent, 0, 1)
        angle += extent
        sheet.rectangle((left + size + 12, y, left + size + 19, y + 7), _SHADES[i])
        sheet.write(name, left + size + 24, y, pen)

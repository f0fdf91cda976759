"""Drawing figures: bar, line and pie charts with a caption."""

from collections.abc import Sequence
from itertools import pairwise

from wukong_reader.synth.blocks import paragraph
from wukong_reader.synth.canvas import PageCanvas
from wukong_reader.synth.wording import distinct, phrase

_SHADES = ("#35618f", "#d9903f", "#5c9a78", "#a9aeb5", "#9c5560")


def figure(canvas: PageCanvas) -> None:
    draw, height = canvas.page_rng.choice((_bars, _line, _pie)), canvas.page_rng.uniform(85, 140)
    names = distinct("series", canvas.page_rng.randint(3, 4), canvas.page_rng)
    values = [canvas.page_rng.uniform(0.25, 1) for _ in names]
    with canvas.region("figure"):
        top, bottom = canvas.y, canvas.y + height
        canvas.rectangle((canvas.left, top, canvas.right, bottom), canvas.page_rng.choice((None, "#f3f4f6")))
        draw(canvas, names, values, top + 8, bottom - 8)
        canvas.y = bottom
    canvas.skip(0.5)
    paragraph(
        canvas, f"Figure {canvas.page_rng.randint(1, 4)}. Share of {phrase('topic', canvas.page_rng)} by site", 0.85
    )


def _axis(
    canvas: PageCanvas, names: Sequence[str], values: Sequence[float], top: float, bottom: float
) -> tuple[list[tuple[float, float]], float]:
    """Draw the labelled axis, and return each value's point and the axis's height on the page."""
    pen, left, right = canvas.pen(0.75), canvas.left + 10, canvas.right - 10
    base = bottom - pen.size - 4
    canvas.rule(left, base, right, base)
    canvas.rule(left, top, left, base)
    points = [(left + (i + 0.5) * (right - left) / len(names), base - v * (base - top)) for i, v in enumerate(values)]
    for name, (x, _) in zip(names, points, strict=True):
        canvas.write(name, x, base + 4, pen, "centre")
    return points, base


def _bars(canvas: PageCanvas, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    points, base = _axis(canvas, names, values, top, bottom)
    half = (points[1][0] - points[0][0]) * 0.3
    for x, y in points:
        canvas.rectangle((x - half, y, x + half, base), canvas.style.accent)


def _line(canvas: PageCanvas, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    points, _ = _axis(canvas, names, values, top, bottom)
    for start, end in pairwise(points):
        canvas.rule(*start, *end, canvas.style.accent, 1.6)
    for x, y in points:
        canvas.rectangle((x - 2.5, y - 2.5, x + 2.5, y + 2.5), canvas.style.accent)


def _pie(canvas: PageCanvas, names: Sequence[str], values: Sequence[float], top: float, bottom: float) -> None:
    size, pen, angle = bottom - top, canvas.pen(0.75), 0.0
    left = (canvas.left + canvas.right - size - 60) / 2
    for i, (name, value) in enumerate(zip(names, values, strict=True)):
        extent, y = 360 * value / sum(values), top + 6 + i * 15
        canvas.pdf_canvas.setFillColor(_SHADES[i])
        canvas.pdf_canvas.wedge(left, canvas.height - bottom, left + size, canvas.height - top, angle, extent, 0, 1)
        angle += extent
        canvas.rectangle((left + size + 12, y, left + size + 19, y + 7), _SHADES[i])
        canvas.write(name, left + size + 24, y, pen)

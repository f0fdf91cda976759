"""Drawing a table of line items, whose descriptions wrap and whose rows go on over pages."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from wukong_reader.synth.canvas import PageCanvas, Pen, wrap

_PADDING = 5
_WRAPPED = "description"
_LEFT_ALIGNED = (_WRAPPED, "code")


def item_table(
    canvas: PageCanvas, head: Mapping[str, str], rows: Sequence[Mapping[str, str]], turn_page: Callable[[int], None]
) -> None:
    """Draw the columns of `head` in its order. `turn_page` gets the number of rows drawn, and has two lines of room."""
    bold, pen = canvas.pen(0.9, bold=True), canvas.pen(0.9)
    widths = {name: max(bold.width(row[name]) for row in (head, *rows)) + 3 * _PADDING for name in head}
    widths[_WRAPPED] += canvas.right - canvas.left - sum(widths.values())
    edges = list(accumulate(widths.values(), initial=canvas.left))

    def cells(row: Mapping[str, str]) -> dict[str, list[str]]:
        return {
            name: wrap(row[name], pen, widths[name] - 2 * _PADDING) if name == _WRAPPED else [row[name]]
            for name in head
        }

    def draw_head() -> None:
        canvas.rule(canvas.left, canvas.y, canvas.right, canvas.y)
        _draw_row(canvas, cells(head), edges, bold, shaded=True, ruled=True)

    draw_head()
    for index, row in enumerate(map(cells, rows)):
        if not canvas.has_room((len(row[_WRAPPED]) + 3) * canvas.line_height(pen)):
            turn_page(index)
            draw_head()
        _draw_row(canvas, row, edges, pen, shaded=index % 2 == 1, ruled=index == len(rows) - 1)
    canvas.end_block()


def _draw_row(
    canvas: PageCanvas, cells: Mapping[str, list[str]], edges: Sequence[float], pen: Pen, *, shaded: bool, ruled: bool
) -> None:
    rules, top = canvas.style.rules, canvas.y
    canvas.y += len(cells[_WRAPPED]) * canvas.line_height(pen) + _PADDING
    if shaded and rules == "stripes":
        canvas.rectangle((canvas.left, top, canvas.right, canvas.y), "#eceef1")
    for column, (name, lines) in enumerate(cells.items()):
        x, align = (
            (edges[column] + _PADDING, "left") if name in _LEFT_ALIGNED else (edges[column + 1] - _PADDING, "right")
        )
        canvas.write_lines(lines, x, top + (canvas.line_height(pen) + _PADDING - pen.size) / 2, pen, align)
    if ruled or rules in ("grid", "rows"):
        canvas.rule(canvas.left, canvas.y, canvas.right, canvas.y)
    for x in edges if rules == "grid" else ():
        canvas.rule(x, top, x, canvas.y)

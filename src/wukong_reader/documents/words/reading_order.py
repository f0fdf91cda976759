"""Sorting upright textlines into the order in which a person reads them.

Columns of prose are read one after the other. Everything else is read in rows, from left to right, except that a
line which continues the one above it follows that line at once.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wukong_reader.page.geometry import Box

# Lengths are in line heights.
_MIN_PROSE_WIDTH = 11.0
_SECTION_GAP = 2.5
_MAX_LEADING = 0.45
_MAX_INDENT = 2.0
_MIN_PROSE_ROWS = 4
_MAX_WRAPPED_CELLS = 2
_ROWS_BACK = 3
_MAX_COLUMN_DEPTH = 8


class _Line(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str
    position: int

    @property
    def is_key(self) -> bool:
        return self.text.endswith((":", "："))

    @property
    def has_key(self) -> bool:
        return ": " in f"{self.text} " or "：" in self.text

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_prose(self) -> bool:
        return self.right - self.left > _MIN_PROSE_WIDTH * self.height


def order_lines(boxes: Sequence[Box], texts: Sequence[str] | None = None) -> list[int]:
    """Return indices into `boxes` in reading order. `texts`, if given, let colons tell keys from values."""
    lines = [_Line(*box, texts[position] if texts else "", position) for position, box in enumerate(boxes)]
    return [line.position for line in _order_columns(lines, _MAX_COLUMN_DEPTH)]


def _order_columns(lines: list[_Line], depth: int) -> list[_Line]:
    rows = _group_rows(lines)
    gutter = _find_gutter(rows) if depth else None
    if gutter is None:
        return _order_rows(rows)
    ordered: list[_Line] = []
    waiting: list[list[_Line]] = []
    for section in _sections(rows, gutter):
        members = [line for row in section for line in row]
        sides = [line for line in members if line.right <= gutter], [line for line in members if line.right > gutter]
        if all(map(_is_column, sides)):
            ordered += _order_rows(waiting) + _order_columns(sides[0], depth - 1) + _order_columns(sides[1], depth - 1)
            waiting = []
        else:
            waiting += section
    return ordered + _order_rows(waiting)


def _group_rows(lines: list[_Line]) -> list[list[_Line]]:
    rows: list[list[_Line]] = []
    for line in sorted(lines, key=lambda line: (line.middle, line)):
        if rows and line.middle - rows[-1][0].middle <= 0.65 * min(line.height, rows[-1][0].height):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row) for row in rows]


def _find_gutter(rows: list[list[_Line]]) -> float | None:
    """Return the x of the gap between two columns: the one that most often falls between two lines of prose.

    It is None if there are no columns. Columns need not share their baselines.
    """
    edges = []
    for row, below in pairwise([*rows, []]):
        for first, second in pairwise(sorted(row if len(row) > 1 else row + below)):
            if first.is_prose and second.is_prose and first.right < second.left:
                edges += [(first.right, 1), (second.left, -1)]
    gutter, max_spanning, spanning = None, _MIN_PROSE_ROWS - 1, 0
    for (x, step), (next_x, _) in pairwise(sorted(edges)):
        spanning += step
        if spanning > max_spanning:
            gutter, max_spanning = (x + next_x) / 2, spanning
    return gutter


def _sections(rows: list[list[_Line]], gutter: float) -> Iterator[list[list[_Line]]]:
    """Yield runs of rows, split at blank bands and at rows that cross the gutter."""
    section: list[list[_Line]] = []
    for row in rows:
        crosses = any(line.left < gutter < line.right for line in row)
        if section and (crosses or row[0].top - section[-1][0].bottom > _SECTION_GAP * row[0].height):
            yield section
            section = []
        if crosses:
            yield [row]
        else:
            section.append(row)
    yield section


def _is_column(lines: list[_Line]) -> bool:
    prose = sum(line.is_prose and not line.is_key for line in lines)
    return prose >= max(_MIN_PROSE_ROWS, 0.6 * len(lines))


def _order_rows(rows: list[list[_Line]]) -> list[_Line]:
    following = _continuations(rows)
    continuing = set(following.values())
    ordered = []
    for line in (line for row in rows for line in row if line not in continuing):
        ordered.append(line)
        while line in following:
            line = following[line]
            ordered.append(line)
    return ordered


def _continuations(rows: list[list[_Line]]) -> dict[_Line, _Line]:
    """Map each line that wraps to the line beneath that continues it."""
    following: dict[_Line, _Line] = {}
    continuing: set[_Line] = set()
    for number, row in enumerate(rows):
        earlier = rows[max(number - _ROWS_BACK, 0) : number]
        above = {line: found for line in row if (found := _line_above(line, earlier))}
        lines_below = Counter(upper for upper, _ in above.values())
        wrapped, headed = {}, {}
        for line, (upper, upper_row) in above.items():
            if lines_below[upper] > 1 or upper in following or not _is_close_under(upper, line):
                continue
            if _is_beside_fields(line, row) and _is_beside_fields(upper, upper_row) and not line.has_key:
                headed[upper] = line
            elif len(upper_row) == 2 and all(other.is_key for other in upper_row) and not line.has_key:
                wrapped[upper] = line  # Two blocks side by side, as under "Bill to:" and "Ship to:".
            elif not upper.is_key and (len(row) < len(upper_row) or upper in continuing):
                wrapped[upper] = line
        # Anything else in the row makes it the next row of a table or a form.
        links = headed | wrapped if len(headed) + len(wrapped) == len(row) <= _MAX_WRAPPED_CELLS else headed
        following |= links
        continuing.update(links.values())
    return following


def _is_beside_fields(line: _Line, row: list[_Line]) -> bool:
    """Return whether the line starts its row and the next line has its own key, like an address beside a date."""
    return len(row) > 1 and line is row[0] and row[1].has_key


def _line_above(line: _Line, earlier: list[list[_Line]]) -> tuple[_Line, list[_Line]] | None:
    """Return the nearest line straight above and its row, or None if there is none or that row has several."""
    for row in reversed(earlier):
        start = bisect_right(row, line.left, key=lambda other: other.right)
        end = bisect_left(row, line.right, key=lambda other: other.left)
        if end > start:
            return (row[start], row) if end == start + 1 else None
    return None


def _is_close_under(upper: _Line, lower: _Line) -> bool:
    height = min(upper.height, lower.height)
    shift = min(abs(upper.left - lower.left), abs(upper.left + upper.right - lower.left - lower.right) / 2)
    return lower.top - upper.bottom <= _MAX_LEADING * height and shift <= _MAX_INDENT * height

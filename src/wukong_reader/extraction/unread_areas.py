"""Which values a page's warnings put in doubt. A logo that OCR could not read says nothing of a total far below it."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from wukong_reader.page import FieldValue, Page, Row
from wukong_reader.page.geometry import Box, turn

# These are in line heights. A value's key, the rest of its text and its nearest rivals lie within the first.
NEAR = 3
# Unread areas that are together taller than this may hide a whole block, with a better value for any field.
MAX_UNREAD = 12


class _Band(NamedTuple):
    """A stretch of an upright page from top to bottom. It takes the whole width, as a row does."""

    top: float
    bottom: float


class UnreadAreas:
    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages = {page.number: page for page in pages if page.warnings}
        self._bands: dict[int, list[_Band]] = {}
        self._hide_anything = False
        for number, page in self._pages.items():
            boxes = [warning.box for warning in page.warnings if warning.box]
            if len(boxes) < len(page.warnings) or not page.words:
                self._hide_anything = True
                continue
            line = median(_height(_band(page, word.box)) for word in page.words)
            bands = [_band(page, box) for box in boxes]
            self._hide_anything |= _covered(bands) > MAX_UNREAD * line
            self._bands[number] = [_Band(top - NEAR * line, bottom + NEAR * line) for top, bottom in bands]

    def could_change(self, value: FieldValue) -> bool:
        """Any unread area may hold a value that the model has found nowhere."""
        if not self._pages:
            return False
        if self._hide_anything or value.page is None or value.box is None:
            return True
        return value.page in self._pages and self._touch(value.page, _band(self._pages[value.page], value.box))

    def could_change_cell(self, cell: FieldValue, row: Row) -> bool:
        """An empty cell can only be hidden beside the rest of its row."""
        placed = [cell] if cell.box else [other for other in row.values() if other.box]
        return any(map(self.could_change, placed or [cell]))

    def could_hide_a_row(self, rows: Sequence[Row]) -> bool:
        if not self._pages:
            return False
        cells = [cell for row in rows for cell in row.values() if cell.page and cell.box]
        if self._hide_anything or not cells:
            return True
        for number, page in self._pages.items():
            bands = [_band(page, cell.box) for cell in cells if cell.page == number and cell.box]
            # A table may go on, or begin, on a page where none of its rows was found.
            if not bands or self._touch(number, _Band(min(bands).top, max(band.bottom for band in bands))):
                return True
        return False

    def _touch(self, page: int, band: _Band) -> bool:
        return any(unread.top < band.bottom and band.top < unread.bottom for unread in self._bands[page])


def _band(page: Page, box: Box) -> _Band:
    _, top, _, bottom = turn(box, page.rotation, page.width, page.height)
    return _Band(top, bottom)


def _height(band: _Band) -> float:
    return band.bottom - band.top


def _covered(bands: Sequence[_Band]) -> float:
    """Return the height that the bands cover together."""
    covered = 0.0
    reached = -float("inf")
    for top, bottom in sorted(bands):
        covered += max(bottom - max(top, reached), 0)
        reached = max(reached, bottom)
    return covered

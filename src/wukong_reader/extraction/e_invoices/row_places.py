"""Finding each of the XML's lines on the pages. Cells repeat, so a line is where its cells lie together."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from wukong_reader.extraction.e_invoices.columns import CELL_TERMS, kind_of_term
from wukong_reader.extraction.e_invoices.printed import Printed
from wukong_reader.page.e_invoice import Terms
from wukong_reader.system import heartbeat

# These are in line heights, from the cell that marks the row.
MAX_NUMBER_GAP = 0.8
MAX_TEXT_GAP = 3.0
MAX_TRIED = 8  # places of each cell; the lines come in order, so a line's own is among the first that are free
MIN_CELLS = 2


class CellPlace(NamedTuple):
    """A `span` that prints a `value`, and the level of its first word."""

    level: float
    span: int
    value: str


RowPlace = dict[str, CellPlace]


def place_rows(printed: Printed, lines: Sequence[Terms]) -> list[RowPlace]:
    """Return the cells that were found of each line, by term. No two cells share a word."""
    placer = _Placer(printed)
    return [placer.place(line) for line in lines]


class _Placer:
    def __init__(self, printed: Printed) -> None:
        self._printed = printed
        self._taken: set[int] = set()
        self._places: dict[tuple[str, str], list[CellPlace]] = {}
        self._last_level = -float("inf")

    def place(self, line: Terms) -> RowPlace:
        heartbeat.beat()
        levels = sorted(set(self._levels_to_try(line)), key=lambda level: (level <= self._last_level, level))
        tried = [(level, self._cells_near(line, level)) for level in levels]
        level, cells = max(tried, key=lambda pair: _fit(*pair), default=(0, {}))
        if len(cells) < min(MIN_CELLS, len(line)):
            return {}
        self._last_level = level
        self._taken.update(word for cell in cells.values() for word in self._words(cell))
        return cells

    def _levels_to_try(self, line: Terms) -> Iterator[float]:
        for term in ("amount", "unit_price", "description"):
            for value in line.get(term, ()):
                places = self._places_of(term, value)
                while places and not self._is_free(places[0]):  # A thousand lines may have the same amount.
                    del places[0]
                free = filter(self._is_free, places)
                yield from (place.level for place in islice(free, MAX_TRIED))

    def _cells_near(self, line: Terms, level: float) -> RowPlace:
        cells = {}
        used: set[int] = set()
        for term in CELL_TERMS:
            for value in line.get(term, ()):
                if cell := self._nearest(term, value, level, used):
                    cells[term] = cell
                    used.update(self._words(cell))
                    break
        return cells

    def _nearest(self, term: str, value: str, level: float, used: set[int]) -> CellPlace | None:
        """Of equal numbers in a line the last is taken, since the amount follows the price and the quantity."""
        places = self._places_of(term, value)
        gap = MAX_TEXT_GAP if kind_of_term(term).is_free_text else MAX_NUMBER_GAP
        start = bisect_left(places, level - gap, key=lambda place: place.level)
        end = bisect_right(places, level + gap, key=lambda place: place.level)
        free = [place for place in places[start:end] if self._is_free(place) and used.isdisjoint(self._words(place))]
        lefts = self._printed.spans.boxes[:, 0]
        return min(
            free, key=lambda place: (round(abs(place.level - level)), -lefts[self._words(place)[0]]), default=None
        )

    def _places_of(self, term: str, stated: str) -> list[CellPlace]:
        """Return them from the top down."""
        if (term, stated) not in self._places:
            printed = self._printed
            self._places[term, stated] = sorted(
                CellPlace(printed.levels[printed.spans.words_of(span)[0]].item(), span, value)
                for value in printed.with_signs(term, stated)
                for span in printed.find(term, value)
            )
        return self._places[term, stated]

    def _is_free(self, place: CellPlace) -> bool:
        return self._taken.isdisjoint(self._words(place))

    def _words(self, place: CellPlace) -> list[int]:
        words: list[int] = self._printed.spans.words_of(place.span).tolist()
        return words


def _fit(level: float, cells: RowPlace) -> float:
    return sum(1 / (1 + round(abs(cell.level - level))) for cell in cells.values())

"""Text that runs on into another line: a value that breaks at its hyphen, and a table's cell of several lines.

A model that has seen few of them chooses one line, so the rest is found from the page's geometry.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property

import numpy as np

from wukong_reader.documents.words.page_layout import ABOVE, BELOW, NO_LINE, PageLayout

# All are in heights of a line.
MAX_LINE_GAP = 0.7
MAX_HYPHEN_GAP = 1.2
CLEARLY_WIDER = 0.25
INDENTS = (-0.5, 2.5)
MAX_ADDED_LINES = 12

_JOINTS = ("-", "‐", "‑", "–", "/")


class Wrapping(IntEnum):
    """What a column's labels do with the further lines of their cells. Models store these numbers."""

    LEFT_OUT = 0
    UNKNOWN = 1
    TAKEN = 2


class PageLines:
    """The textlines of a page, whose words are known by their index on it."""

    def __init__(self, texts: Sequence[str], layout: PageLayout) -> None:
        self._texts = texts
        self._layout = layout

    @cached_property
    def _words(self) -> list[list[int]]:
        return self._layout.line_words()

    @cached_property
    def hyphen_breaks(self) -> dict[int, int]:
        """Map each word that ends its line with a hyphen to the word that goes on from it."""
        breaks = {}
        for word, text in enumerate(self._texts):
            if not (text.endswith(_JOINTS) and text[-2:-1].isalnum()):
                continue
            line = self._layout.line_of[word]
            below = self._layout.neighbours[line, BELOW]
            if self._words[line][-1] == word and self._gap(line, BELOW) < MAX_HYPHEN_GAP:
                following = self._words[below]
                if _goes_on(text, [self._texts[other] for other in following]):
                    breaks[word] = following[0]
        return breaks

    def further_lines(self, cell: Sequence[int], anchor: int) -> list[list[int]]:
        """Return ever longer versions of a cell's words, each with one more line. `anchor` marks the cell's row."""
        layout = self._layout
        top = int(layout.line_of[cell[0]])
        bottom = int(layout.line_of[cell[-1]])
        if min(self._gap(top, ABOVE), self._gap(bottom, BELOW)) > MAX_LINE_GAP or not self._ends_its_text(cell[-1]):
            return []
        left = layout.word_boxes[cell[0], 0]
        longer = [list(cell)]
        while len(longer) <= MAX_ADDED_LINES and self._may_join(bottom, BELOW, left, anchor):
            below = int(layout.neighbours[bottom, BELOW])
            # A line that is nearer to what follows it belongs to that.
            if self._gap(below, BELOW) + CLEARLY_WIDER < self._gap(bottom, BELOW):
                break
            longer.append(longer[-1] + self._words[below])
            bottom = below
        above: list[int] = []
        line = top
        while len(above) < MAX_ADDED_LINES and self._may_join(line, ABOVE, left, anchor):
            line = int(layout.neighbours[line, ABOVE])
            above.append(line)
        # Rows mostly hang from their first line. So lines above count only if wider gaps set the whole cell apart.
        if above and self._gap(top, ABOVE) + CLEARLY_WIDER < min(self._gap(line, ABOVE), self._gap(bottom, BELOW)):
            for line in above:
                longer.append(self._words[line] + longer[-1])
        return longer[1:]

    def _ends_its_text(self, word: int) -> bool:
        words = self._words[self._layout.line_of[word]]
        rest = words[words.index(word) + 1 :]
        return not rest or not any(map(str.isalpha, self._texts[rest[0]]))

    def _may_join(self, line: int, side: int, left: float, anchor: int) -> bool:
        """Return whether the line's neighbour is close and aligned, and has no other row's cell beside it."""
        if self._gap(line, side) > MAX_LINE_GAP:
            return False
        boxes = self._layout.line_boxes
        start, top, end, bottom = boxes[self._layout.neighbours[line, side]].tolist()
        anchor_left, _, anchor_right, _ = self._layout.word_boxes[anchor].tolist()
        if not INDENTS[0] < (start - left) / max(bottom - top, 1e-6) < INDENTS[1] or start < anchor_left < end:
            return False
        middle = (top + bottom) / 2
        is_beside = (boxes[:, 1] < middle) & (boxes[:, 3] > middle)
        is_beside &= (boxes[:, 0] < anchor_right) & (boxes[:, 2] > anchor_left)
        is_beside[self._layout.line_of[anchor]] = False
        return not is_beside.any()

    def _gap(self, line: int, side: int) -> float:
        if self._layout.neighbours[line, side] == NO_LINE:
            return np.inf
        boxes = self._layout.line_boxes
        return self._layout.gaps[line, side] / max(boxes[line, 3] - boxes[line, 1], 1e-6)


def _goes_on(broken: str, next_line: Sequence[str]) -> bool:
    """OCR makes hyphens of specks, so the next line must look like the rest of a number or of a word."""
    first = next_line[0]
    if not first[0].isalnum() or first.endswith(":"):
        return False
    if any(map(str.isdigit, first)):
        return len(next_line) == 1 or (any(map(str.isdigit, broken)) and any(map(str.isupper, broken)))
    return len(next_line) == 1 or (broken[-2].islower() and first[0].islower())

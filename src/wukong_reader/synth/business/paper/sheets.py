"""Pages of printed words, and the flow of blocks down them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from wukong_reader.page.geometry import Box
from wukong_reader.synth.business.paper.blocks import Block, Shape, fitted
from wukong_reader.synth.business.paper.fonts import Pen


class PrintedWord(NamedTuple):
    text: str
    box: Box
    role: str
    value: str
    row: int
    pen: Pen


@dataclass
class Sheet:
    width: float
    height: float
    words: list[PrintedWord] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)

    def put(self, block: Block, left: float, top: float, scale: float = 1.0, row: int = -1) -> None:
        row = max(row, block.row)
        for (x0, y0, x1, y1), fill in block.shapes:
            self.shapes.append(Shape((left + x0 * scale, top + y0 * scale, left + x1 * scale, top + y1 * scale), fill))
        if block.words:
            pen = block.words[0].pen
            height = pen.size * sum(pen.extent) * scale
            word_top = top + (block.height * scale - height) / 2
            for offset, width, piece, _ in block.words:
                box = (left + offset * scale, word_top, left + (offset + width) * scale, word_top + height)
                self.words.append(PrintedWord(piece.text, box, piece.source.role, piece.source.value, row, pen))
        for child_left, child_top, child in block.children:
            self.put(child, left + child_left * scale, top + child_top * scale, scale * block.scale, row)


def sheet_around(block: Block, sides: float, above: float, below: float) -> Sheet:
    """Return a sheet that is cut to the size of its text, as a till receipt is."""
    sheet = Sheet(block.width + 2 * sides, block.height + above + below)
    sheet.put(block, sides, above)
    return sheet


class Flow:
    """Puts blocks under each other within `frame`, and starts each later page with the block from `running_head`."""

    def __init__(self, size: tuple[float, float], frame: Box, running_head: Callable[[], Block]) -> None:
        self._size = size
        self._left, self._top, self._right, self._bottom = frame
        self._running_head = running_head
        self._position = self._top
        self.sheets = [Sheet(*size)]

    @property
    def room(self) -> float:
        return self._bottom - self._position

    def add(self, block: Block, gap: float = 0.0) -> None:
        """Add a block and a gap after it. An empty block adds nothing."""
        if not block.height:
            return
        block = fitted(block, self._right - self._left)
        if block.height > self.room:
            self.turn_page()
            block = fitted(block, block.width, self.room)
        self.sheets[-1].put(block, self._left, self._position)
        self._position += block.height + gap

    def add_at_foot(self, block: Block) -> None:
        block = fitted(block, self._right - self._left)
        self._position += max(self.room - block.height - 0.01, 0)
        self.add(block)

    def skip(self, gap: float) -> None:
        self._position += gap

    def turn_page(self) -> None:
        self.sheets.append(Sheet(*self._size))
        head = fitted(self._running_head(), self._right - self._left)
        self.sheets[-1].put(head, self._left, self._top)
        self._position = self._top + head.height

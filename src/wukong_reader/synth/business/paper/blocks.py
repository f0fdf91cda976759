"""Rectangles of set text, and the ways to put them together. Lengths are in points, from the top left.

Blocks are only ever put beside or under each other, and one that is too wide for its place is shrunk. So no layout
can make two words overlap.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wukong_reader.page.geometry import Box
from wukong_reader.synth.business.paper.fonts import Pen
from wukong_reader.synth.business.paper.text import Piece, Text, pieces, plain

# An alignment is the share of the spare room that goes before a block.
LEFT = 0.0
CENTRE = 0.5
RIGHT = 1.0


class SetWord(NamedTuple):
    left: float
    width: float
    piece: Piece
    pen: Pen


class Shape(NamedTuple):
    """A rectangle that has a `fill` colour, or else an outline. One with no height is a rule."""

    box: Box
    fill: str = ""


@dataclass(slots=True)
class Block:
    """`children` come with their left and top, and are drawn at `scale`. `row` marks all within as one line item's."""

    width: float = 0.0
    height: float = 0.0
    words: Sequence[SetWord] = ()
    children: Sequence[tuple[float, float, "Block"]] = ()
    shapes: Sequence[Shape] = ()
    scale: float = 1.0
    row: int = -1


def paragraph(text: Text, pen: Pen, width: float = math.inf, align: float = LEFT) -> Block:
    """Set text in lines of at most this width. The block is as wide as its longest line."""
    lines = [Block(line[-1].left + line[-1].width, pen.line_height, line) for line in _lines(text, pen, width)]
    return fitted(lines[0] if len(lines) == 1 else stack(lines, align), width)


def wrapped(text: str, pen: Pen, width: float) -> list[str]:
    """Return the lines into which `paragraph` would break the text."""
    lines = _lines(plain(text), pen, width)
    return ["".join(" " * word.piece.spaces + word.piece.text for word in line).strip() for line in lines]


def paragraphs(texts: Iterable[Text], pen: Pen, width: float, align: float = LEFT) -> Block:
    return stack([paragraph(text, pen, width, align) for text in texts], align)


def stack(blocks: Sequence[Block], align: float = LEFT, gap: float = 0.0) -> Block:
    """Put blocks under each other. Those with no height get no gap."""
    width = max((block.width for block in blocks), default=0.0)
    children = []
    top = 0.0
    for block in blocks:
        if block.height:
            children.append((align * (width - block.width), top, block))
            top += block.height + gap
    return Block(width, top - gap if children else 0.0, children=children)


def beside(blocks: Sequence[Block], gap: float = 0.0, level: float = 0.0) -> Block:
    """Put blocks side by side. `level` is 0 to align their tops, and 1 to align their bottoms."""
    height = max((block.height for block in blocks), default=0.0)
    children = []
    left = 0.0
    for block in blocks:
        children.append((left, level * (height - block.height), block))
        left += block.width + gap
    return Block(max(left - gap, 0.0), height, children=children)


def spread(blocks: Sequence[Block], width: float, least_gap: float) -> Block:
    """Put blocks side by side across the width, with equal gaps."""
    spare = width - sum(block.width for block in blocks)
    gap = max(spare / max(len(blocks) - 1, 1), least_gap)
    return aligned(beside(blocks, gap), width, LEFT)


def cells(
    blocks: Sequence[Block],
    widths: Sequence[float],
    aligns: Sequence[float],
    padding: tuple[float, float],
    is_ruled: bool = False,
    level: float = 0.0,
) -> Block:
    """Make a row of a table. `padding` is what each cell keeps free at its sides, and above and below."""
    sides, above = padding
    contents = [fitted(block, width - 2 * sides) for block, width in zip(blocks, widths, strict=True)]
    inner_height = max(block.height for block in contents)
    height = inner_height + 2 * above
    children = []
    shapes = []
    left = 0.0
    for block, width, align in zip(contents, widths, aligns, strict=True):
        inset = sides + align * (width - 2 * sides - block.width)
        children.append((left + inset, above + level * (inner_height - block.height), block))
        if is_ruled:
            shapes.append(Shape((left, 0, left + width, height)))
        left += width
    return Block(left, height, children=children, shapes=shapes)


def fitted(block: Block, width: float, height: float = math.inf) -> Block:
    if block.width <= width + 1e-6 and block.height <= height:
        return block
    scale = min(width / max(block.width, 1e-6), height / max(block.height, 1e-6))
    return Block(block.width * scale, block.height * scale, children=[(0, 0, block)], scale=scale)


def aligned(block: Block, width: float, align: float) -> Block:
    """Return a block of exactly this width."""
    block = fitted(block, width)
    return Block(width, block.height, children=[(align * (width - block.width), 0, block)])


def indented(block: Block, indent: float) -> Block:
    return Block(block.width + indent, block.height, children=[(indent, 0, block)])


def framed(block: Block, padding: float = 0.0, fill: str = "") -> Block:
    width = block.width + 2 * padding
    height = block.height + 2 * padding
    return Block(width, height, children=[(padding, padding, block)], shapes=[Shape((0, 0, width, height), fill)])


def picture(width: float, height: float, colour: str) -> Block:
    """Stand in for a logo or a bar code, which takes room and has no words."""
    return Block(width, height, shapes=[Shape((0, 0, width, height), colour)])


def rule(width: float, height: float = 4.0) -> Block:
    return Block(width, height, shapes=[Shape((0, height / 2, width, height / 2))])


def blank(height: float) -> Block:
    return Block(0.0, height)


def _lines(text: Text, pen: Pen, width: float) -> list[list[SetWord]]:
    lines: list[list[SetWord]] = []
    space = pen.width(" ")
    right = 0.0
    for piece in pieces(text):
        word_width = pen.width(piece.text)
        left = right + piece.spaces * space
        if not lines or left + word_width > width + 1e-6:
            lines.append([])
            left = 0.0
        lines[-1].append(SetWord(left, word_width, piece, pen))
        right = left + word_width
    return lines

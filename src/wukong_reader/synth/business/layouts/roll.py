"""The narrow paper of a till, and the kinds of line that it prints."""

from dataclasses import replace

from wukong_reader.synth.business.layouts.pairs import inline, pair_list, with_colon
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.blocks import LEFT, RIGHT, Block, aligned, blank, paragraph, spread
from wukong_reader.synth.business.paper.fonts import Pen
from wukong_reader.synth.business.paper.text import Text, plain


class Roll:
    """`blocks` holds what has been printed so far."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.pen = writer.style.body
        self.character = self.pen.width("0")
        self.width = self.character * writer.habits.pick("roll characters", (32, 32, 36, 38, 40, 42, 42, 44, 48))
        self.blocks: list[Block] = []
        tall = replace(self.pen, size=self.pen.size * 1.8, stretch=self.pen.stretch / 1.8, leading=1.05)
        wide = replace(self.pen, stretch=self.pen.stretch * 1.7)
        self.strong = writer.habits.pick(
            "strong pen", (self.pen, writer.style.bold, tall, wide, writer.style.large(1.35))
        )

    def add(self, block: Block, align: float = LEFT, row: int = -1) -> None:
        self.blocks.append(replace(aligned(block, self.width, align), row=row))

    def text(self, text: Text, align: float = LEFT, pen: Pen | None = None) -> None:
        self.add(paragraph(text, pen or self.pen, self.width, align), align)

    def amounts(self, pairs: list[Pair]) -> None:
        writer = self.writer
        if writer.habits.chance("facing totals", 0.2):
            self.add(pair_list(writer, pairs, self.width, "facing", part="totals"), RIGHT)
            return
        width = self.width * writer.habits.pick("totals width", (1, 1, 1, 1, 0.85, 0.7))
        for pair in pairs:
            texts = (with_colon(writer, pair.key, "totals"), pair.value)
            blocks = [paragraph(text, self.strong if pair.is_strong else self.pen) for text in texts]
            natural = blocks[0].width + blocks[1].width + 2 * self.character
            self.add(spread(blocks, max(width, natural), self.character), RIGHT)

    def pairs(self, pairs: list[Pair], part: str) -> None:
        """Print keys with their values, one or two to a line."""
        manner = self.writer.habits.pick(f"till pairs {part}", ("two", "two", "inline", "justified", "aligned"))
        if manner != "two" and all(pair.key for pair in pairs):
            self.add(pair_list(self.writer, pairs, self.width, manner))
            return
        waiting = [paragraph(inline(self.writer, pair), self.pen, self.width) for pair in pairs]
        while waiting:
            count = 2 if sum(block.width + self.character for block in waiting[:2]) < self.width else 1
            self.add(spread(waiting[:count], self.width, self.character))
            del waiting[:count]

    def divide(self, place: str) -> None:
        """Print a rule of signs, an empty line or nothing, as the till does at this place."""
        manner = self.writer.habits.weighted(f"divider {place}", {"rule": 35, "blank": 50, "nothing": 15})
        sign = self.writer.habits.pick("rule sign", "----=*_.")
        if manner == "blank":
            self.blocks.append(blank(self.pen.line_height))
        elif manner == "rule":
            self.text(plain(sign * int(self.width / self.pen.width(sign))))

"""The top of an invoice's first page, put together from parts as one of the `heads_<layout>` lists describes."""

from wukong_reader.synth.business.layouts.facts import main_facts, other_facts, title_text
from wukong_reader.synth.business.layouts.pairs import SHADE, inline, pair_list, pair_strip
from wukong_reader.synth.business.layouts.party_blocks import (
    banner,
    buyer,
    contact,
    customer,
    logo,
    seller,
    ship,
    supplier,
    window,
)
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    aligned,
    beside,
    framed,
    paragraph,
    stack,
)
from wukong_reader.synth.business.paper.text import joined

_PARTY_PARTS = {
    part.__name__: part for part in (logo, supplier, contact, banner, seller, buyer, customer, window, ship)
}
_MANNERS = {"aligned": 30, "justified": 18, "facing": 12, "inline": 20, "above": 7, "colons": 5, "ruled": 6, "dots": 2}
_GUTTER = 14


class Head:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._arrangement = writer.habits.pick("head", writer.lists[f"heads_{writer.sender.layout}"])
        parts = self._arrangement.split()
        self.names_supplier = not {"supplier", "banner", "seller"}.isdisjoint(parts)
        self.has_letterhead = self.names_supplier or "contact" in parts
        self._title = title_text(writer) if "title" in parts else []
        self._dateline = writer.sentence("datelines") if "dateline" in parts else []
        main = main_facts(writer, {span.role for span in self._title + self._dateline})
        pairs = main + other_facts(writer)
        cut = writer.habits.pick("facts cut", (len(main), min(len(main), 2)))
        has_two_holders = sum(part in ("facts", "strip", "run") for part in parts) == 2
        mixed = main[:cut] + pairs[len(main) :] + main[cut:]
        self._fact_groups = iter([pairs[:cut], pairs[cut:]] if has_two_holders else [mixed])

    def rows(self) -> list[Block]:
        return [self._row(row.split(" ; "), index) for index, row in enumerate(self._arrangement.split(" / "))]

    def _row(self, columns: list[str], index: int) -> Block:
        habits = self._writer.habits
        width = self._writer.style.width
        if len(columns) == 1:
            side = CENTRE if columns[0].startswith("^") else LEFT
            return aligned(self._column(columns[0].removeprefix("^ "), width, side), width, side)
        first_share = habits.between(f"split {index}", 0.46, 0.58) if len(columns) == 2 else 1 / len(columns)
        room = width - _GUTTER * (len(columns) - 1)
        widths = [room * first_share] + [room * (1 - first_share) / (len(columns) - 1)] * (len(columns) - 1)
        is_flush = habits.chance(f"flush {index}", 0.75 if index == 0 else 0.5)
        blocks = []
        for position, parts in enumerate(columns):
            side = RIGHT if is_flush and position == len(columns) - 1 else LEFT
            text_side = side if habits.chance("ragged left", 0.55) else LEFT
            blocks.append(aligned(self._column(parts, widths[position], text_side), widths[position], side))
        return beside(blocks, _GUTTER, level=habits.pick(f"level {index}", (0, 0, 0, 0, 1)))

    def _column(self, parts: str, width: float, align: float) -> Block:
        blocks = [self._part(part, width, align) for part in parts.split() if part != "."]
        return stack(blocks, align, gap=self._writer.style.gap * 0.6)

    def _part(self, name: str, width: float, align: float) -> Block:
        writer = self._writer
        habits = writer.habits
        if name in _PARTY_PARTS:
            return _PARTY_PARTS[name](writer, width, align)
        if name == "title":
            size = habits.between("title size", 1.05, 1.75 if len(self._title) > 1 else 2.8)
            return paragraph(self._title, writer.style.large(size), width, align)
        if name == "dateline":
            return paragraph(self._dateline, writer.style.body, width, align)
        if name == "summary":
            return summary(writer, width)
        pairs = next(self._fact_groups)
        if name == "strip":
            return pair_strip(writer, pairs, width)
        if name == "run":
            text = joined(
                [inline(writer, pair) for pair in pairs], habits.pick("run mark", ("     ", " | ", ", ", " - "))
            )
            return paragraph(text, writer.style.body, width, align)
        return pair_list(writer, pairs, min(width, 330), habits.weighted("facts manner", _MANNERS), align)


def summary(writer: Writer, width: float) -> Block:
    """This box says what is to be paid, before the items do."""
    habits = writer.habits
    pairs = [writer.pair("payable", writer.slots.text("due"), "summary", is_strong=True)]
    if writer.bill.due_day and habits.chance("due date in summary", 0.7):
        pairs.insert(habits.pick("summary order", (0, 1, 1)), writer.slot_pair("due_date", "due_date", "summary"))
    manner = habits.pick("summary manner", ("justified", "above", "inline", "aligned"))
    return framed(pair_list(writer, pairs, min(width, 280) - 12, manner), 6, SHADE)

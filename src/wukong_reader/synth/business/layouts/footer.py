"""The foot of every page of an invoice."""

from wukong_reader.synth.business.layouts.head import Head
from wukong_reader.synth.business.layouts.pairs import inline
from wukong_reader.synth.business.layouts.particulars import (
    address_lines,
    bank_pairs,
    contact_pairs,
    id_pairs,
    is_printed_at,
)
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.blocks import CENTRE, LEFT, Block, aligned, paragraph, paragraphs, spread, stack
from wukong_reader.synth.business.paper.text import joined


def footer(writer: Writer, head: Head) -> Block:
    """The footer prints whatever the head of the page had no place for."""
    habits = writer.habits
    style = writer.style
    groups = _groups(writer, head)
    texts = [[inline(writer, pair, "footer") for pair in group] for group in groups]
    if len(groups) < 2 or habits.chance("footer in lines", 0.45):
        lines = [joined(group, writer.word("separators", "footer")) for group in texts]
        side = CENTRE if habits.chance("centred footer", 0.75) else LEFT
        body = aligned(paragraphs(lines, style.small, style.width, side), style.width, side)
    else:
        if habits.chance("footer keys above", 0.18):
            texts = [[text for pair in group for text in (pair.key, pair.value)] for group in groups]
        body = spread(
            [paragraphs(group, style.small, style.width / len(groups) * 1.2) for group in texts], style.width, 12
        )
    return stack(
        [body, paragraph(writer.sentence("made_by") * habits.chance("made by", 0.1), style.small, style.width)], gap=2
    )


def _groups(writer: Writer, head: Head) -> list[list[Pair]]:
    groups = []
    for name, pairs in (("contacts", contact_pairs), ("ids", id_pairs), ("bank", bank_pairs)):
        if is_printed_at(writer, name, "footer") or (not head.has_letterhead and is_printed_at(writer, name, "head")):
            officers = writer.sentences("officers", 0, 2) if name == "ids" else []
            groups.append([Pair([], line) for line in officers] + pairs(writer))
    groups = [group for group in writer.habits.shuffled("footer order", groups) if group]
    if writer.habits.chance("name in footer", 0.6 * bool(groups) if head.names_supplier else 0.96):
        groups.insert(0, [Pair([], line) for line in (writer.slots.text("supplier"), *address_lines(writer))])
    return groups

"""The ways to set keys with their values."""

from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    beside,
    cells,
    fitted,
    paragraph,
    stack,
)
from wukong_reader.synth.business.paper.fonts import Pen
from wukong_reader.synth.business.paper.text import Span, Text, characters_of, joined

SHADE = "#e8eaee"


def with_colon(writer: Writer, key: Text, part: str = "facts") -> Text:
    """Each `part` of a document has its own habit, since totals often lack the colons that other keys have."""
    has_colon = writer.habits.chance(f"colons {part}", 0.4 if part in ("totals", "headings") else 0.72)
    if not key or not has_colon or (key[-1].text.endswith("#") and writer.habits.chance("bare hash", 0.6)):
        return key
    return [*key, Span(writer.word("colons"))]


def inline(writer: Writer, pair: Pair, part: str = "facts") -> Text:
    key = with_colon(writer, pair.key, part)
    shares = {"#": 0.5, "：": 0.9, ":": 0.2 if writer.sender.layout == "receipt" else 0.04, ".": 0.06, "°": 0.2}
    is_glued = writer.habits.chance("glued keys", shares.get(characters_of(key)[-1:], 0))
    return joined([key, pair.value], "" if is_glued else " ")


def pair_list(
    writer: Writer, pairs: Sequence[Pair], width: float, manner: str, align: float = LEFT, part: str = "facts"
) -> Block:
    """Set pairs under each other: inline, above, aligned, justified, facing, ruled, or with dots or aligned colons."""
    if not pairs:
        return Block()
    style = writer.style
    if manner == "inline":
        return stack([paragraph(inline(writer, pair, part), _pen(writer, pair), width, align) for pair in pairs], align)
    if manner == "above":
        return stack([_above(writer, pair, width, align) for pair in pairs], align, gap=style.body.size * 0.4)
    if manner == "colons":
        pairs = [pair._replace(value=[Span(": "), *pair.value]) for pair in pairs]
    else:
        pairs = [pair._replace(key=with_colon(writer, pair.key, part)) for pair in pairs]
    values = [paragraph(pair.value, _pen(writer, pair), width * 0.62) for pair in pairs]
    gap = style.body.size * writer.habits.between(f"key gap {part}", 0.5, 2.2)
    value_width = max(value.width for value in values) + gap
    room = max(width - value_width - gap, width * 0.4)
    keys = [paragraph(pair.key, _pen(writer, pair) if pair.is_strong else style.key, room) for pair in pairs]
    key_width = max(key.width for key in keys) + gap
    spare = max(width - key_width - value_width, 0) * writer.habits.share(f"key spread {part}") ** 2
    if manner == "facing":
        value_width += min(spare, 40)
    else:
        key_width += spare
    if manner == "dots":
        keys = [_with_leader(key, key_width - gap, style.body) for key in keys]
    aligns = (RIGHT if manner == "facing" else LEFT, RIGHT if manner == "justified" or part == "totals" else LEFT)
    padding = (gap / 2, writer.habits.between(f"pair padding {part}", 0, 2.4))
    rows = [
        cells(row, (key_width, value_width), aligns, padding, manner == "ruled")
        for row in zip(keys, values, strict=True)
    ]
    return fitted(stack(rows), width)


def pair_strip(writer: Writer, pairs: Sequence[Pair], width: float, part: str = "facts") -> Block:
    """Set keys in a row with their values below. Many pairs take several such rows."""
    most = max(int(width / writer.habits.between("strip cell", 75, 130)), 2)
    rows = [_strip_row(writer, pairs[start : start + most], width, part) for start in range(0, len(pairs), most)]
    return stack(rows, gap=writer.habits.between("strip gap", 0, 8))


def _strip_row(writer: Writer, pairs: Sequence[Pair], width: float, part: str) -> Block:
    habits = writer.habits
    is_ruled = habits.chance(f"ruled strip {part}", 0.55)
    align = habits.pick(f"strip align {part}", (LEFT, LEFT, CENTRE) if part == "facts" else (RIGHT, CENTRE))
    room = width / len(pairs)
    keys = [paragraph(with_colon(writer, pair.key, "headings"), writer.style.key, room * 1.15, align) for pair in pairs]
    values = [paragraph(pair.value, _pen(writer, pair), room * 1.4, align) for pair in pairs]
    widths = [max(key.width, value.width) + 12 for key, value in zip(keys, values, strict=True)]
    spare = max(width - sum(widths), 0) / len(pairs) * habits.pick(f"strip spread {part}", (1, 1, 1, 0.3))
    widths = [cell + min(spare, 90) for cell in widths]
    padding = (4, habits.between("strip padding", 1.5, 5) if is_ruled else 0.5)
    return fitted(stack([cells(row, widths, [align] * len(pairs), padding, is_ruled) for row in (keys, values)]), width)


def _above(writer: Writer, pair: Pair, width: float, align: float) -> Block:
    key = paragraph(with_colon(writer, pair.key, "headings"), writer.style.key, width, align)
    return stack([key, paragraph(pair.value, _pen(writer, pair), width, align)], align)


def _with_leader(key: Block, width: float, pen: Pen) -> Block:
    count = int((width - key.width - pen.width(" ")) / pen.width("."))
    return beside([key, paragraph([Span("." * count)], pen)], pen.width(" ")) if count > 1 else key


def _pen(writer: Writer, pair: Pair) -> Pen:
    style = writer.style
    if not pair.is_strong:
        return style.body
    return replace(style.bold, size=style.bold.size * writer.habits.pick("strong size", (1, 1, 1, 1.1, 1.25, 1.45)))

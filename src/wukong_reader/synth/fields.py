"""Keys with their values: beside them, aligned in a column, below them or in ruled cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from wukong_reader.synth.sheet import Pen, Sheet, wrap
from wukong_reader.synth.topics import TOPICS
from wukong_reader.synth.wording import phrase

_PADDING = 5


@dataclass(frozen=True)
class _Field:
    topic: str
    key: str
    value: str | None


def fields(sheet: Sheet, always: str, sometimes: str = "", *, blanks: float = 0) -> None:
    """A block of the topics in `always` and some of those in `sometimes`. A share, `blanks`, is not filled in."""
    optional = sometimes.split()
    topics = always.split() + sheet.design.sample(optional, sheet.design.randint(len(optional) // 2, len(optional)))
    block = []
    for topic in topics:
        value = None if sheet.content.random() < blanks else phrase(TOPICS[topic].value, sheet.content)
        block.append(_Field(topic, _key(sheet, topic), value))
    ruled = sheet.template.placement == "cells"
    columns = min(sheet.style.columns + ruled, 3, max(1, int((sheet.right - sheet.left) / 140)))
    if sheet.template.placement in ("beside", "aligned"):
        columns = min(columns, 2)
    tab = max(_key_pen(sheet).width(field.key) for field in block) + sheet.size * sheet.design.uniform(0.8, 2.5)
    with sheet.region("table" if ruled else "text"):
        for row in _rows(sheet, block, columns, tab):
            width = (sheet.right - sheet.left) / (len(row) if ruled else columns if len(row) > 1 else 1)
            height = max(_draw(sheet, field, sheet.left + i * width, width, tab) for i, field in enumerate(row))
            for i in range(len(row) if ruled else 0):
                sheet.rectangle((sheet.left + i * width, sheet.y, sheet.left + (i + 1) * width, sheet.y + height))
            sheet.y += height
    sheet.end_block()


def totals(sheet: Sheet, amounts: Sequence[tuple[str, str]]) -> None:
    """Topics at the left of the column with their amounts at its right."""
    with sheet.region("text"):
        for topic, amount in amounts:
            key = sheet.write(_key(sheet, topic), sheet.left, sheet.y, _key_pen(sheet))
            value = sheet.write(amount, sheet.right, sheet.y, sheet.pen(bold=topic == "total"), "right")
            _note(sheet, topic, key, value)
            sheet.skip(1.1)
    sheet.end_block()


def _key(sheet: Sheet, topic: str) -> str:
    key = TOPICS[topic].key(sheet.design)
    return (key.upper() if sheet.style.capital_keys else key) + ":" * sheet.style.colon


def _key_pen(sheet: Sheet) -> Pen:
    return sheet.pen(bold=sheet.style.bold_keys, colour=sheet.style.accent)


def _indent(sheet: Sheet, field: _Field, tab: float) -> float:
    """How far right of its key's start a value starts."""
    beside = _key_pen(sheet).width(field.key) + 0.6 * sheet.size
    return {"beside": beside, "aligned": tab}.get(sheet.template.placement, 0)


def _rows(sheet: Sheet, block: list[_Field], columns: int, tab: float) -> list[list[_Field]]:
    """A value of several lines gets a row to itself, or reading across the page would cut it in two."""
    room = (sheet.right - sheet.left) / columns - 2.5 * sheet.size
    rows: list[list[_Field]] = []
    has_room = False
    for field in block:
        value = field.value or ""
        width = max(_indent(sheet, field, tab) + sheet.pen().width(value), _key_pen(sheet).width(field.key))
        short = "\n" not in value and width <= room
        if short and has_room:
            rows[-1].append(field)
        else:
            rows.append([field])
        has_room = short and len(rows[-1]) < columns
    return rows


def _draw(sheet: Sheet, field: _Field, x: float, width: float, tab: float) -> float:
    """Draw a field at the cursor's height, and return the height that it takes."""
    placement, pen = sheet.template.placement, sheet.pen()
    padding = _PADDING if placement == "cells" else 0
    drop = sheet.step(pen) if placement in ("below", "cells") else 0
    indent, x, top = _indent(sheet, field, tab), x + padding, sheet.y + padding
    key = sheet.write(field.key, x, top, _key_pen(sheet))
    room = min(width - indent - 2 * padding, 30 * sheet.size)
    lines = wrap(field.value, pen, room) if field.value else []
    if not lines and placement != "cells":
        sheet.rule(x + indent, top + drop + pen.size, x + indent + min(room * 0.8, 110), top + drop + pen.size)
    _note(sheet, field.topic, key, sheet.write_lines(lines, x + indent, top + drop, pen) or None)
    gap = sheet.size * (0.7 if placement == "below" else 0.3)
    return padding + drop + max(len(lines), 1) * sheet.step(pen) + gap


def _note(sheet: Sheet, topic: str, key: range, value: range | None) -> None:
    record = sheet.record
    source = record.entity("question", key)
    if value:
        record.links.append((source, record.entity("answer", value)))
    record.topics.add(topic)
    record.questions.append((TOPICS[topic].question(sheet.content), value))

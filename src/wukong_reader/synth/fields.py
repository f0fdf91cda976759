"""Drawing keys with their values: beside them, aligned in a column, below them or in ruled cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wukong_reader.synth.canvas import PageCanvas, Pen, wrap
from wukong_reader.synth.topics import TOPICS
from wukong_reader.synth.wording import phrase

_PADDING = 5


@dataclass(frozen=True)
class _Field:
    topic: str
    key: str
    value: str | None


def fields(
    canvas: PageCanvas, always: str, sometimes: str = "", *, blanks: float = 0, given: Mapping[str, str] | None = None
) -> None:
    """Draw the topics in `always` and some of those in `sometimes`. `blanks` is the probability of an empty value.

    A topic's value is made up unless it is `given`.
    """
    optional = sometimes.split()
    topics = always.split() + canvas.template_rng.sample(
        optional, canvas.template_rng.randint(len(optional) // 2, len(optional))
    )
    block = []
    for topic in topics:
        value = None if canvas.page_rng.random() < blanks else phrase(TOPICS[topic].value, canvas.page_rng)
        if value:
            value = canvas.record.values[topic] = (given or {}).get(topic, value)
        block.append(_Field(topic, _key(canvas, topic), value))
    ruled = canvas.template.placement == "cells"
    columns = min(canvas.style.columns + ruled, 3, max(1, int((canvas.right - canvas.left) / 140)))
    if canvas.template.placement in ("beside", "aligned"):
        columns = min(columns, 2)
    tab = max(_key_pen(canvas).width(field.key) for field in block) + canvas.size * canvas.template_rng.uniform(
        0.8, 2.5
    )
    with canvas.region("table" if ruled else "text"):
        for row in _rows(canvas, block, columns, tab):
            width = (canvas.right - canvas.left) / (len(row) if ruled else columns if len(row) > 1 else 1)
            height = max(_draw(canvas, field, canvas.left + i * width, width, tab) for i, field in enumerate(row))
            for i in range(len(row) if ruled else 0):
                canvas.rectangle((canvas.left + i * width, canvas.y, canvas.left + (i + 1) * width, canvas.y + height))
            canvas.y += height
    canvas.end_block()


def totals(canvas: PageCanvas, amounts: Sequence[tuple[str, str]]) -> None:
    """Draw topics at the left of the column, with their amounts at its right."""
    with canvas.region("text"):
        for topic, amount in amounts:
            key = canvas.write(_key(canvas, topic), canvas.left, canvas.y, _key_pen(canvas))
            value = canvas.write(amount, canvas.right, canvas.y, canvas.pen(bold=topic == "total"), "right")
            _record_field(canvas, topic, key, value)
            canvas.record.values[topic] = amount
            canvas.skip(1.1)
    canvas.end_block()


def _key(canvas: PageCanvas, topic: str) -> str:
    key = TOPICS[topic].key(canvas.template_rng)
    return (key.upper() if canvas.style.capital_keys else key) + ":" * canvas.style.colon


def _key_pen(canvas: PageCanvas) -> Pen:
    return canvas.pen(bold=canvas.style.bold_keys, colour=canvas.style.accent)


def _indent(canvas: PageCanvas, field: _Field, tab: float) -> float:
    """Return how far to the right of its key's start a value starts."""
    beside = _key_pen(canvas).width(field.key) + 0.6 * canvas.size
    return {"beside": beside, "aligned": tab}.get(canvas.template.placement, 0)


def _rows(canvas: PageCanvas, block: list[_Field], columns: int, tab: float) -> list[list[_Field]]:
    """Group the fields into rows. A value of several lines gets its own row, or reading across would cut it in two."""
    room = (canvas.right - canvas.left) / columns - 2.5 * canvas.size
    rows: list[list[_Field]] = []
    has_room = False
    for field in block:
        value = field.value or ""
        width = max(_indent(canvas, field, tab) + canvas.pen().width(value), _key_pen(canvas).width(field.key))
        short = "\n" not in value and width <= room
        if short and has_room:
            rows[-1].append(field)
        else:
            rows.append([field])
        has_room = short and len(rows[-1]) < columns
    return rows


def _draw(canvas: PageCanvas, field: _Field, x: float, width: float, tab: float) -> float:
    """Draw a field at the cursor's height, and return the height that it takes."""
    placement, pen = canvas.template.placement, canvas.pen()
    padding = _PADDING if placement == "cells" else 0
    drop = canvas.line_height(pen) if placement in ("below", "cells") else 0
    indent, x, top = _indent(canvas, field, tab), x + padding, canvas.y + padding
    key = canvas.write(field.key, x, top, _key_pen(canvas))
    room = min(width - indent - 2 * padding, 30 * canvas.size)
    lines = wrap(field.value, pen, room) if field.value else []
    if not lines and placement != "cells":
        canvas.rule(x + indent, top + drop + pen.size, x + indent + min(room * 0.8, 110), top + drop + pen.size)
    _record_field(canvas, field.topic, key, canvas.write_lines(lines, x + indent, top + drop, pen) or None)
    gap = canvas.size * (0.7 if placement == "below" else 0.3)
    return padding + drop + max(len(lines), 1) * canvas.line_height(pen) + gap


def _record_field(canvas: PageCanvas, topic: str, key: range, value: range | None) -> None:
    record = canvas.record
    source = record.entity("question", key)
    if value:
        record.links.append((source, record.entity("answer", value)))
    record.topics.add(topic)
    record.questions.append((TOPICS[topic].question(canvas.page_rng), value))

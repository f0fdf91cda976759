"""National forms that are a grid of boxes, each with a small key above its value, such as Brazil's DANFE.

A country's `forms` describe them. A row is a heading, the word ITEMS, or boxes with " ; " between them.
A box is "key = template", and " / " starts a new line in its template.
"""

from dataclasses import replace

from wukong_reader.synth.business.layouts.item_columns import COLUMN_ROLES
from wukong_reader.synth.business.layouts.item_table import ItemTable
from wukong_reader.synth.business.layouts.writer import Writer, role_of
from wukong_reader.synth.business.paper.blocks import LEFT, Block, blank, cells, paragraph, paragraphs, stack
from wukong_reader.synth.business.paper.sheets import Flow, Sheet
from wukong_reader.synth.business.paper.text import Span, Text, plain
from wukong_reader.synth.business.roles import key_role

_MARGIN = 22


def boxed_form(writer: Writer) -> list[Sheet]:
    habits = writer.habits
    body = replace(writer.style.body, size=habits.between("form size", 6.8, 8.6), leading=1.2)
    writer.style = replace(writer.style, margin=_MARGIN, body=body, key=replace(body, size=body.size * 0.8))
    form = habits.pick("form", list(writer.sender.country.forms.values()))
    width, height = writer.style.paper
    flow = Flow((width, height), (_MARGIN, _MARGIN, width - _MARGIN, height - _MARGIN), lambda: blank(10))
    number = writer.inventor.expand(habits.pick("form number", form["numbers"]))
    given = {"number": [Span(number, "invoice_number", number)]}
    for row in form["rows"]:
        if row == "ITEMS":
            headings = [plain(text, key_role(COLUMN_ROLES.get(name, ""))) for name, text in form["columns"].items()]
            ItemTable(writer, list(form["columns"]), headings).add_to(flow)
        elif " = " in row:
            flow.add(_boxes(writer, row.split(" ; "), given))
        else:
            flow.add(paragraph(writer.prose(row, given), writer.style.bold, writer.style.width))
    return flow.sheets


def _boxes(writer: Writer, boxes: list[str], given: dict[str, Text]) -> Block:
    style = writer.style
    room = style.width / len(boxes) * (1.4 if len(boxes) > 1 else 0.98)
    blocks = []
    for box in boxes:
        key, _, template = box.partition(" = ")
        lines = [writer.prose(line, given) for line in template.split(" / ")]
        key_text = plain(key.upper() if writer.habits.chance("capital form", 0.7) else key, key_role(role_of(lines[0])))
        blocks.append(stack([paragraph(key_text, style.key, room), paragraphs(lines, style.body, room)]))
    natural = [block.width + 14 for block in blocks]
    return cells(blocks, [width * style.width / sum(natural) for width in natural], [LEFT] * len(boxes), (3, 2), True)

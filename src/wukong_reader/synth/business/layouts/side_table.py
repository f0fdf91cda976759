"""Tables that look like the line items and are not: meter readings, calls, hours worked and earlier invoices."""

from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import LEFT, RIGHT, Block, cells, fitted, paragraph, stack
from wukong_reader.synth.business.paper.text import with_role

# Each trade has its list of tables, the share of senders that print one, and the most rows.
_TABLES = {"energy": ("tables_energy", 0.65, 3), "telecom": ("tables_telecom", 0.55, 12)}
_OTHER_TABLES = ("tables_account", 0.05, 4)


def side_table(writer: Writer) -> Block:
    """A table is written as its caption and its columns, as in "Calls ; Date = {past} ; Cost = {charge}"."""
    habits = writer.habits
    style = writer.style
    name, share, most_rows = _TABLES.get(writer.sender.trade.name, _OTHER_TABLES)
    if not habits.chance("side table", share):
        return Block()
    caption, *columns = habits.pick("which side table", writer.lists[name]).split(" ; ")
    headings, templates = zip(*(column.split(" = ") for column in columns), strict=True)
    pen = habits.pick("side table pen", (style.body, style.small))
    keys = [writer.cased(with_role(writer.fill(heading), "other_key")) for heading in headings]
    rows = [[paragraph(key, style.key, style.width / len(keys)) for key in keys]]
    # A table whose cells all hold amounts, such as one of debts by age, has a single row.
    is_summary = set(templates) <= {"{zero}", "{other_sum}"}
    for _ in range(1 if is_summary else writer.random.randint(1, most_rows)):
        rows.append([paragraph(writer.fill(template), pen) for template in templates])
    widths = [max(block.width for block in column) + 10 for column in zip(*rows, strict=True)]
    spare = max(style.width - sum(widths), 0) / len(widths) * habits.pick("side table spread", (1, 1, 0.4))
    widths = [width + spare for width in widths]
    aligns = [LEFT] + [habits.pick("side table align", (LEFT, RIGHT))] * (len(widths) - 1)
    is_ruled = habits.chance("ruled side table", 0.35)
    table = fitted(stack([cells(row, widths, aligns, (4, 1), is_ruled) for row in rows]), style.width)
    return stack([paragraph(writer.fill(caption), style.bold, style.width), table], gap=3)

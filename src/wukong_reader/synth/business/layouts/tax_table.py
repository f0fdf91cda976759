"""The table that gives each rate of tax with its base."""

from wukong_reader.synth.business.content.sums import TaxMode
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import RIGHT, Block, cells, fitted, paragraph, stack
from wukong_reader.synth.business.paper.text import Text, plain

_HEADINGS = {"rate": "table_rate", "net": "tax_base", "tax": "table_tax", "total": "table_gross"}


def has_tax_table(writer: Writer) -> bool:
    if writer.sender.tax_mode is TaxMode.NONE or writer.bill.sums.is_split:
        return False
    return writer.sender.has_habit("till_tax_table" if writer.bill.kind == "receipt" else "tax_table")


def tax_table(writer: Writer, width: float) -> Block:
    pen = writer.style.body
    order = writer.word("tax_columns").split()
    is_single = len(writer.bill.sums.taxes) == 1
    headings = [writer.key(_HEADINGS[name], name * is_single, "tax table") for name in order]
    rows = [[paragraph(text, pen, width / len(order) * 1.1, RIGHT) for text in headings]]
    rows += [[paragraph(row[name], pen) for name in order] for row in _rows(writer)]
    widths = [max(block.width for block in column) + pen.size for column in zip(*rows, strict=True)]
    spare = max(width - sum(widths), 0) / len(order) * writer.habits.between("tax spread", 0.3, 1)
    widths = [column + min(spare, 40) for column in widths]
    is_ruled = writer.bill.kind != "receipt" and writer.habits.chance("ruled tax table", 0.45)
    padding = (pen.size / 2, 2 if is_ruled else 0.5)
    return fitted(stack([cells(row, widths, [RIGHT] * len(order), padding, is_ruled) for row in rows]), width)


def _rows(writer: Writer) -> list[dict[str, Text]]:
    """A single rate's amounts are those of the whole document, and so are the amounts in a row of sums."""
    habits = writer.habits
    sums = writer.bill.sums
    is_single = len(sums.taxes) == 1
    entries = []
    for code, tax in zip(writer.word("rate_codes").split(), sums.taxes, strict=False):
        prefix = habits.pick("rate label", ("", "", "", f"{code} ", f"{code}= ", f"{tax.name} "))
        label = plain(prefix) + writer.slots.rate(tax.rate, habits.chance("percent in taxes", 0.75))
        entries.append((label, tax.base, tax.amount, is_single))
    if habits.chance("tax sums", 0.2 if is_single else 0.55):
        entries.append((writer.key("sum") * habits.chance("keyed tax sums", 0.8), sums.net, sums.tax, True))
    has_sign = habits.chance("sign in taxes", 0.18)
    return [
        {
            "rate": label,
            "net": writer.amount(net, "net" if is_whole else "other_amount", has_sign),
            "tax": writer.amount(amount, "tax" if is_whole else "other_amount", has_sign),
            "total": writer.amount(
                net + amount, "total" if is_whole and net + amount == sums.total else "other_amount", has_sign
            ),
        }
        for label, net, amount, is_whole in entries
    ]

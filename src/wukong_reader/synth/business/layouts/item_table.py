"""The table of line items, which may run over several pages."""

from dataclasses import replace
from decimal import Decimal

from wukong_reader.synth.business.content.items import Item
from wukong_reader.synth.business.content.sums import ZERO, TaxMode
from wukong_reader.synth.business.layouts.item_columns import cell, heading
from wukong_reader.synth.business.layouts.pairs import SHADE
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    beside,
    cells,
    fitted,
    framed,
    paragraph,
    paragraphs,
    rule,
    stack,
    wrapped,
)
from wukong_reader.synth.business.paper.fonts import Pen
from wukong_reader.synth.business.paper.sheets import Flow
from wukong_reader.synth.business.paper.text import Span, Text, plain

_TEXT_COLUMNS = ("description", "code", "date", "unit", "other", "position")
_LEAST_DESCRIPTION_SHARE = 0.27


class ItemTable:
    def __init__(self, writer: Writer, columns: list[str], headings: list[Text] | None = None) -> None:
        habits = writer.habits
        self._writer = writer
        self._columns = columns
        self._width = writer.style.width
        self._pen = replace(writer.style.body, size=writer.style.body.size * (0.85 if len(columns) > 7 else 1))
        self._is_ruled = habits.chance("grid", 0.25)
        self._padding = (habits.between("cell sides", 3, 6), 0.5 + 6 * habits.share("cell above") ** 2)
        number_side = habits.weighted("number side", {RIGHT: 80, LEFT: 10, CENTRE: 10})
        self._aligns = [LEFT if column in _TEXT_COLUMNS else number_side for column in columns]
        self._cells = [
            [paragraph(cell(writer, column, item, index, columns), self._pen) for column in columns]
            for index, item in enumerate(writer.bill.items)
        ]
        texts = headings or [heading(writer, column) for column in columns]
        self._headings = [self._heading_cell(text, position) for position, text in enumerate(texts)]
        self._widths = self._column_widths()

    def add_to(self, flow: Flow) -> None:
        writer = self._writer
        items = writer.bill.items
        has_sections = writer.habits.chance("sections", 0.5 if writer.bill.kind == "utility_bill" else 0.08)
        size = writer.random.randint(2, 5)
        header = self._header()
        if flow.room < header.height + 70:
            flow.turn_page()
        flow.add(header)
        for index, item in enumerate(items):
            blocks = [self._item_row(item, index)]
            if has_sections and index % size == 0:
                blocks.insert(0, self._text_row(writer.slots.text("sections"), {}))
            if has_sections and index % size == size - 1 and writer.habits.chance("section sums", 0.5):
                blocks.append(self._sum_row("subtotal", items[index + 1 - size : index + 1]))
            block = stack(blocks)
            if index and block.height + 3 * self._pen.line_height + 12 > flow.room:
                carry = self._sum_row("carried", items[:index]) if writer.habits.chance("carries", 0.45) else Block()
                if carry.height <= flow.room:
                    flow.add(carry)
                flow.turn_page()
                flow.add(stack([header, carry]))
            flow.add(block)
        flow.add(self._last_row())
        if flow.room > 3:
            flow.add(rule(self._width, 3))

    def _heading_cell(self, text: Text, position: int) -> Block:
        habits = self._writer.habits
        pen = replace(self._pen, is_bold=habits.chance("bold headings", 0.7))
        room = pen.size * (habits.between("heading room", 5, 13) if len(self._columns) < 8 else 5)
        if self._columns[position] == "description":
            room = self._width * _LEAST_DESCRIPTION_SHARE
        longest_word = max(pen.width(word) for span in text for word in span.text.split())
        return paragraph(text, pen, max(room, longest_word), self._aligns[position])

    def _column_widths(self) -> list[float]:
        """The description takes the room that is left. A table that is then too wide is shrunk as a whole."""
        margin = 2 * self._padding[0] + 3
        widths = [
            max(block.width for block in column) + margin for column in zip(self._headings, *self._cells, strict=True)
        ]
        position = self._columns.index("description")
        widths[position] = self._width * _LEAST_DESCRIPTION_SHARE + margin
        spare = max(self._width - sum(widths), 0)
        extra = min(spare * self._writer.habits.between("column spread", 0.1, 0.75) / len(widths), 40)
        widths = [column + extra for column in widths]
        widths[position] += spare - extra * len(widths)
        return widths

    def _header(self) -> Block:
        habits = self._writer.habits
        # Headings that were printed on the paper beforehand are not in a PDF's text.
        if habits.chance("no headings", 0.4 if self._writer.sender.layout == "typewritten" else 0.04):
            return Block()
        aligns = [CENTRE] * len(self._aligns) if habits.chance("centred headings", 0.2) else self._aligns
        row = cells(
            self._headings,
            self._widths,
            aligns,
            (self._padding[0], 3),
            self._is_ruled,
            habits.pick("level", (0, 0.5, 1)),
        )
        return framed(fitted(row, self._width), fill=SHADE)

    def _row(self, blocks: list[Block]) -> Block:
        level = self._writer.habits.pick("cell level", (0, 0, 0, 0, 0, 0, 0, 0.5, 0.5, 1))
        return fitted(cells(blocks, self._widths, self._aligns, self._padding, self._is_ruled, level), self._width)

    def _item_row(self, item: Item, index: int) -> Block:
        position = self._columns.index("description")
        blocks = list(self._cells[index])
        blocks[position] = self._description(item, self._widths[position] - 2 * self._padding[0])
        return replace(self._row(blocks), row=index)

    def _description(self, item: Item, width: float) -> Block:
        habits = self._writer.habits
        pen = replace(self._pen, is_bold=habits.chance("bold descriptions", 0.18))
        code = Block()
        if "code" not in self._columns and habits.chance("code with description", 0.14):
            code = paragraph(
                plain(habits.pick("code", ("{}", "{}", "[{}]", "{} -")).format(item.code), "item_other"), pen
            )
        if code.width and habits.chance("code before", 0.6):
            main = beside([code, description_block(item.description, pen, max(width - code.width - 4, 50))], 4)
        else:
            main = stack([code, description_block(item.description, pen, width)])
        details = [
            plain(habits.pick("bullet", ("", "", "", "- ", "• ")) + line, "item_detail") for line in item.details
        ]
        detail_pen = self._writer.style.small if habits.chance("small details", 0.5) else self._pen
        return stack([main, paragraphs(details, detail_pen, width)])

    def _text_row(self, label: Text, values: dict[str, Text]) -> Block:
        pen = replace(self._pen, is_bold=True)
        texts = {"description": label, **values}
        return self._row([paragraph(texts.get(column, []), pen) for column in self._columns])

    def _sum_row(self, name: str, items: tuple[Item, ...]) -> Block:
        amount: Decimal = sum((item.amount for item in items), ZERO)
        return self._text_row(self._writer.key(name, variant="table"), {"amount": self._writer.amount(amount)})

    def _last_row(self) -> Block:
        """A hotel lists the payment among the charges, and some senders add up each column of money."""
        writer = self._writer
        sums = writer.bill.sums
        if writer.bill.paid and "credit" in self._columns:
            return self._text_row(
                writer.slots.text("cards"), {"credit": writer.amount(writer.bill.paid, "paid_amount")}
            )
        has_sums = writer.habits.chance("column sums", 0.6 if "gross" in self._columns else 0.05)
        if not has_sums or sums.adjustments or sums.rounding:
            return Block()
        values = {
            "amount": writer.amount(sums.subtotal, "net" if writer.sender.tax_mode is TaxMode.ADDED else "total"),
            "tax": writer.amount(sums.tax, "tax"),
            "gross": writer.amount(sums.total, "total"),
        }
        return self._text_row(writer.key("sum"), values)


def description_block(description: str, pen: Pen, width: float) -> Block:
    """Only the first line of a description that wraps is its label."""
    first, *rest = wrapped(description, pen, width)
    return paragraphs(
        [[Span(first, "items.description", first)], *(plain(line, "item_detail") for line in rest)], pen, width
    )

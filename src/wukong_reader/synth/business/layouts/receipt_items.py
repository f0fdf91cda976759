"""The items of a till receipt, in one line or two."""

from wukong_reader.synth.business.content.items import Item
from wukong_reader.synth.business.layouts.item_columns import COLUMN_ROLES, rate_code
from wukong_reader.synth.business.layouts.item_table import description_block
from wukong_reader.synth.business.layouts.roll import Roll
from wukong_reader.synth.business.paper.blocks import LEFT, RIGHT, Block, cells, indented, paragraph, stack, wrapped
from wukong_reader.synth.business.paper.text import Text, joined, plain


class ReceiptItems:
    """An entry of `dining_items` or `shop_items` names the columns of each of an item's lines."""

    def __init__(self, roll: Roll) -> None:
        self._roll = roll
        self._writer = roll.writer
        self._is_dining = roll.writer.sender.trade.category == "meals"
        manner = roll.writer.word("dining_items" if self._is_dining else "shop_items")
        self._lines = [line.split() for line in manner.split(" / ")]
        self._widths: dict[str, float] = {}

    def print(self) -> None:
        roll = self._roll
        writer = self._writer
        names = [name for line in self._lines for name in line if name != "description"]
        rows = [{name: paragraph(self._text(name, item), roll.pen) for name in names} for item in writer.bill.items]
        self._widths = {name: max(row[name].width for row in rows) + roll.character * 1.6 for name in names}
        self._print_headings()
        for index, item in enumerate(writer.bill.items):
            lines = [self._line(line, item, rows[index]) for line in self._lines]
            if item.details and writer.random.random() < 0.5:
                detail = writer.inventor.slot("modifiers" if self._is_dining else "item_codes")
                lines.append(indented(paragraph(plain(detail, "item_detail"), roll.pen), 3 * roll.character))
            roll.add(stack(lines), row=index)

    def _print_headings(self) -> None:
        roll = self._roll
        line = next(line for line in self._lines if "amount" in line)
        if not self._writer.habits.chance("till headings", 0.75 if len(line) > 3 else 0.2):
            roll.text(self._writer.slots.text("code") * self._writer.habits.chance("currency heading", 0.15), RIGHT)
            return
        blocks = []
        for name in line:
            column = "quantity" if name in ("count", "times") else name
            blocks.append(paragraph(self._writer.key(f"till_{column}", COLUMN_ROLES.get(column, "")), roll.pen))
            self._widths[name] = max(self._widths.get(name, 0), blocks[-1].width + roll.character)
        roll.add(self._cells(line, blocks))

    def _line(self, names: list[str], item: Item, blocks: dict[str, Block]) -> Block:
        roll = self._roll
        if names == ["times"]:
            return indented(blocks["times"], 2 * roll.character)
        if "description" in names:
            room = self._room(names) - roll.character
            description = item.description
            if self._writer.habits.chance("cuts names", 0.65):
                description = wrapped(description[: int(room / roll.character)], roll.pen, room)[0]
            blocks = blocks | {"description": description_block(description, roll.pen, room)}
        return self._cells(names, [blocks[name] for name in names])

    def _room(self, names: list[str]) -> float:
        taken = sum(self._widths[name] for name in names if name != "description")
        return max(self._roll.width - taken, self._roll.character * 12 * ("description" in names))

    def _cells(self, names: list[str], blocks: list[Block]) -> Block:
        room = self._room(names)
        spare = 0 if "description" in names else room / len(names)
        widths = [room if name == "description" else self._widths[name] + spare for name in names]
        return cells(
            blocks, widths, [RIGHT if name in ("quantity", "price", "amount") else LEFT for name in names], (0.5, 0)
        )

    def _text(self, name: str, item: Item) -> Text:
        writer = self._writer
        habits = writer.habits
        has_sign = habits.chance("sign on till", 0.17)
        price = writer.amount(item.unit_price, "items.unit_price", has_sign)
        quantity = writer.quantity(item.quantity, habits.pick("till places", (0,) * 10 + (2, 3)))
        if name == "amount":
            letter = plain(rate_code(writer, item), "item_other") * habits.chance("tax letters", 0.4)
            return joined([writer.amount(item.amount, "items.amount", has_sign), letter])
        if name == "count":
            return writer.quantity(item.quantity) + plain(habits.pick("count mark", ("", "", "", "x", " x", " X")))
        if name != "times":
            return {"code": plain(item.code, "item_other"), "quantity": quantity, "price": price}[name]
        if item.quantity == 1 and ["times"] in self._lines:
            return []
        unit = plain(item.unit, "item_other") * (
            item.quantity != int(item.quantity) or habits.chance("till units", 0.15)
        )
        return joined([quantity, unit, plain(habits.pick("times", "xxxX@@*à")), price])

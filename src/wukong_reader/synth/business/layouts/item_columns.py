"""Which columns a sender's table of items has, and what each cell says."""

from wukong_reader.synth.business.content.items import Item, has_discounts
from wukong_reader.synth.business.content.sums import Charge, TaxMode, tax_of
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.text import Text, joined, plain, with_role

COLUMN_ROLES = {
    "description": "items.description",
    "quantity": "items.quantity",
    "price": "items.unit_price",
    "amount": "items.amount",
}
# This share of the senders keep each column of their order. The others are always kept.
_KEPT = {
    "position": 0.35,
    "code": 0.38,
    "date": 0.07,
    "unit": 0.3,
    "rate": 0.4,
    "other": 0.08,
    "tax": 0.13,
    "quantity": 0.96,
    "price": 0.94,
}


def choose_columns(writer: Writer) -> list[str]:
    habits = writer.habits
    sender = writer.sender
    is_hotel = writer.bill.kind == "hotel_bill"
    kept = _KEPT | {"discount": has_discounts(sender), "gross": 0}
    if sender.tax_mode is TaxMode.ADDED and sender.has_habit("gross_column"):
        kept |= {"gross": 1, "rate": 0.95, "tax": 0.75}
    if sender.tax_mode is TaxMode.NONE:
        kept |= {"rate": 0.05, "tax": 0}
    if is_hotel:
        kept["date"] = 0.9
    bare_share = 0.03 if sender.trade.quantities == "goods" else 0.22
    if habits.chance("bare table", 0.6 if sender.layout == "typewritten" else bare_share):
        kept |= {"quantity": 0, "price": 0, "unit": 0, "discount": 0, "code": 0.1}
    order = writer.word("hotel_columns" if is_hotel else "column_orders").split()
    return [name for name in order if habits.chance(f"column {name}", kept.get(name, 1))]


def heading(writer: Writer, column: str) -> Text:
    text = writer.key(f"col_{column}", COLUMN_ROLES.get(column, ""))
    if column in ("price", "amount", "gross") and writer.habits.chance("currency in headings", 0.15):
        text += writer.fill(writer.habits.pick("heading currency", (" {code}", " ({code})", " {sign}", " ({sign})")))
    return text


def cell(writer: Writer, column: str, item: Item, index: int, columns: list[str]) -> Text:
    """Return any cell but the description, which depends on the room that the others leave."""
    habits = writer.habits
    has_sign = writer.sender.has_habit("sign_in_cells")
    if column in ("quantity", "price") and item.quantity == 1 and habits.chance("lump sums", 0.08):
        return []
    if column == "quantity":
        quantity = writer.quantity(item.quantity, habits.pick("quantity places", (0, 0, 0, 0, 0, 0, 2, 2, 2, 1, 3)))
        has_unit = "unit" not in columns and habits.chance("unit with quantity", 0.25)
        return joined([quantity, plain(item.unit, "item_other") * has_unit])
    if column == "price":
        return writer.amount(item.unit_price, "items.unit_price", has_sign, habits.pick("places", (2,) * 14 + (3, 4)))
    if column == "amount":
        return writer.amount(item.amount, "items.amount", has_sign)
    if column in ("tax", "gross"):
        tax = tax_of(Charge(item.amount, item.rate), writer.sender.tax_mode, item.places)
        return writer.amount(tax if column == "tax" else item.amount + tax, "item_other", has_sign)
    if column == "date":
        return writer.slots.day(item.day, "item_other")
    return with_role(_remark(writer, column, item, index), "item_other")


def rate_code(writer: Writer, item: Item) -> str:
    """Return the letter or number that stands for the item's rate of tax."""
    rates = [tax.rate for tax in writer.bill.sums.taxes]
    return writer.word("rate_codes").split()[rates.index(item.rate) if item.rate in rates else 0]


def _remark(writer: Writer, column: str, item: Item, index: int) -> Text:
    habits = writer.habits
    has_mark = habits.chance("percent in cells", 0.65)
    if column == "position":
        return plain(habits.pick("position", ("{}", "{}", "{}", "{}.", "{:02}", "{:03}", "{}0")).format(index + 1))
    if column == "rate":
        return (
            plain(rate_code(writer, item))
            if habits.chance("rate as code", 0.12)
            else writer.slots.rate(item.rate, has_mark)
        )
    if column == "discount":
        return writer.slots.rate(item.discount, has_mark) * (
            bool(item.discount) or habits.chance("zero discounts", 0.4)
        )
    if column == "other":
        return plain(writer.inventor.expand(writer.word("other_cells")))
    return plain({"code": item.code, "unit": item.unit}.get(column, ""))

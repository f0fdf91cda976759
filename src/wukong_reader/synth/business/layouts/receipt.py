"""Till receipts and tickets, from the shop's name to its thanks."""

import math
from decimal import Decimal

from wukong_reader.synth.business.content.sums import ZERO, cents
from wukong_reader.synth.business.layouts.pairs import inline
from wukong_reader.synth.business.layouts.particulars import address_lines, contact_pairs, id_pairs
from wukong_reader.synth.business.layouts.receipt_items import ReceiptItems
from wukong_reader.synth.business.layouts.roll import Roll
from wukong_reader.synth.business.layouts.tax_table import has_tax_table, tax_table
from wukong_reader.synth.business.layouts.total_lines import line, total_lines
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.blocks import CENTRE, LEFT, stack
from wukong_reader.synth.business.paper.sheets import Sheet, sheet_around
from wukong_reader.synth.business.paper.text import joined, plain, with_role

_TRADE_FACTS = {"restaurant": "facts_dining", "cafe": "facts_dining", "fuel": "facts_fuel", "transit": "facts_ticket"}


def receipt(writer: Writer) -> list[Sheet]:
    habits = writer.habits
    roll = Roll(writer)
    is_by_card = writer.random.random() < 0.62
    facts_place = habits.weighted("till facts place", {"above": 58, "below": 27, "both": 15})
    _print_head(roll)
    if facts_place != "below":
        roll.pairs(_facts(writer), "facts")
        roll.divide("facts")
    if not (_TRADE_FACTS.get(writer.sender.trade.name) == "facts_ticket" and habits.chance("no items", 0.4)):
        ReceiptItems(roll).print()
        roll.divide("items")
    _print_totals(roll, is_by_card)
    for ending in habits.shuffled("till endings", ("slip", "facts", "fiscal")):
        if ending == "slip" and is_by_card and habits.chance("card slip", 0.55):
            _print_card_slip(roll)
        elif ending == "facts" and facts_place == "below" and habits.chance("keyed facts", 0.7):
            roll.pairs(_facts(writer), "facts")
        elif ending == "facts" and facts_place != "above":
            roll.text(writer.sentence("till_lines"))
        elif ending == "fiscal" and writer.sender.has_habit("fiscal_lines"):
            roll.pairs(writer.facts("fiscal", 2, 6), "fiscal")
    _print_foot(roll)
    margin = habits.between("roll margin", 4, 22)
    return [sheet_around(stack(roll.blocks), margin, writer.random.uniform(6, 60), writer.random.uniform(8, 60))]


def _print_head(roll: Roll) -> None:
    writer = roll.writer
    habits = writer.habits
    align = CENTRE if habits.chance("centred head", 0.86) else LEFT
    if habits.chance("mark above", 0.12):
        roll.text(writer.sentence("top_marks"), CENTRE, writer.style.large(1.8))
    if habits.chance("line before name", 0.13):
        roll.text(writer.sentence(habits.pick("first line", ("welcomes", "welcomes", "title_receipt"))), align)
    name = writer.slots.supplier_name
    if not habits.chance("nameless head", 0.05):
        logo = writer.style.large(habits.between("logo size", 1.3, 2.6))
        text = writer.slots.supplier(name.upper() if habits.chance("capital name", 0.45) else name)
        pen = habits.pick("name pen", (roll.pen, roll.pen, roll.strong, logo, logo))
        roll.text(writer.fill(writer.word("name_lines"), {"name": text}), align, pen)
    has_company = name != writer.sender.party.name.full and habits.chance("company under name", 0.35)
    lines = [writer.slots.text("supplier")] * has_company + writer.sentences("branches", 0, 1)
    address = address_lines(writer) * habits.chance("address above", 0.92)
    lines += [joined(address, ", ")] if habits.chance("address in a line", 0.2) else address
    lines += [
        inline(writer, pair) for pair in contact_pairs(writer) + id_pairs(writer) * habits.chance("ids above", 0.65)
    ]
    for text in lines:
        roll.text(text, align)
    roll.divide("head")
    if habits.chance("till title", 0.5):
        title = habits.pick("title frame", ("{}", "{}", "{}", "** {} **", "--- {} ---")).format(
            writer.word("title_receipt")
        )
        roll.text(writer.cased(plain(title, "title")), CENTRE, habits.pick("title pen", (roll.pen, roll.strong)))


def _facts(writer: Writer) -> list[Pair]:
    habits = writer.habits
    day = writer.slots.text("date")
    time = writer.slots.text("time")
    manners = (
        [Pair([], joined([day, time]))],
        [writer.pair("till_date", joined([day, time]))],
        [writer.pair("till_date", day), writer.pair("time", time)],
        [Pair([], joined([time, day]))],
    )
    others = [writer.slot_pair("receipt_number", "number")] * habits.chance("receipt number", 0.8)
    others += writer.facts("till_facts", 0, 3)
    if writer.sender.trade.name in _TRADE_FACTS:
        others += writer.facts(_TRADE_FACTS[writer.sender.trade.name], 1, 3)
    if habits.chance("mixed facts", 0.4):
        others = habits.shuffled("till fact order", others)
    place = habits.pick("till date place", range(len(others) + 1))
    return others[:place] + habits.favourite("till date", manners) + others[place:]


def _print_totals(roll: Roll, is_by_card: bool) -> None:
    writer = roll.writer
    has_table = has_tax_table(writer)
    lines = total_lines(writer, has_table)
    # Some tills print the payment between the total and the tax that it includes.
    cut = 1 + [pair.is_strong for pair in lines].index(True) if writer.habits.chance("tax last", 0.55) else len(lines)
    count = [writer.pair("item_count", plain(str(len(writer.bill.items))))] * writer.habits.chance("item count", 0.25)
    roll.amounts(lines[:cut])
    roll.divide("total")
    roll.amounts(_payment(writer, is_by_card) * writer.habits.chance("payment", 0.92) + count + lines[cut:])
    roll.divide("payment")
    if has_table:
        roll.add(tax_table(writer, roll.width))
        roll.divide("taxes")
    if writer.sender.trade.name == "restaurant" and writer.sender.has_habit("tip"):
        tips = {percent: cents(writer.bill.sums.total * percent / 100) for percent in (15, 18, 20)}
        roll.amounts(
            [Pair(writer.key("tip") + plain(f" {percent}%"), writer.amount(tip)) for percent, tip in tips.items()]
        )


def _payment(writer: Writer, is_by_card: bool) -> list[Pair]:
    habits = writer.habits
    total = writer.bill.sums.total
    if not is_by_card:
        note = writer.random.choice((0, 1, 5, 10, 10, 20, 50, 100))
        given = cents(Decimal(math.ceil(total / note) * note)) if note else total
        return [line(writer, "cash", given, "paid_amount"), line(writer, "change", given - total)]
    card = line(writer, "card", -total if habits.chance("negative card", 0.08) else total, "paid_amount")
    if habits.chance("names the card", 0.55):
        name = writer.fill(habits.pick("card line", ("{cards}", "{cards}", "{cards} {card_numbers}")))
        card = Pair(with_role(name, "other_key"), card.value)
    rest = line(writer, habits.pick("nothing left key", ("change", "change", "balance")), ZERO)
    return [card, rest] if habits.chance("nothing left", 0.3) else [card]


def _print_card_slip(roll: Roll) -> None:
    writer = roll.writer
    habits = writer.habits
    roll.divide("slip")
    roll.text(writer.sentence("card_notes"), CENTRE)
    pairs = writer.facts("card_facts", 2, 4) + writer.facts("terminal_facts", 1, 4)
    pairs += [writer.pair("till_date", writer.fill("{date_again} {time}"), "slip")] * habits.chance("date on slip", 0.6)
    amount = writer.fill(habits.pick("slip money", ("{code} {bare_total}", "{bare_total} {code}", "{total}")))
    roll.pairs(habits.shuffled("slip order", [*pairs, writer.pair("till_amount", amount, "slip")]), "slip")
    roll.divide("slip end")


def _print_foot(roll: Roll) -> None:
    writer = roll.writer
    habits = writer.habits
    roll.divide("foot")
    texts = writer.sentences("till_notes", 1, 4) + [writer.slots.text("web")] * habits.chance("web below", 0.3)
    if not habits.chance("ids above", 0.65):
        texts += [inline(writer, pair) for pair in id_pairs(writer)]
    texts = habits.shuffled("foot order", texts)
    if not habits.chance("address above", 0.92) or habits.chance("company below", 0.1):
        texts += [writer.slots.text("supplier"), *address_lines(writer)]
    texts += [writer.sentence("made_by")] * habits.chance("made by", 0.08)
    texts += [writer.fill("{=##################}")] * habits.chance("bar code", 0.3)
    for text in texts:
        roll.text(text, CENTRE)

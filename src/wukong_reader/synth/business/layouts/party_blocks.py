"""The blocks that name the supplier and the customer. Each takes the room that it has and its alignment."""

from dataclasses import replace

from wukong_reader.synth.business.content.parties import make_address
from wukong_reader.synth.business.layouts.pairs import inline, pair_list, with_colon
from wukong_reader.synth.business.layouts.particulars import (
    address_lines,
    bank_pairs,
    contact_pairs,
    id_pairs,
    is_printed_at,
)
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.blocks import (
    LEFT,
    Block,
    beside,
    blank,
    fitted,
    paragraph,
    paragraphs,
    picture,
    stack,
)
from wukong_reader.synth.business.paper.text import Span, Text, joined, plain


def logo(writer: Writer, width: float, align: float) -> Block:
    """Many logos are pictures, which a PDF's text layer says nothing about."""
    habits = writer.habits
    style = writer.style
    if habits.chance("picture logo", 0.42):
        return picture(habits.between("logo width", 40, 130), habits.between("logo height", 22, 55), style.accent)
    names = writer.sender.party.name
    name = habits.pick("logo name", (names.brand, names.brand, names.core, names.full))
    name = habits.pick("logo case", (name, name, name, name.upper(), name.upper(), name.lower()))
    lines = [paragraph(writer.slots.supplier(name), style.large(habits.between("logo size", 1.6, 3)), width, align)]
    if habits.chance("slogan", 0.3):
        lines.append(paragraph(writer.sentence("slogans"), style.small, width, align))
    return stack(lines, align)


def supplier(writer: Writer, width: float, align: float) -> Block:
    style = writer.style
    pen = writer.habits.pick("name pen", (style.body, style.bold, style.bold, style.large(1.3), style.large(1.7)))
    return stack([paragraph(writer.slots.text("supplier"), pen, width, align), contact(writer, width, align)], align)


def contact(writer: Writer, width: float, align: float) -> Block:
    """This is the letterhead without the name."""
    pen = writer.style.small if writer.habits.chance("small letterhead", 0.35) else writer.style.body
    address = address_lines(writer)
    if writer.habits.chance("address in a line", 0.2):
        address = [joined(address, writer.word("separators"))]
    return paragraphs(address + [inline(writer, pair) for pair in _head_pairs(writer)], pen, width, align)


def banner(writer: Writer, width: float, align: float) -> Block:
    """This is a letterhead in a few long lines."""
    details = [inline(writer, pair) for pair in _head_pairs(writer)]
    groups = [[writer.sentence("slogans")] * writer.habits.chance("slogan", 0.3), address_lines(writer), details]
    lines = [joined(group, writer.word("separators")) for group in groups]
    pen = writer.style.large(writer.habits.between("banner size", 1.3, 2.4))
    name = paragraph(writer.slots.text("supplier"), pen, width, align)
    return stack([name, paragraphs(lines, writer.style.small, width, align)], align)


def seller(writer: Writer, width: float, align: float) -> Block:
    """This is the supplier under a key, set just as the customer is."""
    lines = [writer.slots.text("supplier"), *address_lines(writer)]
    return _party(writer, writer.key("supplier", "supplier"), lines, _head_pairs(writer), width, align)


def buyer(writer: Writer, width: float, align: float) -> Block:
    return _customer(writer, writer.key("customer", "customer"), width, align)


def customer(writer: Writer, width: float, align: float) -> Block:
    has_key = writer.habits.chance("customer key", 0.8 if writer.sender.layout == "modern" else 0.35)
    return _customer(writer, writer.key("customer", "customer") * has_key, width, align)


def window(writer: Writer, width: float, align: float) -> Block:
    """This is the address for an envelope's window, often under the sender's own in small print."""
    blocks = [blank(writer.style.gap), _customer(writer, [], width, LEFT)]
    if writer.sender.has_habit("return_address"):
        line = joined([writer.slots.text("supplier"), *address_lines(writer)], writer.word("separators"))
        blocks.insert(1, fitted(paragraph(line, replace(writer.style.small, size=6.6)), width))
    return stack(blocks, gap=writer.habits.between("window gap", 2, 12))


def ship(writer: Writer, width: float, align: float) -> Block:
    if writer.sender.trade.kind != "invoice" or not writer.habits.chance("ship to", 0.6):
        return Block()
    name = writer.slots.text("customer")
    address = writer.bill.customer.address
    if writer.random.random() < 0.45:
        address = make_address(writer.inventor, writer.inventor.slot("cities"))
        name = writer.slots.text(writer.random.choice(("customer", "people", "other_company")))
    lines = [name, *(plain(line, "customer_address") for line in address)]
    return _party(writer, writer.key("ship_to"), lines, [], width, align)


def _head_pairs(writer: Writer) -> list[Pair]:
    groups = {"contacts": contact_pairs, "ids": id_pairs, "bank": bank_pairs}
    order = writer.habits.pick("letterhead order", (("contacts", "ids", "bank"), ("ids", "contacts", "bank")))
    return [pair for name in order if is_printed_at(writer, name, "head") for pair in groups[name](writer)]


def _customer(writer: Writer, key: Text, width: float, align: float) -> Block:
    habits = writer.habits
    random = writer.random
    party = writer.bill.customer
    is_capital = habits.chance("capital customer", 0.15)
    name = party.name.full.upper() if is_capital else party.name.full
    address = [*party.address, party.country_name] if habits.chance("their country", 0.3) else party.address
    lines = [[Span(name, "customer", name)]]
    lines += [plain(line.upper() if is_capital else line, "customer_address") for line in address]
    if party.is_person and random.random() < 0.3:
        lines[0] = joined([writer.slots.text("honorifics"), lines[0]])
    elif not party.is_person and random.random() < 0.35:
        lines.insert(random.choice((0, 1, 1, 1)), writer.fill(random.choice(writer.lists["attention"])))
    details = []
    if party.vat_id and writer.sender.has_habit("customer_vat_id"):
        details.append(
            writer.slot_pair("vat_id" if habits.chance("same vat key", 0.65) else "customer_vat_id", "customer_vat_id")
        )
    details += [writer.pair("phone", plain(party.phone, "other_id"))] * habits.chance("their phone", 0.15)
    details += [Pair([], plain(party.mail))] * habits.chance("their mail", 0.15)
    return _party(writer, key, lines, details, width, align)


def _party(writer: Writer, key: Text, lines: list[Text], details: list[Pair], width: float, align: float) -> Block:
    habits = writer.habits
    style = writer.style
    manner = habits.weighted("party manner", {"above": 76, "beside": 15, "form": 9}) if key else "above"
    heading = paragraph(with_colon(writer, key, "parties"), style.key, width, align)
    if manner == "form":
        pairs = [writer.pair("name", lines[0]), writer.pair("address", joined(lines[1:], ", ")), *details]
        return stack([heading, pair_list(writer, pairs, width, "aligned")])
    is_beside = manner == "beside" and heading.width < width * 0.35
    room = width - (heading.width + 10) * is_beside
    align = LEFT if is_beside else align
    first = paragraph(lines[0], style.bold if habits.chance("bold names", 0.5) else style.body, room, align)
    rest = paragraphs(lines[1:] + [inline(writer, pair) for pair in details], style.body, room, align)
    body = stack([first, rest], align)
    return (
        beside([heading, body], 10) if is_beside else stack([heading, body], align, habits.between("heading gap", 0, 6))
    )

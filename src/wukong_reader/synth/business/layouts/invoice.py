"""Invoices, credit notes, and hotel and utility bills, from the head of the first page to the foot of the last."""

from decimal import Decimal

from wukong_reader.synth.business.content.sums import cents
from wukong_reader.synth.business.layouts.closing import closing_blocks, payment_slip, totals
from wukong_reader.synth.business.layouts.facts import number_pair
from wukong_reader.synth.business.layouts.footer import footer
from wukong_reader.synth.business.layouts.head import Head, summary
from wukong_reader.synth.business.layouts.item_columns import choose_columns
from wukong_reader.synth.business.layouts.item_table import ItemTable
from wukong_reader.synth.business.layouts.pairs import pair_list
from wukong_reader.synth.business.layouts.side_table import side_table
from wukong_reader.synth.business.layouts.total_lines import line
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import (
    CENTRE,
    RIGHT,
    Block,
    aligned,
    blank,
    framed,
    paragraph,
    paragraphs,
    spread,
    stack,
)
from wukong_reader.synth.business.paper.sheets import Flow, Sheet
from wukong_reader.synth.business.paper.text import joined, plain

_PAGE_NUMBER_ROOM = 14


def invoice(writer: Writer) -> list[Sheet]:
    habits = writer.habits
    style = writer.style
    head = Head(writer)
    foot = footer(writer, head)
    foot_top = style.paper[1] - habits.between("bottom margin", 18, 44) - foot.height
    top = habits.between("top margin", 26, 66)
    frame = (style.margin, top, style.margin + style.width, foot_top - _PAGE_NUMBER_ROOM - 4)
    flow = Flow(style.paper, frame, lambda: _running_head(writer))
    for index, row in enumerate([*head.rows(), _introduction(writer), _account_summary(writer)]):
        flow.add(row, style.gap * habits.between(f"head gap {index}", 0.6, 1.6))
    table = side_table(writer)
    is_table_first = writer.sender.trade.name == "energy" and habits.chance("readings first", 0.6)
    if is_table_first:
        flow.add(table, style.gap)
    ItemTable(writer, choose_columns(writer)).add_to(flow)
    flow.skip(style.gap * 0.4)
    _add_ending(writer, flow, Block() if is_table_first else table)
    if habits.chance("terms page", 0.04):
        flow.turn_page()
        for number in range(1, 9):
            templates = habits.some(f"clause {number}", writer.usable("legal") + writer.usable("notes"), 2, 4)
            flow.add(
                paragraph(joined([plain(f"{number}."), *map(writer.fill, templates)]), style.small, style.width), 5
            )
    for number, sheet in enumerate(flow.sheets, start=1):
        sheet.put(foot, style.margin, foot_top)
        if habits.chance("page numbers", 0.45 if len(flow.sheets) == 1 else 0.9):
            text = writer.fill(
                writer.word("page_numbers"), {"n": plain(str(number)), "m": plain(str(len(flow.sheets)))}
            )
            block = aligned(paragraph(text, style.small), style.width, habits.pick("page side", (RIGHT, CENTRE)))
            sheet.put(block, style.margin, habits.pick("page place", (top, foot_top, foot_top)) - _PAGE_NUMBER_ROOM)
    return flow.sheets


def _introduction(writer: Writer) -> Block:
    texts = []
    if writer.habits.chance("introduction", 0.5 if writer.sender.layout in ("letter", "typewritten") else 0.2):
        texts += writer.sentences("intros", 1, 2)
    if writer.habits.chance("order in a sentence", 0.15):
        texts.append(writer.sentence("order_sentences"))
    return paragraphs(texts, writer.style.body, writer.style.width)


def _account_summary(writer: Writer) -> Block:
    """A utility says what the last bill came to before it says what this one does."""
    bill = writer.bill
    if bill.kind != "utility_bill":
        return Block()
    if bill.paid or writer.habits.chance("short summary", 0.45):
        return summary(writer, writer.style.width)
    settled = cents(bill.sums.total * Decimal(writer.random.uniform(0.7, 1.3)))
    pairs = [
        line(writer, "previous_balance", settled + bill.arrears),
        line(writer, "paid", -settled, "paid_amount"),
        line(writer, "new_charges", bill.sums.total, "total"),
        writer.pair("payable", writer.slots.text("due"), "summary", is_strong=True),
    ]
    return framed(pair_list(writer, pairs, writer.style.width * 0.6, "justified", part="totals"), 5)


def _add_ending(writer: Writer, flow: Flow, table: Block) -> None:
    style = writer.style
    random = writer.random
    blocks = [totals(writer), *closing_blocks(writer)]
    blocks.insert(writer.habits.pick("side table place", (1, len(blocks))), table)
    if flow.room > 300 and random.random() < (0.6 if writer.sender.layout == "typewritten" else 0.07):
        # The receiver's office has stamped the paper.
        lines = [writer.fill(template) for template in random.choice(writer.lists["stamps"]).split(" / ")]
        blocks.append(aligned(paragraphs(lines, style.large(1.3), 200, CENTRE), style.width, random.random()))
    slip_share = 0.45 if writer.bill.kind == "utility_bill" else writer.sender.country.chances["payment_slip"]
    has_slip = not writer.bill.paid and writer.bill.kind != "credit_note" and writer.habits.chance("slip", slip_share)
    ending = stack(blocks, gap=style.gap * 0.6)
    is_pinned = writer.habits.chance("totals at foot", 0.6 if writer.sender.layout == "ledger" else 0.08)
    if is_pinned and not has_slip and ending.height < flow.room:
        flow.add_at_foot(ending)
        return
    for block in blocks:
        flow.add(block, style.gap * 0.8)
    if has_slip:
        flow.add_at_foot(payment_slip(writer))


def _running_head(writer: Writer) -> Block:
    style = writer.style
    if writer.habits.chance("no running head", 0.3):
        return blank(style.gap)
    name = paragraph(writer.slots.text("supplier"), style.bold, style.width * 0.4)
    facts = pair_list(writer, [number_pair(writer), writer.slot_pair("date", "date")], style.width * 0.5, "inline")
    return stack([spread([name, facts], style.width, 10), blank(style.gap * 1.5)])

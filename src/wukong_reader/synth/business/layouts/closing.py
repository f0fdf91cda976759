"""What follows an invoice's items: the totals, how to pay, notes, a signature and a payment slip."""

from wukong_reader.synth.business.content.bill import Payment
from wukong_reader.synth.business.content.spelling import spelled
from wukong_reader.synth.business.content.sums import TaxMode
from wukong_reader.synth.business.layouts.facts import is_due_date_at, number_pair
from wukong_reader.synth.business.layouts.pairs import inline, pair_list, pair_strip, with_colon
from wukong_reader.synth.business.layouts.particulars import address_lines, bank_pairs, is_printed_at
from wukong_reader.synth.business.layouts.tax_table import has_tax_table, tax_table
from wukong_reader.synth.business.layouts.total_lines import as_boxes, total_lines
from wukong_reader.synth.business.layouts.writer import Writer
from wukong_reader.synth.business.paper.blocks import (
    LEFT,
    RIGHT,
    Block,
    aligned,
    paragraph,
    paragraphs,
    rule,
    spread,
    stack,
)
from wukong_reader.synth.business.paper.text import Text, joined, plain

_TOTALS_MANNERS = {"justified": 50, "facing": 32, "ruled": 11, "dots": 2, "inline": 3, "colons": 2}
_PAYMENT_SENTENCES = {Payment.PAID: "paid_sentences", Payment.DIRECT_DEBIT: "debit_sentences"}


def totals(writer: Writer) -> Block:
    habits = writer.habits
    width = writer.style.width
    has_table = has_tax_table(writer)
    lines = total_lines(writer, has_table)
    table = tax_table(writer, width * 0.46) if has_table else Block()
    bank = _bank(writer, width * 0.46) if is_printed_at(writer, "bank", "totals") else Block()
    side = stack([table, bank], gap=8)
    manner = habits.weighted("totals manner", _TOTALS_MANNERS)
    if writer.sender.has_habit("totals_in_a_row"):
        block = aligned(pair_strip(writer, as_boxes(writer, lines), width, "totals"), width, RIGHT)
    elif habits.chance("wide totals", 0.3):
        block = aligned(
            pair_list(writer, lines, width, manner, LEFT, "totals"), width, habits.pick("side", (LEFT, RIGHT, RIGHT))
        )
    else:
        return spread([side, pair_list(writer, lines, width * 0.5, manner, RIGHT, "totals")], width, 10)
    return stack(habits.shuffled("totals order", [side, block]), gap=8)


def closing_blocks(writer: Writer) -> list[Block]:
    habits = writer.habits
    style = writer.style
    sender = writer.sender
    texts = [_in_words(writer)] if sender.language == sender.country.language and sender.has_habit("in_words") else []
    texts.append(_payment_sentence(writer))
    if writer.bill.payment is Payment.OPEN and sender.has_habit("cash_discount"):
        texts.append(writer.sentence("discount_terms"))
    if sender.tax_mode is TaxMode.NONE and sender.party.vat_id:
        texts.append(writer.sentence("tax_free_notes"))
    blocks = [
        paragraphs(texts, style.body, style.width),
        paragraphs(writer.sentences("notes", 0, 2), style.body, style.width),
    ]
    if writer.bill.due_day and is_due_date_at(writer, "totals"):
        pairs = [writer.slot_pair("method", "methods"), writer.slot_pair("due_date", "due_date", "totals")]
        blocks.insert(
            0, pair_list(writer, pairs, style.width * 0.6, habits.pick("terms manner", ("inline", "aligned", "above")))
        )
    if is_printed_at(writer, "bank", "closing"):
        blocks.append(_bank(writer, style.width))
    if habits.chance("remit to", 0.03 if sender.party.iban else 0.25):
        blocks.append(paragraphs(_payee(writer), style.body, style.width))
    blocks = habits.shuffled("closing order", blocks) if habits.chance("mixed closing", 0.4) else blocks
    if habits.chance("signed", 0.25):
        signer = writer.slots.text(habits.pick("signer", ("supplier", "supplier", "brand", "~people")))
        signature = paragraphs([writer.sentence("closings"), signer], style.body, style.width / 2)
        blocks.append(aligned(signature, style.width, habits.pick("signature side", (LEFT, LEFT, RIGHT))))
    if habits.chance("small print", 0.35):
        blocks.append(paragraph(joined(writer.sentences("legal", 1, 4)), style.small, style.width))
    return blocks


def payment_slip(writer: Writer) -> Block:
    """This is the part that is torn off and sent with the payment."""
    style = writer.style
    pairs = [number_pair(writer, "slip"), writer.slot_pair("customer_number", "references", "slip")]
    pairs += [writer.slot_pair("due_date", "due_date", "slip")] * bool(writer.bill.due_day)
    pairs += [writer.slot_pair("iban", "iban")] * bool(writer.sender.party.iban)
    pairs.append(writer.pair("payable", writer.slots.text("due"), "slip", is_strong=True))
    payer = [writer.slots.text("customer"), writer.slots.text("customer_address")]
    parties = [paragraphs(lines, style.small, style.width * 0.4) for lines in (_payee(writer), payer)]
    left = stack(writer.habits.shuffled("slip parties", parties), gap=8)
    body = spread([left, pair_list(writer, pairs, style.width * 0.55, "justified")], style.width, 10)
    return stack([rule(style.width), paragraph(writer.sentence("slip_headings"), style.bold, style.width), body], gap=5)


def _in_words(writer: Writer) -> Text:
    total = abs(writer.bill.sums.total)
    words = plain(spelled(int(total), writer.lists["number_words"]).capitalize())
    return writer.sentence("in_words", {"words": words, "cents": plain(f"{int(total * 100) % 100:02}")})


def _payee(writer: Writer) -> list[Text]:
    return [
        with_colon(writer, writer.key("remit_to", "supplier")),
        writer.slots.text("supplier"),
        *address_lines(writer),
    ]


def _payment_sentence(writer: Writer) -> Text:
    bill = writer.bill
    name = "credit_sentences" if bill.kind == "credit_note" else _PAYMENT_SENTENCES.get(bill.payment, "pay_sentences")
    is_dated = bool(bill.due_day) and is_due_date_at(writer, "sentence")
    templates = [template for template in writer.usable(name) if ("{due_date}" in template) == is_dated]
    if not templates or not (is_dated or writer.habits.chance("payment sentence", 0.65)):
        return []
    return writer.prose(writer.habits.pick("which payment sentence", templates))


def _bank(writer: Writer, width: float) -> Block:
    habits = writer.habits
    pairs = bank_pairs(writer)
    heading = with_colon(writer, writer.key("bank_heading")) * habits.chance("bank heading", 0.65)
    manner = habits.weighted("bank manner", {"inline": 48, "aligned": 32, "run": 20})
    if manner == "run":
        body = paragraph(
            joined([inline(writer, pair) for pair in pairs], writer.word("separators")), writer.style.body, width
        )
    else:
        body = pair_list(writer, pairs, min(width, 380), manner)
    return stack([paragraph(heading, writer.style.bold, width), body])

"""A document's title, number, dates and references, with the decoys among them."""

from wukong_reader.synth.business.layouts.particulars import id_pairs, is_printed_at
from wukong_reader.synth.business.layouts.writer import Pair, Writer
from wukong_reader.synth.business.paper.text import Text, plain

_KIND_FACTS = {"invoice": (0, 1), "hotel_bill": (3, 6), "utility_bill": (2, 4), "credit_note": (1, 1)}
# Each of these lists gives the key for a template, and this share of the senders print it.
_DECOYS = (
    ("other_date", "{past}", 0.38),
    ("other_id", "{references}", 0.42),
    ("contact_person", "{people}", 0.22),
    ("terms", "{~terms_values}", 0.3),
    ("method", "{methods}", 0.2),
    ("period", "{start} - {end}", 0.15),
    ("currency", "{code}", 0.08),
    ("customer_vat_id", "{customer_vat_id}", 0.08),
    ("other_id", "{references}", 0.15),
    ("other_date", "{past}", 0.12),
)


def title_text(writer: Writer) -> Text:
    word = writer.word("title_credit_note" if writer.bill.kind == "credit_note" else "title_invoice")
    title = plain(word.upper() if writer.habits.chance("capital title", 0.5) else word, "title")
    if not writer.sender.has_habit("number_in_title"):
        return title
    return writer.prose(writer.word("title_lines"), {"title": title})


def number_pair(writer: Writer, variant: str = "") -> Pair:
    name = "credit_number" if writer.bill.kind == "credit_note" else "invoice_number"
    return writer.slot_pair("bare_number" if writer.habits.chance("bare number", 0.17) else name, "number", variant)


def main_facts(writer: Writer, printed_roles: set[str]) -> list[Pair]:
    """`printed_roles` are those that the title or the date line holds, which most senders do not repeat."""
    habits = writer.habits
    bill = writer.bill
    pairs = []
    if "invoice_number" not in printed_roles or habits.chance("number twice", 0.2):
        pairs += [number_pair(writer)] * habits.chance(
            "numbered", 0.75 if writer.sender.layout == "typewritten" else 0.985
        )
    if "date" not in printed_roles or habits.chance("date twice", 0.15):
        pairs.insert(habits.pick("date place", (0, 1, 1, 1)), writer.slot_pair("date", "date"))
    later = []
    if bill.due_day and is_due_date_at(writer, "facts"):
        later.append(writer.slot_pair("due_date", "due_date"))
    if bill.order_number and not habits.chance("order in a sentence", 0.15):
        later.append(writer.slot_pair("order_number", "order"))
    later += [writer.slot_pair("customer_number", "references")] * habits.chance("customer number", 0.55)
    later += [writer.slot_pair("payable", "due", "facts")] * habits.chance("total among facts", 0.07)
    if habits.chance("mixed facts", 0.25):
        return habits.shuffled("fact order", pairs + later)
    return pairs + (later if habits.chance("due date first", 0.5) else later[::-1])


def other_facts(writer: Writer) -> list[Pair]:
    habits = writer.habits
    kind = writer.bill.kind
    richness = habits.pick("richness", (0, 0.5, 1, 1, 1.6))
    pairs = writer.facts(f"facts_{kind}", *_KIND_FACTS[kind])
    for index, (name, template, share) in enumerate(_DECOYS):
        if habits.chance(f"decoy {index}", share * richness):
            pairs.append(writer.pair(name, writer.fill(template), str(index)))
    if not writer.bill.order_number and habits.chance("empty order", 0.07):
        # A form keeps its key where there is no value.
        pairs.append(writer.pair("order_number", []))
    pairs = habits.shuffled("other fact order", pairs)[:7]
    return pairs + id_pairs(writer) if is_printed_at(writer, "ids", "facts") else pairs


def is_due_date_at(writer: Writer, place: str) -> bool:
    """The due date is among the "facts", in a "sentence" on payment, under the "totals", or in two of these."""
    weights = {"facts": 48, "sentence": 17, "totals": 14, "facts sentence": 15, "facts totals": 6}
    return place in writer.habits.weighted("due date place", weights)

"""The kinds of synthetic document. Each is a function that fills a canvas, and its name is the class label."""

from collections.abc import Callable
from random import Random

from wukong_reader.synth.blocks import bullets, footer, heading, masthead, paragraph, table
from wukong_reader.synth.canvas import PageCanvas
from wukong_reader.synth.charts import figure
from wukong_reader.synth.fields import fields, totals
from wukong_reader.synth.keying import COLUMNS
from wukong_reader.synth.templates import Template
from wukong_reader.synth.topics import TOPICS
from wukong_reader.synth.wording import distinct, money, phrase, prose

# Only topics that a page never states in passing, in its prose or under another key, are surely unanswerable.
_UNANSWERABLE_TOPICS = "invoice tracking phone email priority weight budget tax carrier terms till"
_RECEIPT_PAPER = (250, 600)


def compose(template: Template, page_rng: Random) -> PageCanvas:
    canvas = PageCanvas(template, page_rng, _RECEIPT_PAPER if template.kind == "receipt" else None)
    KINDS[template.kind](canvas)
    if not canvas.narrow and canvas.template_rng.random() < 0.6:
        footer(canvas)
    absent = [topic for topic in _UNANSWERABLE_TOPICS.split() if topic not in canvas.record.topics]
    canvas.record.questions.append((TOPICS[page_rng.choice(absent)].question(page_rng), None))
    return canvas


def _invoice(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Invoice|Tax Invoice|Sales Invoice|Commercial Invoice"))
    fields(canvas, "invoice date", "due order account terms billing")
    head = [_pick(canvas, names) for names in ("Item|Description|Goods", "Qty|Quantity", "Price|Rate", "Amount|Cost")]
    goods = distinct("goods", canvas.page_rng.randint(3, 6), canvas.page_rng)
    items = [(name, canvas.page_rng.randint(1, 24), canvas.page_rng.randrange(150, 9000)) for name in goods]
    rows = [(name, str(count), money(price), money(count * price)) for name, count, price in items]
    table(canvas, head, rows)
    canvas.record.items = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    with canvas.column(canvas.template_rng.uniform(0.5, 0.6), 1):
        _totals(canvas, sum(count * price for _, count, price in items))
    paragraph(canvas, prose("payment note", 2, canvas.page_rng), 0.9)


def _receipt(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Receipt|Sales Receipt|Your Receipt"), "shop")
    fields(canvas, "receipt date", "time till payment")
    goods = distinct("grocery", canvas.page_rng.randint(4, 8), canvas.page_rng)
    items = [(name, canvas.page_rng.randint(1, 4), canvas.page_rng.randrange(60, 900)) for name in goods]
    rows = [(name, str(count), money(count * price)) for name, count, price in items]
    table(canvas, ("Item", "Qty", "Amount"), rows)
    canvas.record.items = [{"description": name, "quantity": count, "amount": amount} for name, count, amount in rows]
    _totals(canvas, sum(count * price for _, count, price in items))
    paragraph(canvas, prose("farewell", 3, canvas.page_rng), 0.95, "centre")


def _delivery(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Delivery Note|Packing Slip|Dispatch Advice"))
    fields(canvas, "shipping order date", "carrier tracking weight parcels")
    heading(canvas, "Contents|Goods Sent|Packing List")
    goods = distinct("goods", canvas.page_rng.randint(3, 5), canvas.page_rng)
    counts = [(canvas.page_rng.randint(5, 60), canvas.page_rng.choice((0, 0, 1, 4))) for _ in goods]
    rows = [(name, str(count), str(count - short)) for name, (count, short) in zip(goods, counts, strict=True)]
    table(canvas, ("Item", "Number ordered", "Number sent"), rows)
    canvas.record.items = [{"description": name, "quantity": sent} for name, _, sent in rows]
    fields(canvas, "remarks", "approver", blanks=0.15)
    paragraph(canvas, prose("delivery note", 2, canvas.page_rng), 0.9)


def _form(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Purchase Request|Service Request Form|Repair Application|Equipment Request"))
    paragraph(canvas, prose("instruction", 2, canvas.page_rng), 0.9)
    heading(canvas, "Applicant Details|About You|Contact Information")
    fields(canvas, "requester department", "phone email room", blanks=0.1)
    heading(canvas, "Request|What Is Needed|Details of Request")
    fields(canvas, "remarks", "needed priority budget supplier", blanks=0.1)
    heading(canvas, "Office Use Only|Decision|Approval")
    fields(canvas, "approver", "status reference", blanks=0.25)


def _letter(canvas: PageCanvas) -> None:
    masthead(canvas, None)
    fields(canvas, "date reference", "account customer subject")
    paragraph(canvas, phrase("greeting", canvas.page_rng))
    sentences = distinct("courtesy", canvas.page_rng.randint(5, 8), canvas.page_rng)
    for start in range(0, len(sentences), 3):
        paragraph(canvas, " ".join(sentences[start : start + 3]))
    paragraph(canvas, phrase("closing", canvas.page_rng))
    canvas.skip(1.5)
    paragraph(canvas, phrase("role", canvas.page_rng))
    if canvas.template_rng.random() < 0.5:
        fields(canvas, "phone", "email copy")


def _memo(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Memo|Memorandum|Internal Memo|Staff Notice"))
    fields(canvas, "audience author date subject", "copy priority")
    paragraph(canvas, prose("notice", canvas.page_rng.randint(3, 5), canvas.page_rng))
    heading(canvas, "Next Steps|What To Do|Actions")
    bullets(canvas, distinct("action", canvas.page_rng.randint(2, 4), canvas.page_rng))
    if canvas.template_rng.random() < 0.4:
        figure(canvas)


def _minutes(canvas: PageCanvas) -> None:
    masthead(canvas, _pick(canvas, "Meeting Minutes|Record of Meeting|Committee Minutes"))
    fields(canvas, "date chair", "time room department")
    heading(canvas, "Agenda|Items|Business")
    bullets(canvas, distinct("subject", canvas.page_rng.randint(2, 3), canvas.page_rng))
    heading(canvas, "Discussion|Summary|Proceedings")
    paragraph(canvas, prose("minute", 3, canvas.page_rng))
    heading(canvas, "Actions|Follow-up|Decisions")
    bullets(canvas, distinct("action", canvas.page_rng.randint(2, 3), canvas.page_rng))


def _report(canvas: PageCanvas) -> None:
    masthead(canvas, f"{_pick(canvas, 'Report on|A Study of|Survey of')} {phrase('topic', canvas.page_rng).title()}")
    fields(canvas, "author date", "status reference")
    sections = [_summary, figure, _measurements, _recommendations]
    canvas.template_rng.shuffle(sections)
    if canvas.template_rng.random() < 0.6:
        top, bottom = canvas.y, canvas.y
        for span, part in (((0, 0.47), sections[:2]), ((0.53, 1), sections[2:])):
            canvas.y = top
            with canvas.column(*span):
                for section in part:
                    section(canvas)
            bottom = max(bottom, canvas.y)
        canvas.y = bottom
    else:
        for section in sections[:3]:
            section(canvas)


def _summary(canvas: PageCanvas) -> None:
    heading(canvas, "Summary|Findings|Background")
    paragraph(canvas, prose("finding", canvas.page_rng.randint(3, 5), canvas.page_rng))


def _measurements(canvas: PageCanvas) -> None:
    heading(canvas, "Results|Measurements|Data")
    names = distinct("series", canvas.page_rng.randint(3, 5), canvas.page_rng)
    rows = [(name, str(canvas.page_rng.randint(8, 400)), f"{canvas.page_rng.uniform(1, 99):.1f}") for name in names]
    table(canvas, ("Site", "Count", "Mean"), rows)
    paragraph(canvas, phrase("finding", canvas.page_rng))


def _recommendations(canvas: PageCanvas) -> None:
    heading(canvas, "Proposals|Further Work|Advice")
    bullets(canvas, distinct("action", canvas.page_rng.randint(2, 4), canvas.page_rng))


def _totals(canvas: PageCanvas, net: int) -> None:
    symbol, tax = _pick(canvas, "|$|£"), round(net * canvas.template_rng.choice((0.05, 0.08, 0.2)))
    amounts = {"subtotal": net, "tax": tax, "total": net + tax}
    totals(canvas, [(topic, money(cents, symbol)) for topic, cents in amounts.items()])


def _pick(canvas: PageCanvas, choices: str) -> str:
    return canvas.template_rng.choice(choices.split("|"))


KINDS: dict[str, Callable[[PageCanvas], None]] = {
    "invoice": _invoice,
    "form": _form,
    "letter": _letter,
    "receipt": _receipt,
    "report": _report,
    "memo": _memo,
    "delivery": _delivery,
    "minutes": _minutes,
}

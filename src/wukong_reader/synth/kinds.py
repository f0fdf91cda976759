"""The kinds of document. Each is a function that fills a sheet, and its name is the class label."""

from collections.abc import Callable
from random import Random

from wukong_reader.synth.blocks import bullets, footer, heading, masthead, paragraph, table
from wukong_reader.synth.charts import figure
from wukong_reader.synth.fields import fields, totals
from wukong_reader.synth.sheet import Sheet
from wukong_reader.synth.templates import Template
from wukong_reader.synth.topics import TOPICS
from wukong_reader.synth.wording import distinct, money, phrase, prose

# Only topics that a page never states in passing, in its prose or under another key, are surely unanswerable.
_ABSENT = "invoice tracking phone email priority weight budget tax carrier terms till"
_TILL_ROLL = (250, 600)


def compose(template: Template, content: Random) -> Sheet:
    sheet = Sheet(template, content, _TILL_ROLL if template.kind == "receipt" else None)
    KINDS[template.kind](sheet)
    if not sheet.narrow and sheet.design.random() < 0.6:
        footer(sheet)
    absent = [topic for topic in _ABSENT.split() if topic not in sheet.record.topics]
    sheet.record.questions.append((TOPICS[content.choice(absent)].question(content), None))
    return sheet


def _invoice(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Invoice|Tax Invoice|Sales Invoice|Commercial Invoice"))
    fields(sheet, "invoice date", "due order account terms billing")
    head = [_pick(sheet, names) for names in ("Item|Description|Goods", "Qty|Quantity", "Price|Rate", "Amount|Cost")]
    goods = distinct("goods", sheet.content.randint(3, 6), sheet.content)
    items = [(name, sheet.content.randint(1, 24), sheet.content.randrange(150, 9000)) for name in goods]
    table(sheet, head, [(name, str(count), money(price), money(count * price)) for name, count, price in items])
    with sheet.column(sheet.design.uniform(0.5, 0.6), 1):
        _totals(sheet, sum(count * price for _, count, price in items))
    paragraph(sheet, prose("payment note", 2, sheet.content), 0.9)


def _receipt(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Receipt|Sales Receipt|Your Receipt"), "shop")
    fields(sheet, "receipt date", "time till payment")
    goods = distinct("grocery", sheet.content.randint(4, 8), sheet.content)
    items = [(name, sheet.content.randint(1, 4), sheet.content.randrange(60, 900)) for name in goods]
    table(sheet, ("Item", "Qty", "Amount"), [(name, str(count), money(count * price)) for name, count, price in items])
    _totals(sheet, sum(count * price for _, count, price in items))
    paragraph(sheet, prose("farewell", 3, sheet.content), 0.95, "centre")


def _delivery(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Delivery Note|Packing Slip|Dispatch Advice"))
    fields(sheet, "shipping order date", "carrier tracking weight parcels")
    heading(sheet, "Contents|Goods Sent|Packing List")
    goods = distinct("goods", sheet.content.randint(3, 5), sheet.content)
    counts = [(sheet.content.randint(5, 60), sheet.content.choice((0, 0, 1, 4))) for _ in goods]
    rows = [(name, str(count), str(count - short)) for name, (count, short) in zip(goods, counts, strict=True)]
    table(sheet, ("Item", "Number ordered", "Number sent"), rows)
    fields(sheet, "remarks", "approver", blanks=0.15)
    paragraph(sheet, prose("delivery note", 2, sheet.content), 0.9)


def _form(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Purchase Request|Service Request Form|Repair Application|Equipment Request"))
    paragraph(sheet, prose("instruction", 2, sheet.content), 0.9)
    heading(sheet, "Applicant Details|About You|Contact Information")
    fields(sheet, "requester department", "phone email room", blanks=0.1)
    heading(sheet, "Request|What Is Needed|Details of Request")
    fields(sheet, "remarks", "needed priority budget supplier", blanks=0.1)
    heading(sheet, "Office Use Only|Decision|Approval")
    fields(sheet, "approver", "status reference", blanks=0.25)


def _letter(sheet: Sheet) -> None:
    masthead(sheet, None)
    fields(sheet, "date reference", "account customer subject")
    paragraph(sheet, phrase("greeting", sheet.content))
    sentences = distinct("courtesy", sheet.content.randint(5, 8), sheet.content)
    for start in range(0, len(sentences), 3):
        paragraph(sheet, " ".join(sentences[start : start + 3]))
    paragraph(sheet, phrase("closing", sheet.content))
    sheet.skip(1.5)
    paragraph(sheet, phrase("role", sheet.content))
    if sheet.design.random() < 0.5:
        fields(sheet, "phone", "email copy")


def _memo(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Memo|Memorandum|Internal Memo|Staff Notice"))
    fields(sheet, "audience author date subject", "copy priority")
    paragraph(sheet, prose("notice", sheet.content.randint(3, 5), sheet.content))
    heading(sheet, "Next Steps|What To Do|Actions")
    bullets(sheet, distinct("action", sheet.content.randint(2, 4), sheet.content))
    if sheet.design.random() < 0.4:
        figure(sheet)


def _minutes(sheet: Sheet) -> None:
    masthead(sheet, _pick(sheet, "Meeting Minutes|Record of Meeting|Committee Minutes"))
    fields(sheet, "date chair", "time room department")
    heading(sheet, "Agenda|Items|Business")
    bullets(sheet, distinct("subject", sheet.content.randint(2, 3), sheet.content))
    heading(sheet, "Discussion|Summary|Proceedings")
    paragraph(sheet, prose("minute", 3, sheet.content))
    heading(sheet, "Actions|Follow-up|Decisions")
    bullets(sheet, distinct("action", sheet.content.randint(2, 3), sheet.content))


def _report(sheet: Sheet) -> None:
    masthead(sheet, f"{_pick(sheet, 'Report on|A Study of|Survey of')} {phrase('topic', sheet.content).title()}")
    fields(sheet, "author date", "status reference")
    sections = [_summary, figure, _measurements, _recommendations]
    sheet.design.shuffle(sections)
    if sheet.design.random() < 0.6:
        top, bottom = sheet.y, sheet.y
        for span, part in (((0, 0.47), sections[:2]), ((0.53, 1), sections[2:])):
            sheet.y = top
            with sheet.column(*span):
                for section in part:
                    section(sheet)
            bottom = max(bottom, sheet.y)
        sheet.y = bottom
    else:
        for section in sections[:3]:
            section(sheet)


def _summary(sheet: Sheet) -> None:
    heading(sheet, "Summary|Findings|Background")
    paragraph(sheet, prose("finding", sheet.content.randint(3, 5), sheet.content))


def _measurements(sheet: Sheet) -> None:
    heading(sheet, "Results|Measurements|Data")
    names = distinct("series", sheet.content.randint(3, 5), sheet.content)
    rows = [(name, str(sheet.content.randint(8, 400)), f"{sheet.content.uniform(1, 99):.1f}") for name in names]
    table(sheet, ("Site", "Count", "Mean"), rows)
    paragraph(sheet, phrase("finding", sheet.content))


def _recommendations(sheet: Sheet) -> None:
    heading(sheet, "Proposals|Further Work|Advice")
    bullets(sheet, distinct("action", sheet.content.randint(2, 4), sheet.content))


def _totals(sheet: Sheet, net: int) -> None:
    symbol, tax = _pick(sheet, "|$|£"), round(net * sheet.design.choice((0.05, 0.08, 0.2)))
    amounts = {"subtotal": net, "tax": tax, "total": net + tax}
    totals(sheet, [(topic, money(cents, symbol)) for topic, cents in amounts.items()])


def _pick(sheet: Sheet, choices: str) -> str:
    return sheet.design.choice(choices.split("|"))


KINDS: dict[str, Callable[[Sheet], None]] = {
    "invoice": _invoice,
    "form": _form,
    "letter": _letter,
    "receipt": _receipt,
    "report": _report,
    "memo": _memo,
    "delivery": _delivery,
    "minutes": _minutes,
}

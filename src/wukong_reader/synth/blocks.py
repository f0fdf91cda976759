"""The blocks of a page other than fields and charts: headings, prose, lists and tables."""

from collections.abc import Sequence
from itertools import accumulate

from wukong_reader.synth.sheet import Sheet
from wukong_reader.synth.wording import phrase

_TITLE_QUESTIONS = ("What is the title?", "What is the heading of the page?", "How is the document titled?")
_ISSUER_QUESTIONS = ("Who issued this document?", "Which organisation is it from?", "Whose letterhead is this?")


def masthead(sheet: Sheet, title: str | None, issuer: str = "organisation") -> None:
    """The issuer's name and address, and the title before or after them."""
    title_first = sheet.design.random() < 0.4
    align = "left" if sheet.template.masthead == "band" else sheet.template.masthead
    if title and title_first:
        _title(sheet, title, align)
    with sheet.region("text"):
        name = sheet.flow(phrase(issuer, sheet.content), sheet.pen(1.15, bold=True), align)
        separator = sheet.design.choice((", ", "\n"))
        address = separator.join(phrase(part, sheet.content) for part in ("street", "town"))
        sheet.flow(address, sheet.pen(0.85, colour="#444444"), align)
    sheet.record.questions.append((sheet.content.choice(_ISSUER_QUESTIONS), name))
    sheet.skip(0.5)
    if sheet.design.random() < 0.5:
        sheet.rule(sheet.left, sheet.y, sheet.right, sheet.y, sheet.style.accent, 1.2)
    sheet.end_block()
    if title and not title_first:
        _title(sheet, title, align)


def _title(sheet: Sheet, text: str, align: str) -> None:
    text = text.upper() if sheet.style.capital_titles else text
    scale = sheet.design.uniform(1.5, 2.1)
    pen = sheet.pen(scale, bold=True, colour=sheet.style.accent)
    if sheet.template.masthead == "band":
        sheet.rectangle((sheet.left - 12, sheet.y - 2, sheet.left - 7, sheet.y + pen.size + 2), sheet.style.accent)
        sheet.rectangle((sheet.left - 7, sheet.y - 2, sheet.right, sheet.y + pen.size + 2), "#e9ebee")
    with sheet.region("title"):
        words = sheet.flow(text, pen, align)
    sheet.record.entity("header", words)
    sheet.record.questions.append((sheet.content.choice(_TITLE_QUESTIONS), words))
    sheet.skip(0.6)


def footer(sheet: Sheet) -> None:
    """A running footer, which belongs to no region."""
    pen, top = sheet.pen(0.75, colour="#444444"), sheet.height - 40
    sheet.rule(sheet.left, top - 6, sheet.right, top - 6)
    sheet.write(phrase("footer", sheet.content), sheet.left, top, pen)
    sheet.write(sheet.design.choice(("Page 1 of 1", "1", "1 / 1")), sheet.right, top, pen, "right")


def heading(sheet: Sheet, choices: str) -> None:
    """One of the alternatives between bars, as a section's heading."""
    text = sheet.design.choice(choices.split("|"))
    pen = sheet.pen(1.25, bold=True, colour=sheet.style.accent)
    with sheet.region("title"):
        sheet.record.entity("header", sheet.flow(text.upper() if sheet.style.capital_titles else text, pen))
    sheet.skip(0.4)


def paragraph(sheet: Sheet, text: str, scale: float = 1, align: str = "left") -> None:
    with sheet.region("text"):
        sheet.flow(text, sheet.pen(scale), align)
    sheet.skip(0.8)


def bullets(sheet: Sheet, items: Sequence[str]) -> None:
    indent = 1.1 * sheet.size + sheet.pen().width(sheet.style.bullet.format(1))
    with sheet.region("list"):
        for number, item in enumerate(items, 1):
            sheet.write(sheet.style.bullet.format(number), sheet.left + 0.5 * sheet.size, sheet.y, sheet.pen())
            with sheet.column(indent / (sheet.right - sheet.left), 1):
                sheet.flow(item, sheet.pen())
    sheet.end_block()


def table(sheet: Sheet, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column names each row, and the others hold numbers. One cell is asked about."""
    rules, pens = sheet.style.rules, (sheet.pen(0.95, bold=True), sheet.pen(0.95))
    widths = [max(map(pens[0].width, column)) + 12 for column in zip(head, *rows, strict=True)]
    scale = (sheet.right - sheet.left) / sum(widths)
    edges = list(accumulate((width * scale for width in widths), initial=sheet.left))
    height, top = sheet.step(pens[1]) + 5, sheet.y
    asked = sheet.content.randrange(1, len(rows) + 1), sheet.content.randrange(1, len(head))
    with sheet.region("table"):
        sheet.rule(sheet.left, top, sheet.right, top)
        for i, row in enumerate([head, *rows]):
            if rules == "stripes" and i % 2 == 0:
                sheet.rectangle((sheet.left, sheet.y, sheet.right, sheet.y + height), "#eceef1")
            for j, cell in enumerate(row):
                x, align = (edges[j + 1] - 5, "right") if j else (edges[0] + 5, "left")
                words = sheet.write(cell, x, sheet.y + (height - pens[1].size) / 2, pens[i > 0], align)
                if (i, j) == asked:
                    question = sheet.content.choice(("What is the {} for {}?", "Which {} is listed for {}?"))
                    sheet.record.questions.append((question.format(head[j].lower(), row[0].lower()), words))
            sheet.y += height
            if rules in ("grid", "rows") or i in (0, len(rows)):
                sheet.rule(sheet.left, sheet.y, sheet.right, sheet.y)
        for x in edges if rules == "grid" else ():
            sheet.rule(x, top, x, sheet.y)
    sheet.end_block()

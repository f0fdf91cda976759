"""Drawing the blocks of a page other than fields and charts: headings, prose, lists and tables."""

from collections.abc import Sequence
from itertools import accumulate

from wukong_reader.synth.canvas import PageCanvas
from wukong_reader.synth.wording import phrase

_TITLE_QUESTIONS = ("What is the title?", "What is the heading of the page?", "How is the document titled?")
_ISSUER_QUESTIONS = ("Who issued this document?", "Which organisation is it from?", "Whose letterhead is this?")


def masthead(canvas: PageCanvas, title: str | None, issuer: str = "organisation") -> None:
    """Draw the issuer's name and address, and the title before or after them."""
    title_first = canvas.template_rng.random() < 0.4
    align = "left" if canvas.template.masthead == "band" else canvas.template.masthead
    if title and title_first:
        _title(canvas, title, align)
    with canvas.region("text"):
        canvas.record.values["issuer"] = phrase(issuer, canvas.page_rng)
        name = canvas.flow(canvas.record.values["issuer"], canvas.pen(1.15, bold=True), align)
        separator = canvas.template_rng.choice((", ", "\n"))
        address = separator.join(phrase(part, canvas.page_rng) for part in ("street", "town"))
        canvas.flow(address, canvas.pen(0.85, colour="#444444"), align)
    canvas.record.questions.append((canvas.page_rng.choice(_ISSUER_QUESTIONS), name))
    canvas.skip(0.5)
    if canvas.template_rng.random() < 0.5:
        canvas.rule(canvas.left, canvas.y, canvas.right, canvas.y, canvas.style.accent, 1.2)
    canvas.end_block()
    if title and not title_first:
        _title(canvas, title, align)


def _title(canvas: PageCanvas, text: str, align: str) -> None:
    text = text.upper() if canvas.style.capital_titles else text
    scale = canvas.template_rng.uniform(1.5, 2.1)
    pen = canvas.pen(scale, bold=True, colour=canvas.style.accent)
    if canvas.template.masthead == "band":
        canvas.rectangle(
            (canvas.left - 12, canvas.y - 2, canvas.left - 7, canvas.y + pen.size + 2), canvas.style.accent
        )
        canvas.rectangle((canvas.left - 7, canvas.y - 2, canvas.right, canvas.y + pen.size + 2), "#e9ebee")
    with canvas.region("title"):
        words = canvas.flow(text, pen, align)
    canvas.record.entity("header", words)
    canvas.record.questions.append((canvas.page_rng.choice(_TITLE_QUESTIONS), words))
    canvas.skip(0.6)


def footer(canvas: PageCanvas) -> None:
    """Draw a running footer, which belongs to no region."""
    pen, top = canvas.pen(0.75, colour="#444444"), canvas.height - 40
    canvas.rule(canvas.left, top - 6, canvas.right, top - 6)
    canvas.write(phrase("footer", canvas.page_rng), canvas.left, top, pen)
    canvas.write(canvas.template_rng.choice(("Page 1 of 1", "1", "1 / 1")), canvas.right, top, pen, "right")


def heading(canvas: PageCanvas, choices: str) -> None:
    """Draw a section's heading, chosen from alternatives that are separated by `|`."""
    text = canvas.template_rng.choice(choices.split("|"))
    pen = canvas.pen(1.25, bold=True, colour=canvas.style.accent)
    with canvas.region("title"):
        canvas.record.entity("header", canvas.flow(text.upper() if canvas.style.capital_titles else text, pen))
    canvas.skip(0.4)


def paragraph(canvas: PageCanvas, text: str, scale: float = 1, align: str = "left") -> None:
    with canvas.region("text"):
        canvas.flow(text, canvas.pen(scale), align)
    canvas.skip(0.8)


def bullets(canvas: PageCanvas, items: Sequence[str]) -> None:
    indent = 1.1 * canvas.size + canvas.pen().width(canvas.style.bullet.format(1))
    with canvas.region("list"):
        for number, item in enumerate(items, 1):
            canvas.write(canvas.style.bullet.format(number), canvas.left + 0.5 * canvas.size, canvas.y, canvas.pen())
            with canvas.column(indent / (canvas.right - canvas.left), 1):
                canvas.flow(item, canvas.pen())
    canvas.end_block()


def table(canvas: PageCanvas, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Draw a table, and record a question about one cell. The first column names each row; the others hold numbers."""
    rules, pens = canvas.style.rules, (canvas.pen(0.95, bold=True), canvas.pen(0.95))
    widths = [max(map(pens[0].width, column)) + 12 for column in zip(head, *rows, strict=True)]
    scale = (canvas.right - canvas.left) / sum(widths)
    edges = list(accumulate((width * scale for width in widths), initial=canvas.left))
    height, top = canvas.line_height(pens[1]) + 5, canvas.y
    asked = canvas.page_rng.randrange(1, len(rows) + 1), canvas.page_rng.randrange(1, len(head))
    with canvas.region("table"):
        canvas.rule(canvas.left, top, canvas.right, top)
        for i, row in enumerate([head, *rows]):
            if rules == "stripes" and i % 2 == 0:
                canvas.rectangle((canvas.left, canvas.y, canvas.right, canvas.y + height), "#eceef1")
            for j, cell in enumerate(row):
                x, align = (edges[j + 1] - 5, "right") if j else (edges[0] + 5, "left")
                words = canvas.write(cell, x, canvas.y + (height - pens[1].size) / 2, pens[i > 0], align)
                if (i, j) == asked:
                    question = canvas.page_rng.choice(("What is the {} for {}?", "Which {} is listed for {}?"))
                    canvas.record.questions.append((question.format(head[j].lower(), row[0].lower()), words))
            canvas.y += height
            if rules in ("grid", "rows") or i in (0, len(rows)):
                canvas.rule(canvas.left, canvas.y, canvas.right, canvas.y)
        for x in edges if rules == "grid" else ():
            canvas.rule(x, top, x, canvas.y)
    canvas.end_block()

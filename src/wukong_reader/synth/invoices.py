"""Invoices as people have them: a folder of PDFs, and tables of the values that were keyed in."""

import datetime
from collections.abc import Callable
from pathlib import Path
from random import Random

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document
from wukong_reader.synth.blocks import masthead, paragraph
from wukong_reader.synth.canvas import PageCanvas
from wukong_reader.synth.fields import fields, totals
from wukong_reader.synth.item_table import item_table
from wukong_reader.synth.keying import with_values
from wukong_reader.synth.tables import remove_labels, write_tables
from wukong_reader.synth.templates import templates
from wukong_reader.synth.wording import date_spellings, distinct, money, phrase, prose, random_day
from wukong_reader.system.atomic import replacing

_FIELDS = {
    "supplier": ("issuer",),
    "invoice_number": ("invoice",),
    "date": ("date",),
    "order_number": ("order",),
    "total": ("total",),
}
_TITLES = ("Invoice", "Tax Invoice", "Sales Invoice", "Commercial Invoice")
_HEADINGS = {
    "position": ("No.", "Pos", "#"),
    "code": ("Code", "Part", "SKU"),
    "description": ("Item", "Description", "Goods", "Details"),
    "quantity": ("Qty", "Quantity", "Units"),
    "unit_price": ("Price", "Rate", "Unit price", "Each"),
    "amount": ("Amount", "Cost", "Total", "Value"),
}
_COLUMN_ORDERS = (
    "description quantity unit_price amount",
    "quantity description unit_price amount",
    "description unit_price quantity amount",
    "position description quantity unit_price amount",
    "code description quantity unit_price amount",
)
_TEST_SHARE, _LONG_SHARE, _ORDER_SHARE, _DETAIL_SHARE = 0.2, 0.15, 0.7, 0.25


def write_invoices(folder: Path, count: int, seed: int, advance: Callable[[], None] | None = None) -> None:
    """Write `count` invoices and their tables into train/ and test/. The test split is a fifth, of unseen templates."""
    if count < 2:
        raise SettingsError(f"there must be at least 2 invoices, one for each split, not {count}")
    held_out = max(1, round(count * _TEST_SHARE))
    sizes = {"train": count - held_out, "test": held_out}
    folder = Path(folder)
    try:
        remove_labels(folder, sizes, json_lines=False)
        number = 0
        for split, size in sizes.items():
            choices, keyed = templates("invoice", split), []
            for index in range(size):
                random, number = Random(f"{seed} invoice {split} {index}"), number + 1
                canvas = PageCanvas(random.choice(choices), random)
                _draw_invoice(canvas)
                file = f"invoice-{number:04}.pdf"
                with replacing(folder / split / file) as temporary:
                    temporary.write_bytes(canvas.pdf())
                keyed.append(with_values(Document(file=file, pages=()), canvas.record, _FIELDS))
                if advance:
                    advance()
            write_tables(folder / split, keyed)
    except OSError as error:
        raise InputError(folder, f"cannot be written: {error.strerror or error}") from error


def _draw_invoice(canvas: PageCanvas) -> None:
    design, random = canvas.template_rng, canvas.page_rng
    # These come first, because an absent field shifts the template's later choices.
    head = {name: design.choice(_HEADINGS[name]) for name in design.choice(_COLUMN_ORDERS).split()}
    symbol, tax_rate = design.choice(("", "$", "£")), design.choice((0.05, 0.08, 0.2))
    row_symbol, closing = design.choice(("", symbol)), design.choice(("total", "total included", "included total paid"))
    masthead(canvas, design.choice(_TITLES))
    _draw_facts(canvas, symbol)

    size = random.randint(18, 26) if random.random() < _LONG_SHARE else random.randint(1, 6)
    names = distinct("goods", size, random) + distinct("service", random.randint(0, 1), random)
    counts, prices = [random.randint(1, 24) for _ in names], [random.randrange(150, 9000) for _ in names]
    amounts = [count * price for count, price in zip(counts, prices, strict=True)]
    canvas.record.items = [
        {
            "position": str(index + 1),
            "code": phrase("code", random),
            "description": f"{name}, {phrase('detail', random)}" if random.random() < _DETAIL_SHARE else name,
            "quantity": str(counts[index]),
            "unit_price": money(prices[index], row_symbol),
            "amount": money(amounts[index], row_symbol),
        }
        for index, name in enumerate(names)
    ]

    def turn_page(rows_drawn: int) -> None:
        carried = f"Carried forward {money(sum(amounts[:rows_drawn]), symbol)}"
        canvas.write(carried, canvas.right, canvas.y + 6, canvas.pen(0.9, bold=True), "right")
        _draw_page_number(canvas)
        canvas.next_page()
        paragraph(canvas, f"Invoice {canvas.record.values['invoice']}, continued")

    item_table(canvas, head, canvas.record.items, turn_page)
    if not canvas.has_room(4 * canvas.line_height(canvas.pen())):
        _draw_page_number(canvas)
        canvas.next_page()
    total = sum(amounts)
    cents = {"total": total, "included": round(total - total / (1 + tax_rate)), "paid": random.randrange(500, 900_000)}
    with canvas.column(0.5, 1):
        totals(canvas, [(topic, money(cents[topic], symbol)) for topic in closing.split()])
    if canvas.has_room(3 * canvas.line_height(canvas.pen())):
        paragraph(canvas, prose("payment note", 2, random), 0.9)
    _draw_page_number(canvas)


def _draw_facts(canvas: PageCanvas, symbol: str) -> None:
    """Draw the number, the date and any order number, among other numbers, dates and amounts."""
    design, random = canvas.template_rng, canvas.page_rng
    issued = random_day(random)
    spelling = design.randrange(len(date_spellings(issued)))
    offsets = {"date": 0, "due": random.choice((14, 30, 60)), "sent": -random.randint(1, 9)}
    given = {topic: date_spellings(issued + datetime.timedelta(days))[spelling] for topic, days in offsets.items()}
    given["limit"] = money(random.randint(2, 40) * 50_000, symbol)
    topics = ["invoice", "date", "order", "due", *design.sample(("account", "sent", "limit", "terms"), 2)]
    design.shuffle(topics)
    if random.random() >= _ORDER_SHARE:
        topics.remove("order")
    fields(canvas, " ".join([*topics, design.choice(("billing", "customer"))]), given=given)


def _draw_page_number(canvas: PageCanvas) -> None:
    pen = canvas.pen(0.75, colour="#444444")
    canvas.write(f"Page {canvas.pdf_canvas.getPageNumber()}", canvas.right, canvas.height - 36, pen, "right")

"""Small orders whose values and places are known, because the tests lay them out."""

from random import Random

import numpy as np
import pytest

from tests.tables import items_table
from wukong_reader.extraction import boosting
from wukong_reader.extraction.cross_fitting import CrossFit
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.page import Document, FieldValue, Page, Word
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import FieldSettings, FieldSpec

SCHEMA = FieldSettings(
    locale="en_US",
    fields=(
        FieldSpec(name="number"),
        FieldSpec(name="date", type="date"),
        FieldSpec(name="buyer"),
        FieldSpec(name="total", type="amount", sum_of="amount"),
    ),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="amount", type="amount")),
)
GOODS = [
    "bolts",
    "nuts",
    "washers",
    "hinges",
    "brackets",
    "screws",
    "nails",
    "rivets",
    "steel",
    "brass",
    "long",
    "short",
    "heavy",
    "coated",
]


def page_of(*lines, number=1, rotation=0):
    """Each line is (text, x, y). A character is 6 wide and 10 high."""
    words = []
    for line, (text, x, y) in enumerate(lines):
        for word in text.split():
            words.append(Word(word, (x, y, x + 6 * len(word), y + 10), line))
            x += 6 * len(word) + 5
    return Page(number, 600, 800, "px", "test", tuple(words), rotation)


def order(seed, pages=2, rows=2, total_error=0):
    """The number is inside a word, the total is on the last page, and a description may wrap past its amount."""
    random = Random(seed)
    number, day, buyer = (
        random.randint(10_000, 99_999),
        random.randint(1, 28),
        random.choice([None, "Acme Ltd", "Zenith"]),
    )
    head = [(f"No:{number}", 40, 30), (f"Account:{random.randint(10_000, 99_999)}", 400, 30)]
    head += [(f"Due 4/{random.randint(1, 28)}/20", 40, 50), (f"Dated 3/{day}/20", 400, 50)]
    head += [(f"Buyer: {buyer}", 40, 70)] if buyer else []
    items, drawn, total = [], [], total_error
    for page in range(pages):
        lines, y = [*(head if page == 0 else []), ("Goods", 40, 110), ("Amount", 500, 110)], 130
        for _ in range(rows):
            what, wrapped = " ".join(random.sample(GOODS, 3)), " ".join(random.sample(GOODS, random.choice([0, 2])))
            amount = random.randint(100, 900)
            lines += [(what, 40, y), (f"{amount}.00", 500, y), *([(wrapped, 40, y + 12)] if wrapped else [])]
            items.append({"what": FieldValue(text=f"{what} {wrapped}".strip()), "amount": FieldValue(text=str(amount))})
            y, total = y + 34, total + amount
        if page == pages - 1:
            lines += [("Total", 400, y), (f"${total:,}.00", 488, y), ("Limit", 400, y + 20), ("$9,000.00", 488, y + 20)]
        drawn.append(page_of(*lines, number=page + 1))
    labels = {"number": str(number), "date": f"2020-03-{day:02}", "buyer": buyer, "total": str(total)}
    fields = {name: FieldValue(text=text) for name, text in labels.items()}
    return typed_labels([Document(file=f"{seed}.pdf", pages=drawn, fields=fields, tables={"items": items})], SCHEMA)[0]


def fitted(documents, schema=SCHEMA, workers=1):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boosting, "ROUNDS", 10)
        patch.setattr(linear_fitting, "MIN_UPDATES", 0)
        return CrossFit(TrainingSet(documents, np.arange(len(documents)), schema, workers=workers)).finish()

"""A checked document teaches the next of its sender. The model's results are made up here, with known mistakes."""

from dataclasses import replace

import pytest

from tests.extraction.samples import page_of
from tests.tables import items_table
from wukong_reader.extraction.teaching.applying import taught_result
from wukong_reader.extraction.teaching.lesson import Lesson
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Reason, Result
from wukong_reader.schema.name_list import NameList
from wukong_reader.settings import FieldSpec, Schema

SCHEMA = Schema(
    locale="en_US",
    fields=(
        FieldSpec(name="supplier"),
        FieldSpec(name="vat_id", type="vat_id"),
        FieldSpec(name="number"),
        FieldSpec(name="date", type="date"),
        FieldSpec(name="due", type="date"),
        FieldSpec(name="net", type="amount"),
        FieldSpec(name="tax", type="amount"),
        FieldSpec(name="total", type="amount"),
        FieldSpec(name="account", type="choice", of=("6800", "1360")),
    ),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="amount", type="amount")),
    rules=("net + tax = total",),
)
ALDER = ("ALDER FORK SUPPLY", "DE136695976")
BIRCH = ("Birch Hill Paints", "DE811569869")
FIRST = {"number": "A-17", "date": "25/03/2025", "rows": [("bolts", 40), ("long nails", 60)]}
SECOND = {"number": "A-2051", "date": "04/05/2025", "rows": [("hinges", 700), ("brass wood screws", 50), ("glue", 250)]}


def pages(number, date, rows, sender=ALDER, scale=1):
    net = sum(amount for _, amount in rows)
    drawn = [(sender[0], 40, 20), (f"Tax number {sender[1]}", 40, 40), ("Customer 88012", 40, 70)]
    drawn += [("Our sign", 330, 70), (number, 420, 70), ("Written", 330, 90), (date, 420, 90)]
    drawn += [("Shipped", 330, 110), ("13/01/2025", 420, 110), ("Goods sent", 40, 150), ("Charge", 480, 150)]
    for index, (what, amount) in enumerate(rows):
        drawn += [(what, 40, 170 + 20 * index), (f"{amount}.00", 480, 170 + 20 * index)]
    below = 190 + 20 * len(rows)
    for index, (key, amount) in enumerate([("Goods", net), ("Levy", net // 5), ("Together", net + net // 5)]):
        drawn += [(key, 380, below + 20 * index), (f"{amount}.00", 480, below + 20 * index)]
    page = page_of(*drawn)
    words = [replace(word, box=tuple(scale * edge for edge in word.box)) for word in page.words]
    return [replace(page, words=words, width=scale * page.width, height=scale * page.height)]


def values(**given):
    return {field.name: FieldValue(*[given.get(field.name)] * 2, confidence=0.9) for field in SCHEMA.fields}


def rows_of(rows):
    return [{"what": FieldValue(what, what), "amount": FieldValue(*[f"{amount}.00"] * 2)} for what, amount in rows]


CHECKED = values(
    supplier="Alder Fork Supply",
    vat_id=ALDER[1],
    number="A-17",
    date="2025-03-25",
    net="100.00",
    tax="20.00",
    total="120.00",
    account="1360",
)
EVERYTHING = [*CHECKED, "items"]


def lesson(mended=EVERYTHING):
    checked = Document(file="first", pages=pages(**FIRST), fields=CHECKED, tables={"items": rows_of(FIRST["rows"])})
    return Lesson("document 1", checked, mended, SCHEMA)


def read(found, mended=EVERYTHING, lookups=None, reasons=(), **printed):
    result = Result(
        file="second",
        pages=pages(**(SECOND | printed)),
        fields=found,
        tables={"items": []},
        more_rows={"items": FieldValue()},
        reasons=reasons,
        verdict="accept",
    )
    return taught_result(result, [lesson(mended)], SCHEMA, lookups or {})


def plain(result):
    return {name: found.value for name, found in result.fields.items()}


@pytest.mark.parametrize("scale", [1, 4])
def test_one_checked_document_gives_every_value_of_the_next(scale):
    result = read(values(number="88012", due="2025-01-13", account="6800"), scale=scale)
    assert plain(result) == {
        "supplier": "Alder Fork Supply",
        "vat_id": ALDER[1],
        "number": "A-2051",
        "date": "2025-05-04",  # The first one showed that the day comes first, whatever the locale says.
        "due": None,
        "net": "1000.00",
        "tax": "200.00",
        "total": "1200.00",
        "account": "1360",
    }
    rows = [(row["what"].value, row["amount"].value) for row in result.items]
    assert rows == [("hinges", "700.00"), ("brass wood screws", "50.00"), ("glue", "250.00")]
    assert result.fields["total"].box[1] == scale * 290


def test_another_sender_of_the_layout_gets_the_places_and_none_of_the_constants():
    found = plain(read(values(account="6800"), sender=BIRCH))
    assert (found["number"], found["total"]) == ("A-2051", "1200.00")
    assert (found["supplier"], found["vat_id"], found["account"]) == (*BIRCH, "6800")


def test_a_taught_value_is_never_accepted_and_the_models_own_stays_on_offer():
    found = values(number="88012", total="1200.00")
    found = {name: replace(value, accepted=True) for name, value in found.items()}
    result = read(found, mended=["number"])
    assert (result.fields["number"].value, result.fields["number"].accepted) == ("A-2051", False)
    assert result.fields["total"] == found["total"]
    assert [other.value for other in result.candidates["number"]] == ["88012"]
    assert (result.verdict, [(one.code, one.field) for one in result.reasons]) == ("review", [("taught", "number")])


def test_a_result_that_agrees_is_left_as_it_is():
    found = values(**plain(read(values())))
    result = read(found, mended=[name for name in EVERYTHING if name != "items"])
    assert (result.fields, result.verdict, result.reasons) == (found, "accept", ())


def test_a_taught_value_mends_a_rule_and_the_others_still_say_that_they_need_a_check():
    failed = [Reason("rule_failed", 1, "fails", name) for name in ("net", "tax", "total")]
    found = values(**plain(read(values())) | {"total": "700.00"})
    result = read(found, mended=["total"], reasons=failed)
    assert {one.field: one.code for one in result.reasons} == {
        "total": "taught",
        "net": "uncertain_field",
        "tax": "uncertain_field",
    }


def test_a_lesson_never_breaks_a_rule_that_the_model_keeps():
    checked = replace(lesson().checked, fields=CHECKED | {"tax": FieldValue("40.00", "40.00")})
    found = values(**plain(read(values())))
    result = Result(file="second", pages=pages(**SECOND), fields=found, tables={"items": []})
    taught = taught_result(result, [Lesson("document 1", checked, ["tax"], SCHEMA)], SCHEMA, {})
    assert taught.fields["tax"].value == "200.00"


def test_a_taught_name_is_looked_up():
    names = NameList(["Birch Hill Paints Ltd"], cells={"code": ["S-9"]})
    found = read(values(), lookups={"supplier": names}, sender=BIRCH).fields["supplier"]
    assert (found.value, found.lookup) == ("Birch Hill Paints Ltd", {"code": "S-9"})

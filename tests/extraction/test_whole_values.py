"""A model that has learned from plain invoices reads all of a value that is printed in another way, or doubts it."""

from random import Random

import pytest

from tests.extraction.samples import GOODS, fitted, page_of
from tests.tables import items_table
from wukong_reader.extraction.confidence import UNTESTED
from wukong_reader.extraction.storage import from_arrays, to_arrays
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import FieldSettings, FieldSpec

SCHEMA = FieldSettings(
    locale="en_GB",
    fields=(FieldSpec(name="number"), FieldSpec(name="date", type="date"), FieldSpec(name="total", type="amount")),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="amount", type="amount")),
)


def invoice(seed, number=None, date=None, total=None, note="", lines=(1, 1, 1), keyed_lines=9, amount_line=0):
    """`lines` has the number of lines of each description, of which the labels have `keyed_lines`."""
    random = Random(seed)
    number = number or f"INV-2025-{random.randint(10_000, 99_999)}"
    day = random.randint(1, 28)
    pounds = f"{random.randint(100, 9_000):,}.{random.randint(10, 99)}"
    drawn = [("Alder Fork Supply", 40, 10), (note, 300, 10), ("Number:", 40, 30)]
    drawn += [(part, 100, 30 + 12 * row) for row, part in enumerate(number.split())]
    drawn += [("Date:", 40, 70), (date or f"{day:02}/03/2025", 100, 70), ("Goods", 40, 110), ("Amount", 500, 110)]
    items = []
    y = 130
    for count in lines:
        what = [" ".join(random.sample(GOODS, 2)) for _ in range(count)]
        amount = f"{random.randint(100, 900)}.00"
        for row, text in enumerate(what):
            drawn.append((text, 40, y + 12 * row))
            if row == min(amount_line, count - 1):
                drawn.append((amount, 500, y + 12 * row))
        items.append({"what": FieldValue(text=" ".join(what[:keyed_lines])), "amount": FieldValue(text=amount)})
        y += 12 * count + 8
    drawn += [("Total due", 380, y + 20), (total or f"£{pounds}", 480, y + 20)]
    labels = {"number": number, "date": f"2025-03-{day:02}", "total": pounds}
    fields = {name: FieldValue(text=text) for name, text in labels.items()}
    document = Document(file=str(seed), pages=[page_of(*drawn)], fields=fields, tables={"items": items})
    return typed_labels([document], SCHEMA)[0]


def stored_model(**printed):
    extractor = fitted([invoice(seed, **printed) for seed in range(15)], SCHEMA).extractor
    return from_arrays(to_arrays(extractor), SCHEMA)


@pytest.fixture(scope="module")
def model():
    return stored_model()


def descriptions(document):
    return [row["what"].value for row in document.items]


@pytest.mark.parametrize(
    ("field", "printed", "expected"),
    [
        ("total", "2,775.40 CR", "-2775.40"),
        ("total", "$5,117.87-", "-5117.87"),
        ("total", "–£667.32", "-667.32"),
        ("total", "CHF - 752.64", "-752.64"),
        ("total", "CHF (143.88)", "-143.88"),
        ("total", "▲1,234", "-1234.00"),
        ("total", "¥10,000-", "10000.00"),
        ("total", "Fr. -.50", "0.50"),
        ("total", "£249⁹⁵", "249.95"),
        ("total", "£780¹", "780.00"),
        ("total", "4.320 €", "4320.00"),
        ("total", "4 617,28", "4617.28"),
        ("date", "3 aout 2020", "2020-08-03"),
        ("date", "R06.04.09", "2024-04-09"),
        ("number", "INV-2025- 40817", "INV-2025-40817"),
    ],
)
def test_the_whole_value_is_read(model, field, printed, expected):
    assert model.read(invoice(99, **{field: printed})).fields[field].value == expected


@pytest.mark.parametrize(("note", "is_in_doubt"), [("to pay 4617,28", False), ("paid 1200,00", True)])
def test_an_amount_that_is_printed_both_ways_shows_that_spaces_group(model, note, is_in_doubt):
    result = model.read(invoice(99, total="4 617,28", note=note))
    assert any(reason.code == "ambiguous_value" for reason in result.reasons) == is_in_doubt
    assert is_in_doubt or result.fields["total"].value == "4617.28"


def test_the_text_shows_the_sign(model):
    assert model.read(invoice(99, total="£2,775.40 CR")).fields["total"].text == "£2,775.40 CR"


def test_a_value_in_doubt_has_a_reason_and_its_other_reading(model):
    result = model.read(invoice(99, date="03/07/2025", note="Toronto ON M5V 2T6"))
    [reason] = result.reasons
    assert (reason.code, reason.field) == ("ambiguous_value", "date")
    assert (result.fields["date"].value, result.candidates["date"][0].value) == ("2025-07-03", "2025-03-07")
    assert result.fields["date"].confidence <= UNTESTED


def test_a_stored_model_remembers_its_senders(model):
    assert model.habits.count("", "dmy") > 5
    assert not model.read(invoice(99, date="03/07/2025", note="5:15 PM")).reasons


@pytest.mark.parametrize("amount_line", [0, 1, 2])
def test_further_lines_are_a_guess_if_no_label_has_had_any(model, amount_line):
    document = invoice(99, lines=(1, 3, 1), amount_line=amount_line)
    result = model.read(document)
    assert descriptions(result) == descriptions(document)
    assert [(reason.code, reason.field) for reason in result.reasons] == [("ambiguous_value", "items")]
    assert result.items[1]["what"].confidence <= UNTESTED < result.items[0]["what"].confidence


@pytest.mark.parametrize("keyed_lines", [1, 9])
def test_labels_teach_whether_further_lines_belong(keyed_lines):
    document = invoice(99, lines=(4, 1, 3), keyed_lines=keyed_lines)
    result = stored_model(lines=(1, 2, 1), keyed_lines=keyed_lines).read(document)
    assert descriptions(result) == descriptions(document)
    assert not result.reasons

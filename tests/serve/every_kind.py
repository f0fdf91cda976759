"""A document with every kind of column. Its reasons come from the real checks."""

from dataclasses import replace

from tests.serve.desks import found_on, model_of, page_of
from wukong_reader.extraction.checks import checked
from wukong_reader.extraction.doubts import ambiguous_value
from wukong_reader.page import FieldValue
from wukong_reader.results import Result

SUPPLIERS = "name,number,city\nMueller and Sohn,70012,Bonn\nBirch Works,70013,Leeds\n"


def every_kind_model(folder, name="suppliers.csv"):
    (folder / name).write_text(SUPPLIERS)
    fields = {
        "supplier": {"lookup": str(folder / name)},
        "customer": {"lookup": str(folder / name)},
        "category": {"type": "choice", "of": ("office", "meals", "travel")},
        "signers": {"several": True},
        "currency": "currency",
        "iban": "iban",
        "warranty": {"keyed": {"digits": True}},
        "net": {"type": "amount", "sum_of": "amount"},
        "tax": "amount",
        "total": "amount",
    }
    columns = {
        "quantity": "number",
        "price": "amount",
        "amount": "amount",
        "account": {"type": "choice", "of": ("4400", "4600")},
    }
    rules = ["net + tax = total", "items.quantity * items.price = items.amount"]
    return model_of(fields, {"items": columns}, rules=rules)


def every_kind_result(model):
    """The second row's amount is misread, which breaks its rule and the sum. The first row's quantity is ambiguous."""
    pages = [
        page_of(
            "Müller & Sohn",
            "To Unknown Traders",
            "Lunch for the team",
            "1.000 0.05 50.00",
            "2 25.00 58.00",
            "Net 100.00 Tax 19.00 Total 191.00",
            "DE89 3704 0044 0532 0130 00",
            "Warranty three (3) years or five (5) years",
            "Signed Alder Works and Birch Works",
        ),
        page_of("Also signed Cedar Works", number=2),
    ]

    def doubtful(text, value=None):
        return found_on(pages, text, value, accepted=False)

    quantity = doubtful("1.000", "1000")
    rival = doubtful("1.000", "1")
    signers = FieldValue.of_parts([doubtful("Alder Works"), doubtful("Birch Works")])
    fields = {
        "supplier": replace(
            found_on(pages, "Müller & Sohn", "Mueller and Sohn"), lookup={"number": "70012", "city": "Bonn"}
        ),
        "customer": doubtful("Unknown Traders"),
        "category": doubtful("Lunch", "meals"),
        "signers": replace(signers, confidence=0.6),
        "currency": doubtful(None, "EUR"),
        "iban": found_on(pages, "DE89 3704 0044 0532 0130 00", "DE89370400440532013000"),
        "warranty": found_on(pages, "three (3) years", "3 years"),
        "net": doubtful("100.00"),
        "tax": doubtful("19.00"),
        "total": doubtful("191.00"),
    }
    account = found_on(pages, None, "4400")
    rows = [
        {"quantity": quantity, "price": found_on(pages, "0.05"), "amount": doubtful("50.00"), "account": account},
        {"quantity": doubtful("2"), "price": doubtful("25.00"), "amount": doubtful("58.00"), "account": account},
    ]
    result = Result(
        file="by hand",
        pages=pages,
        verdict="review",
        reasons=[ambiguous_value("items", "quantity in row 1 of items", quantity, rival)],
        fields=fields,
        tables={"items": rows},
        more_rows={"items": FieldValue(confidence=0.6)},
        row_candidates={"items": [{"quantity": [rival]}, {}]},
    )
    return checked(result, model.as_schema())

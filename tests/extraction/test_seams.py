"""A new source of evidence, a new kind of value and a further table each work through fitting, storing and reading."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tests.extraction import toy_source
from tests.extraction.samples import fitted, page_of
from tests.extraction.toy_kind import TimeKind
from wukong_reader import ModelError
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.accepting import accept_values
from wukong_reader.extraction.evidence import SOURCES
from wukong_reader.extraction.storage import from_arrays, to_arrays
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import KINDS
from wukong_reader.schema.schema import infer_schema, typed_labels
from wukong_reader.settings import Schema


def stored(documents):
    """Infer the schema, fit, and open the model again from its arrays."""
    schema = infer_schema(documents, Schema(), "the test")
    return from_arrays(to_arrays(fitted(typed_labels(documents, schema), schema).extractor), schema)


def labels(**texts):
    return {name: FieldValue(text=str(text)) for name, text in texts.items()}


def letter(seed):
    """Nothing on the page tells which of its six codes is meant."""
    random = Random(seed)
    codes = ["".join(random.choices("bcdfghjklm", k=7)) for _ in range(6)]
    page = page_of(*((code, 40, 30 * row) for row, code in enumerate(codes)))
    return Document(file=str(seed), pages=[page], fields=labels(code=random.choice(codes)))


def test_a_source_is_one_file_and_one_line(monkeypatch):
    training = [letter(seed) for seed in range(30)]
    unseen = [letter(seed) for seed in range(100, 120)]
    # The register lacks some training files, so the ranker also sees the source abstain.
    monkeypatch.setattr(toy_source, "REGISTER", {it.file: it.fields["code"].text for it in training[5:] + unseen})

    def right(extractor):
        return sum(extractor.read(it).fields["code"].value == it.fields["code"].text for it in unseen)

    without = stored(training)
    monkeypatch.setitem(SOURCES, "register", toy_source.RegisterEvidence)
    extractor = stored(training)

    assert right(extractor) == 20 and right(without) < 10
    assert "register.logit" in extractor.ranker.fields.names
    assert extractor.read(letter(999)).fields["code"].confidence < 0.95
    arrays = to_arrays(extractor)
    monkeypatch.delitem(SOURCES, "register")
    with pytest.raises(ModelError, match="needs the source of evidence 'register'"):
        from_arrays(arrays, extractor.schema)


def ticket(seed):
    random = Random(seed)
    leaves, arrives = (f"{random.randint(1, 9)}h{random.randint(10, 59)}" for _ in range(2))
    lines = random.sample([f"Leaves {leaves}", f"Arrives {arrives}", f"Gate {random.randint(100, 999)}"], 3)
    page = page_of(*((line, 40, 30 * row) for row, line in enumerate(lines)))
    return Document(file=str(seed), pages=[page], fields=labels(at="0" + leaves.replace("h", ":")))


def test_a_kind_is_one_file_and_one_line(monkeypatch):
    monkeypatch.setitem(KINDS, "time", TimeKind())

    extractor = stored([ticket(seed) for seed in range(15)])

    found = extractor.read(ticket(100)).fields["at"]
    assert extractor.schema.fields[0].type == "time"
    assert found.value == ticket(100).fields["at"].text and "h" in found.text


def bill(seed, tax_error=0):
    random = Random(seed)
    items = [(random.choice(["Tea", "Jam", "Oats"]), random.randint(100, 900)) for _ in range(random.randint(2, 4))]
    taxes = [(rate, random.randint(20, 90)) for rate in random.sample([5, 7, 19], random.randint(1, 2))]
    tax = sum(amount for _, amount in taxes) + tax_error
    lines = []
    for row, (what, amount) in enumerate(items):
        lines += [(what, 40, 30 + 20 * row), (f"{amount}.00", 500, 30 + 20 * row)]
    for row, (rate, amount) in enumerate(taxes):
        lines += [(f"VAT {rate} %", 200, 300 + 20 * row), (f"{amount}.00", 350, 300 + 20 * row)]
    tables = {
        "items": [labels(what=what, amount=f"{amount}.00") for what, amount in items],
        "taxes": [labels(rate=rate, amount=f"{amount}.00") for rate, amount in taxes],
    }
    page = page_of(*lines, (f"Tax due {tax}.00", 40, 500))
    return Document(file=str(seed), pages=[page], fields=labels(tax=f"{tax}.00"), tables=tables)


@pytest.fixture(scope="module")
def of_bills():
    return stored([bill(seed) for seed in range(24)])


@pytest.mark.parametrize("seed", range(100, 104))
def test_two_tables_with_a_column_of_the_same_name_are_read_apart(of_bills, seed):
    def texts(document):
        return {
            name: [{key: it.text for key, it in row.items()} for row in rows] for name, rows in document.tables.items()
        }

    result = of_bills.read(bill(seed))

    assert texts(result) == texts(bill(seed)) and result.reasons == []


def test_a_field_is_checked_against_the_sum_of_a_second_table(of_bills):
    (reason,) = of_bills.read(bill(100, tax_error=3)).reasons

    assert (reason.code, reason.field) == ("sum_mismatch", "tax") and "the taxes' amount adds up" in reason.message


def test_each_table_has_a_test_and_a_threshold_of_its_own(of_bills):
    pairs = [(gold, of_bills.read(gold)) for gold in typed_labels([bill(100), bill(101)], of_bills.schema)]
    outcomes = Outcomes.of(pairs, of_bills.schema)
    certificates = outcomes.certificates(of_bills.schema, 0.9)
    certificates["taxes.cells"] = replace(certificates["taxes.cells"], threshold=0.0)

    result = accept_values(pairs[0][1], Acceptance(certificates, np.zeros(0, np.uint64), outcomes))

    rows = {name: sum(len(gold.tables[name]) for gold, _ in pairs) for name in ("items", "taxes")}
    assert np.bincount(outcomes.part).tolist() == [2, 2 * rows["items"] + 2, 2 * rows["taxes"] + 2]
    assert all(cell.accepted for row in result.tables["taxes"] for cell in row.values())
    assert {reason.field for reason in result.reasons} == {"tax", "items"}

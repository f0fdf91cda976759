"""Documents with an earlier one's sender and number."""

from dataclasses import replace

import pytest

from tests.serve.desks import LocalDesk, found_on, invoice_result, model_of, page_of, put
from wukong_reader.results import Result
from wukong_reader.serve.inbox import Inbox
from wukong_reader.store.documents import Store

LAYOUT = "Invoice for goods delivered with thanks and payable within thirty days"
OTHER_LAYOUT = "Rechnung über gelieferte Waren zahlbar sofort ohne Abzug"
NAMED = ("supplier", "invoice_number", "order_number", "date", "total")
UNNAMED = ("a", "b", "c", "d", "e")
KINDS = ("text", "text", "text", "date", "amount")
FIRST = {"supplier": "Alder Works Ltd", "number": "A5-7244", "order": "PO-100", "date": "2024-03-01", "total": "9.00"}
LATER = {"date": "2024-04-01", "total": "12.00"}


@pytest.fixture
def store(tmp_path):
    with Store.serving(tmp_path) as store:
        yield store


def originals(store, names, *changes):
    """Read an accepted document for each of the `changes` to the first, and return what each is a duplicate of."""
    inbox = Inbox(store, None, model_of(dict(zip(names, KINDS, strict=True))), (), 0)
    ids = []
    for change in changes:
        values = [(FIRST | change)[key] for key in FIRST]
        pages = [page_of(*filter(None, values), change.get("layout", LAYOUT), change.get("footer", ""))]
        fields = {name: found_on(pages, value) for name, value in zip(names, values, strict=True)}
        ids.append(put(inbox, Result(file="", pages=pages, verdict="accept", fields=fields)))
    return [store.summary(id).duplicate_of for id in ids]


@pytest.mark.parametrize("names", [NAMED, UNNAMED])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, 1),
        ({"number": "a5 7244", "supplier": "AIder Worhs"}, 1),
        ({"layout": OTHER_LAYOUT, "supplier": "ALDER WORKS"}, 1),
        ({"number": "A5-7245"}, None),
        ({"number": "A5-7245", **LATER}, None),
        ({"supplier": "Birch Works Ltd", **LATER}, None),
        ({"supplier": "Birch Bau AG", "layout": OTHER_LAYOUT}, None),
    ],
)
def test_a_copy_is_found_whatever_the_columns_are_called_and_a_shared_order_or_layout_is_none(
    store, names, change, expected
):
    assert originals(store, names, {}, change) == [None, expected]


def test_a_reissue_needs_a_column_that_is_named_as_the_number(store):
    assert originals(store, NAMED, {}, LATER, {"number": None, "date": "2024-05-01"}) == [None, 1, None]


def test_or_else_one_whose_values_have_hardly_ever_recurred(store):
    def numbered(number, **change):
        return {"number": f"N-{number}", "order": None, **change}

    early = originals(store, UNNAMED, numbered(0), numbered(0, **LATER))
    later = originals(store, UNNAMED, *map(numbered, range(1, 40)), numbered(1, **LATER))

    assert early == [None, None] and later == [None] * 39 + [3]


def test_a_number_that_keeps_recurring_raises_only_one_alarm(store):
    months = [{"date": f"2024-0{month}-01"} for month in range(1, 6)]

    assert originals(store, NAMED, *months) == [None, 1, None, None, None]


def test_senders_with_one_layout_and_no_name_are_told_apart_by_their_ids(store):
    first = {"supplier": None, "footer": "VAT DE136695976"}

    assert originals(store, NAMED, first, {"supplier": None, "footer": "VAT DE811907980", **LATER}) == [None, None]


def test_a_duplicate_goes_to_review_and_stays_there_if_the_first_is_deleted(tmp_path):
    result = invoice_result(accepted=True)
    with LocalDesk(tmp_path) as desk:
        first, second, third = (desk.put(result) for _ in range(3))

        assert [document["state"] for document in (first, second, third)] == ["accepted", "review", "review"]
        assert [reason["code"] for reason in second["reasons"]] == ["duplicate"] and third["duplicate_of"] == 1
        assert desk.table()[1]["reasons"] == "has the sender and the number of document 1"
        assert desk.correct(first, fields={"total": "7"}).json()["duplicate_of"] is None
        desk.client.delete("/v1/documents/1").raise_for_status()
        assert desk.fetch(2) == second


def test_correcting_the_number_finds_a_duplicate_or_clears_it(tmp_path):
    result = invoice_result(number="A5-1000")
    misread = replace(result, fields=result.fields | {"invoice_number": found_on((), "A5-1800")})
    with LocalDesk(tmp_path) as desk:
        desk.put(result)
        second = desk.put(misread)

        corrected = desk.correct(second, fields={"invoice_number": "A5-1000"}).json()
        mended = desk.correct(corrected, fields={"invoice_number": "A5-1001"}).json()

    assert [document["duplicate_of"] for document in (second, corrected, mended)] == [None, 1, None]

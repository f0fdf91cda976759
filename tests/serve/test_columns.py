"""Choices, several values, lookups and rules, through the routes, the downloads and the store as a data set."""

from dataclasses import replace

import pytest

from tests.serve.desks import LocalDesk, invoice_result, page_of
from tests.serve.every_kind import every_kind_model, every_kind_result
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import DataSettings


@pytest.fixture
def desk(tmp_path):
    model = every_kind_model(tmp_path)
    with LocalDesk(tmp_path, model, audit=1) as desk:
        desk.document = desk.put(every_kind_result(model))
        yield desk


def test_each_reason_is_placed_at_its_values(desk):
    notes = desk.document["reading"]["notes"]

    assert {(note["code"], note["table"], note["row"], note["name"]) for note in notes} == {
        ("ambiguous_value", "items", 0, "quantity"),
        ("not_in_lookup", None, None, "customer"),
        ("sum_mismatch", None, None, "net"),
        ("sum_mismatch", "items", None, "amount"),
        *(("rule_failed", None, None, name) for name in ("net", "tax", "total")),
        *(("rule_failed", "items", 1, name) for name in ("quantity", "price", "amount")),
    }


def test_several_values_come_as_one_text_and_keep_the_places_that_are_known(desk):
    read = desk.document["reading"]["result"]["fields"]["signers"]["parts"]

    corrected = desk.correct(desk.document, fields={"signers": "Birch Works;  Cedar Works; ; Birch Works"}).json()

    signers = corrected["correction"]["fields"]["signers"]
    assert signers["value"] == "Birch Works; Cedar Works"
    assert [part["box"] for part in signers["parts"]] == [read[1]["box"], None]
    # A program may change the text, and send the rest back as it came.
    edited = desk.correct(corrected, fields={"signers": signers | {"value": None, "text": "Elm Works"}}).json()
    assert edited["values"]["fields"]["signers"]["value"] == "Elm Works"


def test_a_wrong_option_is_refused_with_its_place(desk):
    answer = desk.correct(desk.document, items=[{"row": 1}, {"row": 0, "cells": {"account": "4500"}}])

    assert answer.status_code == 422
    assert answer.json() == {
        "error": "account: '4500' is not one of 4400, 4600",
        "place": {"name": "account", "table": "items", "row": 1},
    }


def test_picked_words_are_keyed_as_the_labels_are_and_typed_ones_stay(desk):
    picked = {"text": "five (5) years", "page": 1, "box": [1, 2, 3, 4]}

    document = desk.correct(desk.document, fields={"warranty": picked}).json()
    assert desk.values(document)["warranty"] == "5 years"

    desk.correct(document, fields={"warranty": "five years"}).raise_for_status()
    assert desk.values(document)["warranty"] == "five years"


def test_a_printed_date_follows_its_documents_conventions_and_any_other_the_models(tmp_path):
    american = replace(invoice_result(), pages=[page_of("Dated 03/04/2021", "Shipped 03/25/2021", "Due 04/28/2021")])
    with LocalDesk(tmp_path) as desk:
        document = desk.correct(desk.put(american), fields={"date": "03/04/2021"}).json()
        assert desk.values(document)["date"] == "2021-03-04"

        desk.correct(document, fields={"date": "05/04/2021"}).raise_for_status()
        assert desk.values(document)["date"] == "2021-04-05"


def test_a_download_keeps_a_lookups_columns_even_once_the_file_has_gone(desk, tmp_path):
    confirmed = {key: desk.document["reading"]["result"]["fields"]["supplier"][key] for key in ("value", "text")}
    fields = {"supplier": confirmed | {"lookup": {"number": "forged"}}, "customer": "BIRCH WORKS"}
    document = desk.correct(desk.document, fields=fields).json()
    (tmp_path / "suppliers.csv").unlink()

    desk.correct(document, **document["correction"] | {"done": True}).raise_for_status()

    (row,) = desk.table()
    assert (row["supplier (lookup: number)"], row["supplier (lookup: city)"]) == ("70012", "Bonn")
    assert (row["customer"], row["customer (lookup: number)"]) == ("Birch Works", "70013")
    assert desk.found("70013") == [document["id"]]


def test_a_model_whose_lookup_file_has_moved_keeps_its_audit_and_its_documents_use_the_new_file(tmp_path):
    model = every_kind_model(tmp_path)
    with LocalDesk(tmp_path, model, audit=1) as desk:
        desk.correct(desk.put(every_kind_result(model)), done=True).raise_for_status()
        waiting = desk.put(every_kind_result(model))
    (tmp_path / "suppliers.csv").unlink()

    with LocalDesk(tmp_path, every_kind_model(tmp_path, "moved.csv")) as desk:
        customer = desk.correct(waiting, fields={"customer": "birch works"}).json()["values"]["fields"]["customer"]

        assert customer["lookup"] == [{"number": "70013", "city": "Leeds"}]
        assert desk.overview()["audit"]["values"]["documents"] == 1


def test_a_store_is_training_data_with_every_kind_of_column_and_keeps_the_schema(desk):
    fields = {"category": "Travel", "signers": "Alder Works; Cedar Works", "customer": None, "total": "119"}
    items = [{"row": 0}, {"row": 1, "cells": {"amount": "50", "account": "4600"}}, {}]
    desk.correct(desk.document, fields=fields, items=items, done=True).raise_for_status()

    (stored,) = desk.store.each("done")
    schema = stored.review.model.as_schema()
    (labelled,) = typed_labels(Dataset(desk.store.folder, DataSettings()).split("all"), schema)

    assert schema == desk.inbox.model.as_schema() and len(schema.rules) == 2
    assert {name: label.value for name, label in labelled.fields.items()} == {
        "supplier": "Mueller and Sohn",
        "customer": None,
        "category": "travel",
        "signers": "Alder Works; Cedar Works",
        "currency": "EUR",
        "iban": "DE89370400440532013000",
        "warranty": "3 years",
        "net": "100.00",
        "tax": "19.00",
        "total": "119.00",
    }
    assert [part.value for part in labelled.fields["signers"].parts] == ["Alder Works", "Cedar Works"]
    assert [[cell.value for cell in row.values()] for row in labelled.items] == [
        ["1000", "0.05", "50.00", "4400"],
        ["2", "25.00", "50.00", "4600"],
    ]

"""The table that a store gives."""

import pytest

from tests.serve.desks import LocalDesk, found_on, invoice_result, model_of, page_of
from tests.serve.servers import invoice
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.results import Result
from wukong_reader.settings import DataSettings


@pytest.fixture
def desk(tmp_path):
    with LocalDesk(tmp_path) as desk:
        yield desk


def test_two_files_of_one_name_are_told_apart_and_a_waiting_one_is_queued(desk):
    for _ in range(2):
        desk.put(name="scan.pdf")
    desk.upload(invoice(), "late.pdf")

    assert [(row["wukong_id"], row["verdict"]) for row in desk.table()] == [
        ("1", "review"),
        ("2", "review"),
        ("3", "queued"),
    ]
    assert [row["wukong_id"] for row in desk.table(table="items")] == ["1", "1", "1", "2", "2", "2"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_download_is_training_data_without_its_ids_and_its_queued_files(desk, tmp_path, format):
    desk.put(name="a.pdf")
    desk.upload(invoice(), "late.pdf")
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "a.pdf").write_bytes(invoice())
    for sheet in ("values", "items") if format == "csv" else ("values",):
        content = desk.client.get("/v1/documents/export", params={"format": format, "sheet": sheet}).content
        (folder / f"{sheet}.{format}").write_bytes(content)

    (labelled,) = Dataset(folder, DataSettings()).split("all")

    assert list(labelled.fields) == ["supplier", "invoice_number", "date", "total"]
    assert list(labelled.items[0]) == ["description", "amount"]


def test_a_row_with_no_value_is_left_out(desk):
    items = [{"row": 0}, {}, {"row": 1, "cells": {"description": None, "amount": None}}, {"cells": {"amount": " "}}]

    desk.correct(desk.put(), items=items, done=True).raise_for_status()

    assert [row["description"] for row in desk.table(table="items")] == ["Bolts"]


def test_since_gives_what_has_changed_after_the_last_download(desk):
    first = desk.put()
    desk.put()
    since = desk.client.get("/v1/documents/export").headers["Wukong-Next-Since"]
    assert desk.table(since=since) == []

    desk.correct(first, done=True).raise_for_status()
    desk.put()

    assert [row["wukong_id"] for row in desk.table(since=since)] == ["1", "3"]
    assert [row["wukong_id"] for row in desk.table(since=since, state="done", table="items")] == ["1"] * 3
    assert len(desk.table(since="2001-01-01")) == 3 and desk.table(since="2999-01-01T00:00:00+02:00") == []
    assert desk.client.get("/v1/documents/export?since=yesterday").status_code == 422


def test_under_another_model_each_document_keeps_its_schema_and_each_model_its_audit(tmp_path):
    with LocalDesk(tmp_path, audit=1) as desk:
        desk.correct(desk.put(invoice_result(number="00123", accepted=True)), done=True).raise_for_status()
    pages = [page_of("Order 77")]
    result = Result(file="", pages=pages, verdict="accept", fields={"order": found_on(pages, "77")})

    with LocalDesk(tmp_path, model_of({"order": "text"}, digest="another")) as desk:
        desk.put(result)
        rows = desk.table()
        served, earlier = desk.overview()["models"]

        assert [(row["order"], row["invoice_number"], row["to_check"]) for row in rows] == [
            ("", "00123", ""),
            ("77", "", ""),
        ]
        assert len(desk.table(table="items")) == 3
        assert (served["audit"], earlier["audit"]["values"]["right"]) == ({}, 4)

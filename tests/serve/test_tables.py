"""Several tables, through the routes, the downloads and the store as a data set."""

import io
from dataclasses import replace

import pytest
from python_calamine import CalamineWorkbook

from tests.serve.servers import Server, rows_of
from tests.serve.two_tables import MODEL, write_store
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.serve import download
from wukong_reader.settings import DataSettings
from wukong_reader.store.documents import Store
from wukong_reader.store.records import Correction

UNTOUCHED, CORRECTED, AUDITED, ECHOED = 1, 2, 3, 4


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    with Server(folder, "--store", write_store(folder / "store", audits=[False, False, True, False])) as server:
        yield server


def values_of(rows):
    return [[cell["value"] for cell in row.values()] for row in rows]


def test_a_second_table_is_given_with_its_candidates_and_counts_among_what_is_to_check(server):
    document = server.fetch(UNTOUCHED)
    reading = document["reading"]
    values = document["values"]

    assert (document["state"], document["to_check"]) == ("review", 2)
    assert values_of(values["tables"]["taxes"]) == [["20", "20.00"], ["5", "50.00"]]
    assert [row["amount"]["to_check"] for row in values["tables"]["taxes"]] == [False, True]
    assert (values["tables_to_check"], reading["complete_tables"]) == (["taxes"], ["items"])
    assert [other["value"] for other in reading["row_candidates"]["taxes"][1]["amount"]] == ["5.00", "5.O0"]
    # The keys from before there were several tables speak of `items` alone.
    assert values_of(values["items"]) == [["Bolts", "100.00"]]
    assert (values["rows_to_check"], reading["rows_accepted"], reading["item_candidates"]) == (False, True, [{}])
    assert [column["name"] for column in document["model"]["columns"]] == ["description", "amount"]
    assert "taxes" in server.table()[0]["to_check"].split(", ")
    assert [row["to_check (taxes)"] for row in server.table(table="taxes") if row["file"] == "1.pdf"] == ["", "amount"]


def test_a_second_tables_correction_reaches_the_search_the_downloads_and_training(server):
    taxes = [{"row": 1, "cells": {"amount": "£5"}}, {"cells": {"rate": "17.5", "amount": "1,234.5"}}]
    expected = [["5", "5.00"], ["17.5", "1234.50"]]

    server.correct(server.fetch(CORRECTED), tables={"taxes": taxes}, done=True).raise_for_status()

    tables = server.fetch(CORRECTED)["values"]["tables"]
    assert (values_of(tables["items"]), values_of(tables["taxes"])) == ([["Bolts", "100.00"]], expected)
    found = server.client.get("/v1/documents", params={"search": "1234.50"}).json()["documents"]
    assert [summary["id"] for summary in found] == [CORRECTED]
    assert [[row["rate"], row["amount"]] for row in server.table(table="taxes") if row["file"] == "2.pdf"] == expected
    content = server.client.get("/v1/documents/export?format=xlsx").content
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    assert workbook.sheet_names == ["values", "items", "taxes"]
    assert ["2.pdf", 17.5, 1234.5, "", "2"] in workbook.get_sheet_by_name("taxes", load_merged_cells=False).to_python()
    labelled = Dataset(server.folder / "store", DataSettings()).split("all")[0]
    assert [[cell.value for cell in row.values()] for row in labelled.tables["taxes"]] == expected
    assert labelled.tables["items"][0]["description"].value == "Bolts"


def test_an_audit_counts_the_cells_of_every_table(server):
    document = server.fetch(AUDITED)
    assert document["to_check"] == 1 + 2 + 4 + 2  # These are the total, the cells, and each table's missing rows.

    taxes = [{"row": 0, "cells": {"amount": "21.00"}}, {"row": 1}]
    server.correct(document, tables={"taxes": taxes}, done=True).raise_for_status()

    audit = server.overview()["models"][1]["audit"]
    # Two cells of the items were accepted and that no item is missing, and three cells of the taxes.
    assert [(audit[part]["accepted"], audit[part]["right"]) for part in ("cells", "taxes.cells")] == [(3, 3), (3, 2)]


def test_a_download_marks_as_checked_only_the_audited_documents_that_are_done(tmp_path):
    store = Store(write_store(tmp_path / "store", audits=[False, False, True, True]))
    for id in (2, 4):
        summary, review, _ = store.fetch(id)
        store.correct(id, summary.revision, replace(review, correction=Correction(done=True)))

    rows = rows_of(download.table(store, MODEL, None, "csv", None))

    assert [row["checked"] for row in rows] == ["", "", "", "x"]


def test_a_client_that_knows_only_items_may_change_them_and_send_the_rest_back(server):
    tables = {"items": [{"row": 0}], "taxes": [{"row": 1, "cells": {"amount": {"value": "5.O0"}}}]}
    document = server.correct(server.fetch(ECHOED), tables=tables).json()
    assert document["correction"]["items"] == [{"row": 0, "cells": {}}]

    after = server.correct(document, **document["correction"] | {"items": []}).json()

    assert after["values"]["items"] == [] and values_of(after["values"]["tables"]["taxes"]) == [["5", "5.O0"]]


@pytest.mark.parametrize(
    ("correction", "said"),
    [
        ({"tables": {"fees": []}}, "'fees' is not one of the model's tables: items, taxes"),
        ({"tables": {"taxes": [{"row": 2}]}}, "taxes: each `row` must be another one of the model's 2"),
        ({"tables": {"taxes": [{"cells": {"description": "VAT"}}]}}, "is not one of the model's names: rate, amount"),
        ({"tables": {"taxes": [{"row": 0, "cells": {"amount": {"value": "5.O0"}}}]}}, "'5.O0' is not an amount"),
        ({"items": [], "tables": {"items": []}}, "items: is given in `tables` too"),
    ],
)
def test_a_correction_that_does_not_fit_a_table_changes_nothing(server, correction, said):
    document = server.fetch(UNTOUCHED)

    answer = server.correct(document, **correction)

    assert answer.status_code == 422 and said in answer.json()["error"]
    assert server.fetch(UNTOUCHED) == document


def test_an_unknown_table_is_refused(server):
    answer = server.client.get("/v1/documents/export", params={"table": "fees"})

    assert (answer.status_code, answer.json()["error"]) == (422, "'fees' is not one of the tables: items, taxes")

"""A model's output that nobody checked trains, but tests nothing."""

import csv
import json
import logging

import pytest

from tests.datasets.test_value_tables import add_documents, read, save
from tests.documents.samples import write_tsv
from wukong_reader import Reader, calibrate, evaluate, train
from wukong_reader.datasets.checked import says_checked
from wukong_reader.errors import InputError
from wukong_reader.extraction import cross_fitting
from wukong_reader.page import FieldValue
from wukong_reader.report.table import Table
from wukong_reader.results import Result
from wukong_reader.settings import FieldSpec, Schema
from wukong_reader.workflows.check_data import check_data


@pytest.fixture
def folder(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)
    caplog.set_level(logging.INFO)
    return add_documents(tmp_path, "a.tsv", "b.tsv")


def checked(root):
    return [not document.selected for document in read(root)]


def test_what_people_type_as_a_mark():
    for mark in ("x", "X", "yes", "TRUE", "WAHR", "1", "✓", "✔️", "OK", "JD", "j.d.", "2025-03-01", "JD 1.3.25"):
        assert says_checked(mark) is True, mark
    for mark in (None, " ", "no", "No.", "N", "FALSE", "FALSCH", "0", "-", "?", "n/a", "TBD", "☐", "no 1.3.25"):
        assert says_checked(mark) is False, mark
    for mark in ("not yet", "to do", "wrong", "x?", "待查", "0.5"):
        assert says_checked(mark) is None, mark


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        ("file,n\na,1\nb,2", ["n"], [True, True]),
        ("file,verdict,n,to_check,reasons,checked\na,accept,1,,,\nb,review,2,n,,x", ["n"], [False, True]),
        ("file,verdict,n,to_check,reasons\na,accept,1,,\nb,review,2,n,", ["n"], [False, False]),
        ("file,Checked,verdict,n,to_check,reasons\na,JD,accept,1,,\nb,no,review,2,n,", ["n"], [True, False]),
        # People delete the columns that they no longer need.
        ("file,verdict,n\na,accept,1\nb,review,2", ["n"], [False, False]),
        ("file,n,to_check,reasons\na,1,,\nb,2,n,", ["n"], [False, False]),
        ("file,n,checked\na,1,x\nb,2,", ["n"], [True, False]),
        # These have a field of that name.
        ("file,n,checked\na,1,yes\nb,2,no", ["n", "checked"], [True, True]),
        ("file,n,checked\na,1,Ann Lee\nb,2,", ["n", "checked"], [True, True]),
        ("file,verdict,checked,to_check\na,accept,yes,\nb,review,yes,checked", ["checked"], [False, False]),
        ("file,verdict,checked,to_check,_checked\na,accept,yes,,\nb,accept,no,,x", ["checked"], [False, True]),
    ],
)
def test_only_marked_or_keyed_rows_are_checked(folder, text, fields, expected):
    save(folder / "values.csv", text)
    assert checked(folder) == expected
    assert list(read(folder)[0].fields) == fields


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_field_called_checked_is_no_mark(folder, suffix):
    with Table(folder / f"values{suffix}", Schema(fields=(FieldSpec(name="checked"),))) as table:
        table.add(Result(file="a.tsv", pages=(), fields={"checked": FieldValue("yes", accepted=True)}))
        table.add(Result(file="b.tsv", pages=(), fields={"checked": FieldValue("no", accepted=True)}), checked=True)
    assert checked(folder) == [False, True]
    assert [document.fields["checked"].text for document in read(folder)] == ["yes", "no"]


def test_a_mark_that_is_not_clear_is_named(folder, caplog):
    save(folder / "values.csv", "file,verdict,n,checked\na,accept,1,ask Bob\nb,review,2,x")
    assert checked(folder) == [False, True]
    assert "'ask Bob' does not count as checked" in caplog.text


def test_what_read_printed_needs_the_key(folder, caplog):
    printed = {"file": "a.tsv", "verdict": "accept", "fields": {"n": "1"}}
    trimmed = {"file": "a.tsv", "fields": {"n": {"value": "1", "confidence": 0.9}}}
    keyed = {"file": "a.tsv", "fields": {"checked": "no"}}
    lines = [printed, printed | {"checked": True}, printed | {"checked": False}, trimmed, keyed]
    path = save(folder / "lines.jsonl", "\n".join(map(json.dumps, lines)))
    assert checked(path) == [False, True, False, False, True]
    assert "2 of 5 rows are checked" in caplog.text


def write_orders(folder, numbers):
    folder.mkdir()
    for number in numbers:
        words = [("Order", (10, 10, 50, 20)), (f"A-{number}", (60, 10, 99, 20)), (f"Ref{number}", (10, 40, 50, 50))]
        write_tsv(folder / f"{number}.tsv", words)
    return folder


def test_a_models_own_table_tests_nothing_until_it_is_marked(folder, caplog, monkeypatch):
    settings = {"profile.threads": 1}
    keyed = write_orders(folder / "keyed", range(100, 108))
    save(keyed / "values.csv", "file,order\n" + "".join(f"{number},A-{number}\n" for number in range(100, 108)))
    model = folder / "model"
    train("fields", data=keyed, out=model, settings=settings)
    new = write_orders(folder / "new", range(200, 208))
    reader = Reader.load(model)
    reader.write_table(reader.read_many(new), new / "values.csv")

    assert check_data(new)["checked"] == 0
    with pytest.raises(InputError, match="cannot be scored.*column `checked`"):
        evaluate(model, data=new)
    with pytest.raises(InputError, match="keeps its thresholds.*not only the doubtful rows"):
        calibrate(model, data=new)
    scaled = []
    fit_scaling = cross_fitting.fit_scaling

    def watched(outcomes, slots):
        scaled.extend(outcome for of_document in outcomes for outcome in of_document)
        return fit_scaling(outcomes, slots)

    monkeypatch.setattr(cross_fitting, "fit_scaling", watched)
    caplog.clear()
    train("fields", data=new, out=folder / "second", settings=settings)
    assert not scaled
    for said in ("0 of 8 rows are checked", "not only the doubtful rows", "no score", "as 0 documents do not show"):
        assert said in caplog.text

    header, *rows = csv.reader((new / "values.csv").read_text("utf-8-sig").splitlines())
    for row in rows[:3]:
        row[header.index("checked")] = "x"
    with (new / "values.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    protocol = evaluate(model, data=new)["protocol"]
    assert (protocol["documents"], protocol["unchecked"]) == (3, 5)
    assert "left out 5 of 8 documents" in caplog.text

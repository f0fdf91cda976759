"""A ledger with every kind of column, from its table to the checked table that trains the next model."""

import csv
import json
import shutil

import pytest
from python_calamine import CalamineWorkbook

from tests.commands import printed_by
from tests.extraction.ledger import SUPPLIERS, bill, write_pages
from wukong_reader import InputError, Reader, SettingsError, calibrate, evaluate, train
from wukong_reader.extraction import boosting
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.workflows.check_data import check_data


@pytest.fixture(scope="module", autouse=True)
def few_rounds():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boosting, "ROUNDS", 10)
        patch.setattr(linear_fitting, "MIN_UPDATES", 0)
        yield


def write_set(folder, seeds):
    documents = [bill(seed) for seed in seeds]
    write_pages(folder, documents)
    tables = {
        "values": [(document.file, document.fields) for document in documents],
        "items": [(document.file, row) for document in documents for row in document.items],
    }
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["file", *rows[0][1]])
            writer.writerows([document, *(cell.text for cell in row.values())] for document, row in rows)
    return folder


def write_suppliers(path, first_number):
    rows = [f"{first_number + index};{ledger}" for index, (_, ledger, _, _) in enumerate(SUPPLIERS)]
    path.write_text("\n".join(["Our suppliers", "No.;Name", *rows]), encoding="cp1252")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("ledger")
    write_set(root / "keyed", range(40))
    write_set(root / "new", range(100, 124))
    write_suppliers(root / "suppliers.csv", 700)
    schema = check_data(root / "keyed")["schema"]
    (root / "schema.yaml").write_text(
        schema.replace("supplier: {type: text", "supplier: {lookup: suppliers.csv, type: text")
    )
    return root


@pytest.fixture(scope="module")
def model(root):
    return train(
        "fields",
        data=root / "keyed",
        out=root / "model",
        schema=root / "schema.yaml",
        settings={"fields.precision": 0.8},
    )


def test_check_data_shows_what_is_inferred_and_misses_nothing(root):
    checked = check_data(root / "keyed")

    assert "- net + tax = total" in checked["schema"] and "several: true" in checked["schema"]
    assert checked["not_found"] == checked["warnings"] == []
    assert checked["fields"]["signers"]["given"] > checked["fields"]["supplier"]["given"] == 40


def test_the_json_has_a_list_with_its_parts_and_the_lookups_row(model, root):
    fields = json.loads(printed_by("read", model, root / "new/101.json"))["fields"]
    signers = bill(101).fields["signers"].text.split("; ")

    assert fields["signers"]["value"] == signers == [part["text"] for part in fields["signers"]["parts"]]
    assert set(fields["signers"]["parts"][0]) == {"value", "text", "page", "box"}
    assert fields["supplier"]["lookup"] == {"No.": "701"} and fields["supplier"]["accepted"]


def test_a_lookup_file_may_change_under_a_loaded_model_and_may_move(model, root, tmp_path):
    shutil.copy(root / "suppliers.csv", tmp_path / "moved.csv")
    (tmp_path / "schema.yaml").write_text((root / "schema.yaml").read_text().replace("suppliers.csv", "moved.csv"))
    reader = Reader.load(model, schema=tmp_path / "schema.yaml")

    write_suppliers(tmp_path / "moved.csv", 9000)
    found = reader.read(root / "new/101.json").fields["supplier"]

    assert found.lookup == {"No.": "9001"} and found.accepted
    (tmp_path / "moved.csv").unlink()
    with pytest.raises(InputError, match="moved.csv: No such file.*lookup file of supplier"):
        Reader.load(model, schema=tmp_path / "schema.yaml")


@pytest.mark.parametrize("name", ["values.csv", "values.xlsx"])
def test_the_table_that_is_read_is_training_data_as_it_is(model, root, tmp_path, name):
    shutil.copytree(root / "new", tmp_path / "new", ignore=shutil.ignore_patterns("*.csv"))

    printed_by("read", model, tmp_path / "new", "--table", tmp_path / "new" / name)

    assert check_data(tmp_path / "new")["fields"] == check_data(root / "new")["fields"]
    if name.endswith("xlsx"):
        header, first, *_ = CalamineWorkbook.from_path(tmp_path / "new" / name).get_sheet_by_index(0).to_python()
        assert first[header.index("supplier (lookup: No.)")] == "700"


def test_printed_json_lines_are_training_data_too(model, root, tmp_path):
    (tmp_path / "train.jsonl").write_text(printed_by("read", model, *sorted((root / "new").glob("*.json"))))

    assert check_data(tmp_path)["fields"] == check_data(root / "new")["fields"]


def test_a_schema_picks_fields_which_are_accepted_only_after_a_test_of_their_own(model, root, tmp_path):
    (tmp_path / "two.yaml").write_text("fields: {total: amount, category: }")
    (tmp_path / "other.yaml").write_text("fields: {colour: text}")

    untested = Reader.load(model, schema=tmp_path / "two.yaml").read(root / "new/101.json")
    calibrate(model, data=root / "new", schema=tmp_path / "two.yaml", out=tmp_path / "two", precision=0.8)
    tested = Reader.load(tmp_path / "two").read(root / "new/101.json")

    assert list(untested.fields) == list(tested.fields) == ["total", "category"] and not tested.tables
    assert not untested.fields["total"].accepted and tested.fields["total"].accepted
    with pytest.raises(SettingsError, match="the model has no 'colour'"):
        Reader.load(model, schema=tmp_path / "other.yaml")


def test_evaluate_says_which_of_two_models_is_better_and_lists_what_changed(model, root, tmp_path):
    """The old model has learned from a table in which two columns were swapped, and from two of the new documents."""
    write_set(tmp_path / "swapped", [*range(8), 100, 101])
    table = tmp_path / "swapped/values.csv"
    table.write_text(table.read_text(encoding="utf-8").replace("date,due", "due,date"), encoding="utf-8")
    old = train("fields", data=table.parent, out=tmp_path / "old")

    scores = evaluate(model, data=root / "new", against=old, report=tmp_path / "report")
    compared = scores["against"]["field_f1"]
    turned = evaluate(old, data=root / "new", against=model)["against"]

    assert scores["protocol"]["documents"] == 22 and compared["new"] == scores["field_f1"]
    assert (
        compared["better"] == "new" and 0 < compared["interval"][0] < compared["difference"] < compared["interval"][1]
    )
    assert turned["field_f1"]["better"] == "old" and turned["broken"] == scores["against"]["mended"] >= 44
    assert (tmp_path / "report/index.html").read_text().count(">mended<") == scores["against"]["mended"]
    assert "Neither is shown to be better in field_f1" in printed_by(
        "evaluate", model, "--data", root / "new", "--against", model
    )

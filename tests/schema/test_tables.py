"""A schema with a second table, from its file and its labels to its scores and its spreadsheet."""

import json
from dataclasses import replace

import pytest

from tests.extraction.samples import page_of
from tests.report.test_table import csv_rows, sheets, sure, unsure, write
from wukong_reader import FieldValue, InputError, Result, SettingsError
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.label_checks import label_counts
from wukong_reader.metrics.fields import field_scores, judge
from wukong_reader.metrics.value_mistakes import value_mistakes
from wukong_reader.page import Document, LabelKind
from wukong_reader.report import Report
from wukong_reader.results import document_json, pages_json
from wukong_reader.schema.placing import place_labels
from wukong_reader.schema.schema import infer_schema, read_schema, schema_yaml, typed_labels
from wukong_reader.settings import DataSettings, FieldSpec, Schema, TableSpec
from wukong_reader.workflows.check_data import check_data
from wukong_reader.workflows.pack_data import pack_data

TEXT = """locale: en_US
fields:
  net: {type: amount, sum_of: items.amount}
  tax: {type: amount, sum_of: taxes.amount}
  items:
    columns: {what: text, amount: amount}
  taxes:
    columns: {rate: number, amount: amount}
"""
AMOUNT = FieldSpec(name="amount", type="amount")
SCHEMA = Schema(
    locale="en_US",
    fields=(
        FieldSpec(name="net", type="amount", sum_of="amount"),
        FieldSpec(name="tax", type="amount", sum_of="taxes.amount"),
    ),
    tables=(
        TableSpec(name="items", columns=(FieldSpec(name="what"), AMOUNT)),
        TableSpec(name="taxes", columns=(FieldSpec(name="rate", type="number"), AMOUNT)),
    ),
)
LINES = ["Tea 10.00", "Jam 20.00", "Net 30.00", "VAT 7 % 0.70", "VAT 19 % 3.80", "Tax 4.50"]
PAGE = page_of(*((line, 40, 30 + 40 * row) for row, line in enumerate(LINES)))
KEYED = {
    "items": [{"what": "Tea", "amount": "10.00"}, {"what": "Jam", "amount": "20.00"}],
    "taxes": [{"rate": "7", "amount": "0.70"}, {"rate": "19", "amount": "3.80"}],
}


def tables_of(keyed, value):
    return {table: [{name: value(text) for name, text in row.items()} for row in rows] for table, rows in keyed.items()}


INVOICE = Document(
    file="a.json",
    pages=[PAGE],
    fields={"net": FieldValue(text="30.00"), "tax": FieldValue(text="4.50")},
    tables=tables_of(KEYED, lambda text: FieldValue(text=text)),
)
RESULT = Result(
    file="a.json",
    pages=[PAGE],
    fields={"net": sure("30.00"), "tax": sure("4.50")},
    tables=tables_of(KEYED, sure),
    more_rows={"items": sure(None), "taxes": unsure(None)},
)
# This one has a wrong amount of tax, and lacks the other row.
WRONG = replace(RESULT, tables={"items": RESULT.items, "taxes": [{"rate": sure("7"), "amount": unsure("0.10")}]})


def read(folder, text):
    (folder / "schema.yaml").write_text(text, encoding="utf-8")
    return read_schema(folder / "schema.yaml")


def loaded(root, tables=()):
    (document,) = Dataset(root, DataSettings(), tables=tables).split("all")
    return document


def values_in(document, schema=SCHEMA):
    (typed,) = typed_labels([document], schema)
    return {
        table: [{name: cell.value for name, cell in row.items()} for row in rows]
        for table, rows in typed.tables.items()
    }


@pytest.fixture
def folder(tmp_path):
    """It holds the invoice, with no labels."""
    folder = tmp_path / "set"
    folder.mkdir()
    (folder / "a.json").write_text(json.dumps(pages_json(INVOICE)))
    return folder


@pytest.fixture
def keyed(folder):
    (folder / "values.csv").write_text("file,net,tax\na.json,30.00,4.50\n")
    (folder / "items.csv").write_text("file,what,amount\na.json,Tea,10.00\na.json,Jam,20.00\n")
    (folder / "taxes.csv").write_text("file,rate,amount\na.json,7,0.70\na.json,19,3.80\n")
    (folder / "sources.csv").write_text("file,url\na.json,somewhere\n")
    return folder


def test_a_schema_file_has_any_number_of_tables(tmp_path):
    assert read(tmp_path, TEXT) == SCHEMA
    assert schema_yaml(SCHEMA) == TEXT
    assert SCHEMA.slot_names == ["net", "tax", "items.what", "items.amount", "taxes.rate", "taxes.amount"]
    assert [SCHEMA.summed(field) for field in SCHEMA.fields] == [("items", "amount"), ("taxes", "amount")]
    assert [column.name for column in SCHEMA.columns] == ["what", "amount"]


def test_a_sum_may_name_a_column_with_a_dot_in_its_name(tmp_path):
    schema = read(
        tmp_path, "fields: {a: {sum_of: no.1}, b: {sum_of: x.y.z}, items: {columns: {no.1: }}, x.y: {columns: {z: }}}"
    )

    assert [schema.summed(field) for field in schema.fields] == [("items", "no.1"), ("x.y", "z")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("taxes: {columns: {}}", "taxes needs its columns"),
        ("taxes: {columns: {rate: percent}}", "taxes.rate: the type 'percent' is not one of"),
        ("tax: {sum_of: sum}, taxes: {columns: {sum: amount}}", "the tables' columns are: taxes.sum"),
        ("tax: {sum_of: taxes.name}, taxes: {columns: {name: text}}", "sum_of needs amounts or numbers"),
        ("a/b: {columns: {x: text}}, A_b: {columns: {x: text}}", "'a/b' and 'A_b' would share a sheet"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, fields, cause):
    with pytest.raises(SettingsError, match=f"schema.yaml: .*{cause}"):
        read(tmp_path, f"fields: {{{fields}}}")


def test_the_types_and_the_sums_of_all_tables_are_inferred():
    assert infer_schema([INVOICE], Schema(), "labels") == SCHEMA
    with pytest.raises(InputError, match=r"no labels for the schema's table 'taxes'; give them in taxes\.csv"):
        infer_schema([replace(INVOICE, tables={"items": INVOICE.items})], SCHEMA, "labels")


def test_each_tables_cells_are_counted_and_placed():
    (gold,) = typed_labels([INVOICE], SCHEMA)

    placed = place_labels(gold, SCHEMA).tables

    assert label_counts([gold], LabelKind.VALUES) == dict(zip(SCHEMA.slot_names, (1, 1, 2, 2, 2, 2), strict=True))
    assert [{name: place.words for name, place in row.items()} for row in placed["taxes"]] == [
        {"rate": (7,), "amount": (9,)},
        {"rate": (11,), "amount": (13,)},
    ]
    assert [row["amount"].words for row in placed["items"]] == [(1,), (3,)]


def test_scores_and_mistakes_cover_all_tables():
    (gold,) = typed_labels([INVOICE], SCHEMA)

    scores = field_scores([(gold, WRONG)], SCHEMA)
    judged = judge(gold, WRONG, SCHEMA).tables

    # Of eight labelled cells, six are predicted and five are right.
    assert scores["item_f1"] == pytest.approx(2 * 5 / (6 + 8))
    recalls = {name: column["recall"] for name, column in scores["columns"].items()}
    assert recalls == {"what": 1, "amount": 1, "taxes.rate": 0.5, "taxes.amount": 0}
    assert [(one.name, one.row, one.right) for one in judged["taxes"]] == [
        ("rate", 0, True),
        ("amount", 0, False),
        ("taxes", None, False),
    ]
    assert [one.right for one in judged["items"]] == [True] * 5
    assert [(mistake.kind, mistake.about) for mistake in value_mistakes(gold, WRONG, SCHEMA)] == [
        ("wrong value", "taxes.amount, row 1"),
        ("missed value", "taxes.rate, gold row 2"),
        ("missed value", "taxes.amount, gold row 2"),
    ]


def test_a_table_that_is_not_labelled_is_not_scored():
    (gold,) = typed_labels([replace(INVOICE, tables={"items": INVOICE.items})], SCHEMA)

    assert field_scores([(gold, WRONG)], SCHEMA)["item_f1"] == 1
    assert judge(gold, WRONG, SCHEMA).tables["taxes"] == []


def test_a_report_lists_each_table(tmp_path):
    with Report(tmp_path / "report", "Invoices") as report:
        report.add(RESULT)

    html = "".join(path.read_text("utf-8") for path in (tmp_path / "report").rglob("*.html"))
    assert "<bdi>taxes</bdi>" in html and "No other rows of taxes" in html and "No other line items" in html
    assert [html.count(f'<td data-item="cell-{row}-1"') for row in (1, 2, 3, 4)] == [1, 1, 1, 1]


@pytest.mark.parametrize("document", [INVOICE, RESULT])
def test_json_lines_hold_each_table_as_a_list(tmp_path, document):
    line = document_json(document)
    (tmp_path / "labels.jsonl").write_text(json.dumps(line))

    assert list(line["fields"]) == ["net", "tax", "items", "taxes"]
    assert values_in(loaded(tmp_path / "labels.jsonl")) == KEYED


def test_a_table_that_is_null_in_some_lines_is_no_field():
    without = replace(INVOICE, fields={**INVOICE.fields, "taxes": FieldValue()}, tables={"items": INVOICE.items})

    assert infer_schema([INVOICE, without], Schema(), "labels") == SCHEMA


def test_a_users_file_is_a_table_only_if_the_schema_names_it(keyed):
    (keyed / "notes.csv").write_text('no file column,to_check (y/n)\n"left open')

    assert list(loaded(keyed).tables) == ["items"]
    assert values_in(loaded(keyed, SCHEMA.table_names)) == KEYED


def test_a_fault_in_any_table_names_its_file_and_row(keyed):
    (keyed / "taxes.csv").write_text("file,rate\nb.json,7\n")
    with pytest.raises(InputError, match=r"taxes\.csv: row 2: there is no file 'b\.json'"):
        loaded(keyed, ["taxes"])

    (keyed / "values-taxes.csv").write_text("file,rate\n")
    with pytest.raises(InputError, match=r"has the table taxes in both .*taxes\.csv and .*values-taxes\.csv"):
        loaded(keyed, ["taxes"])


def test_check_data_places_the_tables_that_the_schema_names(keyed, tmp_path):
    (tmp_path / "schema.yaml").write_text(TEXT)
    (keyed / "taxes.csv").write_text("file,rate,amount\na.json,7,0.70\na.json,19,9.99\n")

    checked = check_data(keyed, schema=tmp_path / "schema.yaml")

    assert checked["fields"]["taxes.amount"] == {"type": "amount", "given": 2, "placed": 1, "exact": 1}
    assert [(value["field"], value["row"]) for value in checked["not_found"]] == [("taxes.amount", 2)]


def test_a_packed_set_keeps_the_tables_that_the_schema_names(keyed, tmp_path):
    (tmp_path / "schema.yaml").write_text(TEXT)

    pack_data(keyed, tmp_path / "packed", schema=tmp_path / "schema.yaml", workers=1)

    assert values_in(loaded(tmp_path / "packed")) == KEYED


def test_the_spreadsheet_has_a_file_or_a_sheet_for_each_table(tmp_path):
    write(tmp_path / "out.csv", [WRONG], SCHEMA)

    assert csv_rows(tmp_path / "out.csv")[1] == ["a.json", "uncalibrated", "30.00", "4.50", "taxes", "", ""]
    assert csv_rows(tmp_path / "out-taxes.csv") == [
        ["file", "rate", "amount", "to_check (taxes)"],
        ["a.json", "7", "0.10", "amount"],
    ]
    assert sheets(write(tmp_path / "out.xlsx", [WRONG], SCHEMA))["taxes"][1] == ["a.json", 7, 0.1, "amount"]


@pytest.mark.parametrize("name", ["values.csv", "march.csv", "values.xlsx"])
@pytest.mark.parametrize("table", ["taxes", "Values", "../税 [by rate]: a name too long for Excel"])
def test_the_spreadsheet_is_training_data_with_no_schema(folder, name, table):
    schema = Schema(
        locale="en_US",
        fields=SCHEMA.fields,
        tables=(SCHEMA.tables[0], TableSpec(name=table, columns=SCHEMA.tables[1].columns)),
    )
    result = replace(RESULT, tables={"items": RESULT.items, table: RESULT.tables["taxes"]})

    document = loaded(write(folder / name, [result], schema))

    assert values_in(document, schema) == {"items": KEYED["items"], table: KEYED["taxes"]}
    assert list(document.tables[table][0]) == ["rate", "amount"]


def test_copies_and_the_tables_of_other_runs_are_left_alone(folder):
    write(folder / "march.csv", [RESULT], SCHEMA)
    write(folder / "values.csv", [RESULT], Schema(fields=SCHEMA.fields))
    (folder / "taxes (copy).csv").write_bytes((folder / "march-taxes.csv").read_bytes())

    assert loaded(folder).tables == {}

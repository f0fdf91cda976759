import json
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter

from tests.documents.samples import write_tsv
from tests.tables import items_table
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.documents.discovery import find_files
from wukong_reader.errors import InputError
from wukong_reader.page import FieldValue
from wukong_reader.report.table import Table
from wukong_reader.results import Result
from wukong_reader.schema.schema import typed_labels
from wukong_reader.settings import DataSettings, FieldSpec, Schema

CLEAN = 'file,vendor,total\na.tsv,"Café Müller, Inc",12.50\nb.tsv,Acme,\n'


def add_documents(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_tsv(folder / name, [("Acme", (1, 1, 40, 9))])
    return folder


@pytest.fixture
def folder(tmp_path):
    return add_documents(tmp_path / "data", "a.tsv", "b.tsv")


def save(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def save_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def read(root):
    return Dataset(root, DataSettings()).split("test")


def texts(row):
    return {name: label.text for name, label in row.items()}


def labels(root):
    return {Path(document.file).name: texts(document.fields) for document in read(root)}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace("é", "e\u0301"), "utf-8"),
        ("file\tvendor\ttotal\na.tsv\tCafé Müller, Inc\t12.50\nb.tsv\tAcme", "utf-8"),
        ("sep=;\nOrders, 2020;;\n;;\n File ;vendor; total;\n\na;Café Müller, Inc;12.50;\n;;\nB.TSV;Acme ;;\n", "utf-8"),
        (',vendor,total,File Name\n0, "Café Müller, Inc",="12.50",old\\a.tsv\n1,Acme,,./b.tsv\n', "utf-8"),
        (CLEAN.replace("a.tsv", ",,USD\na.tsv") + "Total,,12.50", "utf-8"),
        (CLEAN.replace("b.tsv", "file,vendor,total\nb.tsv"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(folder, text, encoding):
    save(folder / "values.csv", text, encoding)
    expected = {"a.tsv": {"vendor": "Café Müller, Inc", "total": "12.50"}, "b.tsv": {"vendor": "Acme", "total": None}}
    assert labels(folder) == expected


def test_items_belong_to_their_files(folder):
    save(folder / "values.csv", CLEAN)
    assert [document.items for document in read(folder)] == [None, None]
    save(folder / "Items.CSV", "file;what;amount\na;Pens;1,50\na.tsv;Ink;\nb;;\n")
    first, second = read(folder)
    assert list(map(texts, first.items)) == [{"what": "Pens", "amount": "1,50"}, {"what": "Ink", "amount": None}]
    assert second.items == []


def test_excel_cells_are_certain(tmp_path):
    rows = [["Orders"], [], ["file", "id", "day", "total"], [123, 950658, date(2020, 2, 3), 0.1 + 0.2]]
    rows.append(["b", "00123", datetime(2020, 2, 4, 9, 30), None])
    add_documents(tmp_path, "00123.tsv", "b.tsv")
    save_workbook(tmp_path / "values.xlsx", Notes=[["x"]], Items=[["file", "n"], ["b", 1e21]], Sheet1=rows)
    first, second = read(tmp_path)
    assert [(it.value, it.text) for it in first.fields.values()] == [(it, it) for it in ("950658", "2020-02-03", "0.3")]
    assert list(second.fields.values()) == [FieldValue(text="00123"), FieldValue(*["2020-02-04"] * 2), FieldValue()]
    assert (first.items, second.items[0]["n"].value) == ([], "1" + "0" * 21)


def test_a_merged_name_holds_for_each_of_its_items(folder):
    save(folder / "values.csv", CLEAN)
    with xlsxwriter.Workbook(folder / "items.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write(0, 0, "file")
        sheet.merge_range(1, 0, 2, 0, "a")
        sheet.write_column(0, 1, ["what", "Pens", "Ink"])
    assert list(map(texts, read(folder)[0].items)) == [{"what": "Pens"}, {"what": "Ink"}]


def test_a_corrected_table_is_training_data_under_any_name(tmp_path, monkeypatch, caplog):
    add_documents(tmp_path, "new/a.tsv", "results/a.tsv", "results/b.tsv")
    monkeypatch.chdir(tmp_path)
    table = "file,verdict,note,total,to_check,reasons\nnew/a.tsv,review,'=1+1,-5.00,note,x\n"
    table += "lost/c.pdf,error,,,,damaged\nmoved/b.tsv,error,'tis,,,damaged\n"
    save(tmp_path / "results" / "out-items.csv", "file,what,to_check\nnew/a.tsv,'- Pens,what\n")
    first, second = read(save(tmp_path / "results" / "out.csv", table))
    assert (first.file, texts(first.fields)) == ("new/a.tsv", {"note": "=1+1", "total": "-5.00"})
    assert list(map(texts, first.items)) == [{"what": "- Pens"}]
    assert (Path(second.file).parent.name, texts(second.fields)) == ("results", {"note": "'tis", "total": None})
    assert "out.csv, row 3: skipped, since lost/c.pdf could not be read" in caplog.text


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("names", [("id", "note"), ("file", "verdict")])
def test_what_read_wrote_comes_back(folder, suffix, names):
    fields = {names[0]: "00123", names[1]: "=1+1", "day": "2020-02-03", "total": "-1880.50"}
    specs = tuple(FieldSpec(name=it, type={"day": "date", "total": "amount"}.get(it, "text")) for it in fields)
    schema = Schema(locale="de_DE", fields=specs, tables=items_table(FieldSpec(name="weight", type="number")))
    found = {name: FieldValue(value) for name, value in fields.items()}
    rows = [{"weight": FieldValue("1.234")}, {"weight": FieldValue("2.5")}]
    with Table(folder / f"out{suffix}", schema) as table:
        table.add(Result(file=str(folder / "a.tsv"), pages=(), fields=found, tables={"items": rows}))
        table.add(Result(file=str(folder / "b.tsv"), pages=(), error="is damaged"))
    (document,) = read(folder / f"out{suffix}")
    assert (list(document.fields), list(document.items[0])) == (list(fields), ["weight"])
    (typed,) = typed_labels([document], schema)
    assert {name: label.value for name, label in typed.fields.items()} == fields
    assert [row["weight"].value for row in typed.items] == ["1.234", "2.5"]


def test_a_verdict_alone_is_a_field(folder):
    save(folder / "values.csv", "file,verdict,reasons\na,guilty,none given\n")
    assert labels(folder) == {"a.tsv": {"verdict": "guilty", "reasons": "none given"}}


def test_every_faulty_row_is_named_before_a_document_is_loaded(folder):
    add_documents(folder, "x/c.tsv", "y/c.tsv")
    save(folder / "broken.pdf", "not a PDF")
    save(folder / "values.csv", "Title\nfile,n\nbroken,1\na,1\nlost.pdf,2\n\na.tsv,3\nc,4\nold/y/c,5\n,6\n")
    save(folder / "items.csv", "file,n\ngone,1\n")
    with pytest.raises(InputError) as raised:
        read(folder)
    assert str(raised.value).replace(f"{folder}/", "") == (
        "values.csv: row 5: there is no file 'lost.pdf'; row 7: 'a.tsv' is in row 4 already; "
        "row 8: 'c' could be x/c.tsv or y/c.tsv; row 10: names no file. items.csv: row 2: there is no file 'gone'"
    )


def test_many_faulty_rows_are_listed_by_number(folder):
    save(folder / "values.csv", "file,n\n" + "lost,1\n" * 22)
    with pytest.raises(InputError, match="row 21: there is no file 'lost'; and 2 more, in rows 22, 23$"):
        read(folder)


def test_documents_with_no_row_are_counted(folder, caplog):
    save(folder / "values.csv", "file,n\na,1\n")
    save(folder / "items.csv", "file,m\nb,1\n")
    assert list(labels(folder)) == ["a.tsv"]
    assert "left out 1 documents with no row, such as b.tsv" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("values.csv", "", "needs a column that names .* it is empty"),
        ("values.csv", "name,total\nc,1", "needs a column that names .* its first row is: name, total"),
        ("values.csv", "file,n\n", "has no rows below its header"),
        ("values.csv", "file,n,N\na,1,2", "row 1: two columns are called 'n'"),
        ("values.csv", "file,n\na,1,880.00", "row 2 has 3 cells, but the header has 2"),
        ("values.csv", 'file,n\na,"1\nb,2\n', "row 2 opens a quotation mark that is never closed"),
        ("values.xlsx", "file,n", "cannot be read as an Excel workbook"),
    ],
)
def test_a_bad_table_says_why(folder, name, text, cause):
    save(folder / name, text)
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        read(folder)


def test_two_tables_for_one_thing_are_refused(folder):
    save_workbook(folder / "values.xlsx", values=[["file", "n"], ["a", 1]], items=[["file", "m"]])
    save(folder / "items.csv", "file,m\n")
    with pytest.raises(InputError, match="line items in both .*sheet items and .*items.csv"):
        read(folder)
    save(folder / "values.csv", CLEAN)
    with pytest.raises(InputError, match="has both values.csv and values.xlsx"):
        read(folder)


def test_only_json_lines_that_are_named_after_a_split_come_before_tables(tmp_path):
    for split in ("train", "test"):
        save(add_documents(tmp_path / split, "a.tsv", "b.tsv") / "values.csv", CLEAN)
    found = save(tmp_path / "found.jsonl", "{}")
    dataset = Dataset(tmp_path, DataSettings())
    assert (dataset.format, sorted(dataset.splits)) == ("values", ["test", "train"])
    found.rename(tmp_path / "train.jsonl")
    assert Dataset(tmp_path, DataSettings()).format == "jsonl"


def test_tables_are_not_documents(folder):
    save(folder / "values.csv", CLEAN)
    save_workbook(folder / "items.xlsx", items=[["file"]])
    assert [path.name for path in find_files([folder])] == ["a.tsv", "b.tsv"]


def read_line(folder, fields):
    return read(save(folder / "labels.jsonl", json.dumps({"file": "a.tsv", "fields": fields})))[0]


def test_json_lines_take_strings_numbers_and_what_read_prints(folder):
    place = {"page": 1, "box": [1, 1, 9, 9], "confidence": 0.5, "accepted": False}
    fields = {
        "vendor": "Acme",
        "none": None,
        "total": 1880.0,
        "day": {"value": "2020-02-03", "text": "02/03/20"} | place,
        "corrected": {"value": "7.00", "text": "$1.00"} | place,
        "removed": {"value": None, "text": "$1.00"} | place,
    }
    document = read_line(folder, fields | {"items": [{"what": "Pens"}]})
    assert document.fields == {
        "vendor": FieldValue(text="Acme"),
        "none": FieldValue(),
        "total": FieldValue("1880", "1880"),
        "day": FieldValue("2020-02-03", "02/03/20"),
        "corrected": FieldValue("7.00", "7.00"),
        "removed": FieldValue(),
    }
    assert document.items == [{"what": FieldValue(text="Pens")}]
    assert (read_line(folder, {}).items, read_line(folder, {"items": []}).items) == (None, [])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"a": [["x"]]}, "fields.a: should be a string, a number, a list of those, or null"),
        ({"a": {"confidence": 0.5}}, "fields.a: an object needs `value` or `text`"),
        ({"items": ["x"]}, r"fields.items\[0\]: should be a JSON object"),
    ],
)
def test_bad_fields_name_their_line(folder, fields, cause):
    with pytest.raises(InputError, match=f"labels.jsonl, line 1: {cause}"):
        read_line(folder, fields)

import csv
import logging
import shutil
import zipfile
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from tests.commands import CHECKOUT
from tests.tables import items_table
from wukong_reader import FieldValue, InputError, Result, SettingsError
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.report import table_files
from wukong_reader.report.table import Table
from wukong_reader.results import Reason
from wukong_reader.schema.schema import typed_labels
from wukong_reader.settings import DataSettings, FieldSpec, Schema

SCHEMA = Schema(
    fields=(FieldSpec(name="number"), FieldSpec(name="date", type="date"), FieldSpec(name="total", type="amount")),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="count", type="number")),
)
HEADER = ["file", "verdict", "number", "date", "total", "to_check", "reasons", "checked"]


def sure(value):
    return FieldValue(value, value, confidence=0.99, accepted=True)


def unsure(value):
    return FieldValue(value, value, confidence=0.5)


RESULTS = [
    Result(
        file="a.pdf",
        pages=(),
        verdict="accept",
        fields={"number": sure("00123"), "date": sure("2020-02-03"), "total": sure("-1880.50")},
        tables={"items": [{"what": sure('Tea, "green" 茶'), "count": sure("2")}]},
        more_rows={"items": sure(None)},
    ),
    Result(
        file="b.pdf",
        pages=(),
        verdict="review",
        reasons=[Reason("uncertain_field", 1, "check the date"), Reason("unfamiliar", 1, "a new layout")],
        fields={"number": sure("=1+1"), "date": unsure(None), "total": unsure("7")},
        tables={"items": [{"what": sure("-jam"), "count": unsure("0.125")}]},
    ),
    Result(file="c.pdf", pages=(), verdict="review", error="c.pdf: is damaged"),
]


def write(path, results=RESULTS, schema=SCHEMA, **options):
    with Table(path, schema, **options) as table:
        for result in results:
            table.add(result)
    return path


def csv_rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def part(path, name):
    with zipfile.ZipFile(path) as book:
        return ElementTree.fromstring(book.read(f"xl/{name}.xml"))


def test_csv_has_a_row_for_each_file_and_each_item(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wukong_reader"), "propagate", True)
    caplog.set_level(logging.INFO)
    assert csv_rows(write(tmp_path / "out.csv")) == [
        HEADER,
        ["a.pdf", "accept", "00123", "2020-02-03", "-1880.50", "", "", ""],
        ["b.pdf", "review", "'=1+1", "", "7", "date, total, items", "check the date; a new layout", ""],
        ["c.pdf", "error", "", "", "", "", "c.pdf: is damaged", ""],
    ]
    assert csv_rows(tmp_path / "out-items.csv") == [
        ["file", "what", "count", "to_check"],
        ["a.pdf", 'Tea, "green" 茶', "2", ""],
        ["b.pdf", "'-jam", "0.125", "count"],
    ]
    assert "2 of 3 file(s) and 3 cell(s) need a check; 1 of those files could not be read" in caplog.text


def test_excel_types_dates_and_amounts_and_keeps_text(tmp_path):
    assert sheets(write(tmp_path / "out.XLSX")) == {
        "values": [
            HEADER,
            ["a.pdf", "accept", "00123", date(2020, 2, 3), -1880.5, "", "", ""],
            ["b.pdf", "review", "=1+1", "", 7, "date, total, items", "check the date; a new layout", ""],
            ["c.pdf", "error", "", "", "", "", "c.pdf: is damaged", ""],
        ],
        "items": [
            ["file", "what", "count", "to_check"],
            ["a.pdf", 'Tea, "green" 茶', 2, ""],
            ["b.pdf", "-jam", 0.125, "count"],
        ],
    }


def test_excel_colours_what_to_check_and_formats_text_columns_as_text(tmp_path):
    path = write(tmp_path / "out.xlsx")
    styles, values, items = part(path, "styles").find("{*}cellXfs"), *(part(path, f"worksheets/sheet{n}") for n in "12")

    def coloured(sheet):
        return [cell.get("r") for cell in sheet.findall(".//{*}c") if styles[int(cell.get("s"))].get("fillId") != "0"]

    assert (coloured(values), coloured(items)) == (["B3", "D3", "E3", "B4"], ["C3"])
    (number,) = (it for it in values.find("{*}cols") if int(it.get("min")) <= 3 <= int(it.get("max")))
    codes = {it.get("numFmtId"): it.get("formatCode") for it in part(path, "styles").find("{*}numFmts")}
    assert codes[styles[int(number.get("style"))].get("numFmtId")] == "@"
    assert values.find(".//{*}f") is None
    assert values.find(".//{*}pane").get("state") == "frozen"
    assert values.find("{*}autoFilter").get("ref") == "A1:H4"


@pytest.mark.parametrize(
    ("type", "value"),
    [
        ("date", "1899-12-31"),
        ("date", "2020-13-45"),
        ("date", "on receipt"),
        ("amount", "1234567890123456"),
        ("amount", "=SUM(A1)"),
        ("number", "007"),
        ("text", "1e5"),
        ("text", "{=A1}"),
        ("text", "https://example.com"),
        ("text", "<r>a & b</r>"),
    ],
)
def test_what_excel_would_change_stays_text(tmp_path, type, value):
    result = Result(file="a", pages=(), fields={"x": sure(value)})
    path = write(tmp_path / "out.xlsx", [result], Schema(fields=(FieldSpec(name="x", type=type),)))
    assert list(sheets(path)) == ["values"] and sheets(path)["values"][1][2] == value


@pytest.mark.parametrize("start", "=+-@\t\r")
def test_no_text_in_a_csv_file_starts_like_a_formula(tmp_path, start):
    text = f"{start}A1"
    result = Result(file=text, pages=(), reasons=[Reason("x", 1, text)], fields={text: unsure(text)})
    header, row = csv_rows(write(tmp_path / "out.csv", [result], Schema(fields=(FieldSpec(name=text, type="amount"),))))
    assert [header[2], row[0], *row[2:-1]] == [f"'{text}"] * 5


def test_a_file_name_that_is_not_utf8_is_escaped(tmp_path):
    results = [Result(file="a\udcff.pdf", pages=())]
    assert csv_rows(write(tmp_path / "out.csv", results))[1][0] == "a\\udcff.pdf"
    assert sheets(write(tmp_path / "out.xlsx", results))["values"][1][0] == "a\\udcff.pdf"


def test_rows_that_may_be_missing_are_to_check(tmp_path):
    result = Result(
        file="a", pages=(), fields=RESULTS[0].fields, tables={"items": []}, more_rows={"items": unsure(None)}
    )
    assert csv_rows(write(tmp_path / "values.csv", [result]))[1][-3] == "items"
    assert csv_rows(tmp_path / "items.csv") == [["file", "what", "count", "to_check"]]


def test_a_field_named_like_one_of_our_columns_keeps_its_name_and_value(tmp_path):
    schema = Schema(fields=(FieldSpec(name="Verdict"), FieldSpec(name="reasons")))
    result = Result(file="a", pages=(), verdict="accept", fields={"Verdict": sure("guilty"), "reasons": sure("many")})
    assert csv_rows(write(tmp_path / "out.csv", [result], schema)) == [
        ["file", "_verdict", "Verdict", "reasons", "_to_check", "_reasons", "_checked"],
        ["a", "accept", "guilty", "many", "", "", ""],
    ]


def test_a_place_that_will_not_do_is_refused_before_any_file_is_read(tmp_path):
    (tmp_path / "out-items.csv").write_text("corrections")
    (tmp_path / "folder.xlsx").mkdir()
    with pytest.raises(SettingsError, match=r"must end in \.csv or \.xlsx"):
        Table(tmp_path / "out.xls", SCHEMA)
    for name, cause in (
        ("out.csv", r"out-items\.csv: exists.*--overwrite"),
        ("folder.xlsx", "is a folder"),
        ("out-items.csv/out.csv", "cannot hold the table"),
    ):
        with pytest.raises(InputError, match=cause):
            Table(tmp_path / name, SCHEMA)
    assert (tmp_path / "out-items.csv").read_text() == "corrections"
    write(tmp_path / "out.csv", overwrite=True)
    assert len(csv_rows(tmp_path / "out-items.csv")) == 3


def test_an_interrupt_keeps_the_rows_so_far_and_with_none_keeps_the_old_table(tmp_path):
    def interrupted(count):
        yield from RESULTS[:count]
        raise KeyboardInterrupt

    for count in (2, 0):
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path / "out.csv", interrupted(count), overwrite=True)
        assert [row[0] for row in csv_rows(tmp_path / "out.csv")] == ["file", "a.pdf", "b.pdf"]


def test_a_full_sheet_stops_the_batch_and_drops_no_row_in_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "EXCEL_ROWS", 3)
    with pytest.raises(InputError, match="is full"):
        write(tmp_path / "out.xlsx")
    assert len(sheets(tmp_path / "out.xlsx")["values"]) == 3


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
@pytest.mark.parametrize("name", ["values.csv", "values.xlsx", "checked.csv"])
def test_a_table_is_training_data_as_it_is(tmp_path, name, locale):
    for file in ("a.pdf", "b.pdf"):
        shutil.copy(CHECKOUT / "tests/stored/version-1/invoice.pdf", tmp_path / file)
    path = write(tmp_path / name, [replace(result, file=f"inbox/{result.file}") for result in RESULTS])
    documents = Dataset(tmp_path if path.stem == "values" else path, DataSettings()).split("train")
    documents.sort(key=lambda document: document.file)
    assert [list(document.fields) for document in documents] == [["number", "date", "total"]] * 2
    typed = typed_labels(documents, SCHEMA.model_copy(update={"locale": locale}))
    numbers, dates, totals = zip(*([label.value for label in it.fields.values()] for it in typed), strict=True)
    assert (numbers, dates, [*map(float, totals)]) == (("00123", "=1+1"), ("2020-02-03", None), [-1880.5, 7])
    cells = [[cell.value for row in document.items for cell in row.values()] for document in typed]
    assert cells == [['Tea, "green" 茶', "2"], ["-jam", "0.125"]]

"""Tables as Excel and other programs save them."""

import subprocess
import sys
import zipfile

import pytest
import xlsxwriter
from reportlab.pdfgen.canvas import Canvas

from tests.datasets.test_checked import write_orders
from tests.datasets.test_value_tables import add_documents, labels, read, save, save_workbook, texts
from tests.documents.samples import write_tsv
from tests.serve.two_tables import MODEL, write_store
from wukong_reader import Reader, train
from wukong_reader.errors import InputError
from wukong_reader.page import CsvStyle, FieldValue
from wukong_reader.report.table import Table
from wukong_reader.results import Result
from wukong_reader.schema.schema import typed_labels
from wukong_reader.serve import download
from wukong_reader.settings import FieldSettings, FieldSpec
from wukong_reader.store.documents import Store

NAMES = ("a.tsv", "b.tsv", "c.tsv", "d.tsv", "e.tsv")
WESTERN = (
    "Café Renée",
    "Müller GmbH",
    "Peña y Muñoz",
    "São João",
    "Søren Ærø",
    "Città",
    "£12.50",
    "12,50 €",
    "O’Brien",
)


@pytest.fixture
def folder(tmp_path):
    return add_documents(tmp_path, *NAMES)


@pytest.mark.parametrize(
    ("encoding", "suppliers"),
    [
        ("cp1252", WESTERN),
        ("utf-8", (*WESTERN, "Łódź Spółka z o.o.", "台灣積體電路公司")),
        ("utf-16", ("Müller", "上海贸易")),
        ("utf-16-le", ("Müller", "Acme")),
        ("utf-16-be", ("Müller", "Acme")),
        ("cp1251", ("ООО Ромашка",)),
        ("cp932", ("株式会社山田商事",)),
        ("gbk", ("北京华为技术有限公司",)),
    ],
)
def test_a_small_table_keeps_its_letters(folder, encoding, suppliers):
    for supplier in suppliers:
        rows = "".join(f"{name};{supplier};2025-01-14;1616,98\r\n" for name in NAMES)
        save(folder / "values.csv", f"file;supplier;date;total\r\n{rows}", encoding)
        assert labels(folder)["a.tsv"]["supplier"] == supplier


@pytest.mark.parametrize("separator", ",;\t|:~；\x1f ")
@pytest.mark.parametrize("heading", ["file", "Datei"])
def test_any_separator_and_any_heading(folder, separator, heading):
    rows = f"Lieferant,{heading},Betrag\nAcme,a.tsv,12.50\nBolt,b,7\n".replace(",", separator)
    for text in (rows, f"sep={separator}\r\n{rows}", f"Rechnungen 2025\n\n{rows}"):
        save(folder / "values.csv", text)
        assert labels(folder)["a.tsv"] == {"Lieferant": "Acme", "Betrag": "12.50"}


def test_the_column_of_files_is_found_in_sheets_and_is_not_the_number_that_names_them(tmp_path):
    for name in ("4711.pdf", "4712.pdf"):
        page = Canvas(str(tmp_path / name))
        page.drawString(100, 700, "Rechnung")
        page.save()
    rows = [
        ["Stand", "März"],
        ["Nummer", "Beleg", "Betrag"],
        [None, None, "EUR"],
        [4711, "4711.pdf", 5],
        [4712, "4712.pdf"],
    ]
    items = [["Datei", "Was"], ["4712.pdf", "Tinte"]]
    save_workbook(tmp_path / "values.xlsx", Hinweise=[["Bitte lesen"]], Rechnungen=rows, items=items)
    first, second = read(tmp_path)
    assert texts(first.fields) == {"Nummer": "4711", "Betrag": "5"}
    assert list(map(texts, second.items)) == [{"Was": "Tinte"}]


def test_errors_in_a_csv_file_are_refused_by_their_row(folder):
    save(folder / "values.csv", "file;n\na;#REF!\nb;#NV\nc;#12\nd;#DIV/0!\ne;'#REF!\nTotal;#REF!")
    with pytest.raises(InputError, match="row 2: 'n' has the error #REF!.*; row 3: .*#NV[^;]*; row 5: [^;]*$"):
        read(folder)


def test_errors_and_formulas_with_no_value_are_refused_by_their_row(folder):
    written = folder / "written.zip"
    with xlsxwriter.Workbook(written) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["file", *NAMES, "Total"])
        sheet.write(0, 1, "n")
        for row, value in enumerate(["#REF!", 0, 999, 5, "blank", 0], 1):
            sheet.write_formula(row, 1, "=1+1", None, value)
    with zipfile.ZipFile(written) as source, zipfile.ZipFile(folder / "values.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v>999</v>", b"<v/>").replace(b">blank<", b"><"))
    with pytest.raises(InputError) as raised:
        read(folder)
    assert [fault.partition(",")[0] for fault in str(raised.value).partition("Sheet1: ")[2].split("; ")] == [
        "row 2: 'n' has the error #REF!",
        "row 3: 'n' has a formula with no stored value",
        "row 4: 'n' has a formula with no stored value",
    ]


def test_a_stray_cell_costs_no_memory(folder):
    with xlsxwriter.Workbook(folder / "values.xlsx", {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["file", "n"])
        sheet.write_row(1, 0, ["a", "R&D <1>"])
        sheet.write("Z1048576", "x")
    program = (
        "import sys, pathlib, wukong_reader.datasets.workbooks as workbooks;"
        "workbooks.read_grids(pathlib.Path(sys.argv[1]));"
        "print(pathlib.Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", program, folder / "values.xlsx"])
    assert int(kilobytes) < 200_000
    assert labels(folder) == {"a.tsv": {"n": "R&D <1>"}}


@pytest.mark.parametrize(
    ("keyed", "printed", "expected"),
    [
        (24951345653556347812, "No. 24951345653556347812", "24951345653556347812"),
        (4111111111111110, "Card 4111 1111 1111 1119", "4111111111111119"),
        ("1.23457E+11", "123456789012", "123456789012"),
        ("1,23457E+11", "123456789012", "123456789012"),
        ("1.2E+11", "120000000000", "120000000000"),
        (123457000000, "123456789012", "123456789012"),
        (4711, "No. 004711.", "004711"),
        # These are printed as they are keyed, or could be either of two.
        (4711, "4711 004711", "4711"),
        (500000000000, "500.000.000.000 500000123456", "500000000000"),
        ("1.23457E+11", "123456789012 and 123456789013", "1.23457E+11"),
    ],
)
def test_an_identifier_gets_back_the_digits_that_excel_took(tmp_path, keyed, printed, expected):
    words = [(word, (1 + 12 * place, 1, 11 + 12 * place, 9)) for place, word in enumerate(printed.split())]
    write_tsv(tmp_path / "a.tsv", words)
    save_workbook(tmp_path / "values.xlsx", values=[["file", "id"], ["a", keyed]])
    assert labels(tmp_path) == {"a.tsv": {"id": expected}}


@pytest.mark.parametrize(
    ("text", "style"),
    [
        ("file;day;n\na;03.04.20;1.880,50 €", CsvStyle(";", ",")),
        ("file;n\na;1'880.50", CsvStyle(";", ".")),
        ("file;n\na;1880", CsvStyle(";", ",")),
        ('file,n\na,"12,5"', CsvStyle(",", ",")),
        ("file\tn\na\t1,880", CsvStyle("\t", ".")),
    ],
)
def test_what_we_write_in_the_users_style_is_read_again(folder, text, style):
    (document,) = read(save(folder / "keyed.csv", text))
    assert document.csv_style == style
    values = {"note": "#REF!", "version": "1.5", "total": "-1880.50"}
    specs = (FieldSpec(name="note"), FieldSpec(name="version"), FieldSpec(name="total", type="amount"))
    schema = FieldSettings(fields=specs).with_style_of([document])
    with Table(folder / "out.csv", schema) as table:
        table.add(Result(file="a.tsv", pages=(), fields={name: FieldValue(value) for name, value in values.items()}))
    (typed,) = typed_labels(read(folder / "out.csv"), schema)
    assert {name: label.value for name, label in typed.fields.items()} == values
    assert typed.fields["total"].text == f"-1880{style.decimal_mark}50"


def test_a_model_remembers_the_style_of_its_table(tmp_path):
    keyed = write_orders(tmp_path / "keyed", range(6))
    save(keyed / "values.csv", "Datei;Auftrag\n" + "".join(f"{number};A-{number}\n" for number in range(6)))
    reader = Reader.load(train("fields", data=keyed, out=tmp_path / "model", settings={"profile.threads": 1}))
    reader.write_table([], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("file;verdict;Auftrag;")


def test_a_download_has_the_style_of_the_model_that_is_served(tmp_path):
    store = Store(write_store(tmp_path / "store", audits=[False]))
    model = MODEL.model_copy(update={"csv_style": CsvStyle(";", ",")})
    assert b"1.pdf;Bolts;100,00;" in download.table(store, model, None, "csv", "items")

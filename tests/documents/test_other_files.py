import os
import shutil
import zipfile

import pytest

from tests.commands import CHECKOUT, printed_by, wukong
from tests.documents.samples import write_pdf, write_tsv
from wukong_reader import Reader
from wukong_reader.pipeline.batches import list_sources

MODEL = CHECKOUT / "tests/stored/version-1/fields/onnx"
OTHERS = ["b.zip", "invoice.docx", "mail.eml", "order.xml", "prices.xlsx", "sub/letter.txt"]


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    write_pdf(folder / "invoice.pdf", lambda canvas: canvas.drawString(40, 200, "Total 12.50"))
    return folder


def add(folder, names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("<a>text</a>")


def listed(folder, ocr="auto"):
    return [path.relative_to(folder).as_posix() for path in list_sources([folder], ocr)]


def test_each_file_that_is_passed_over_is_named_and_fails_the_run(inbox):
    add(inbox, OTHERS)
    with zipfile.ZipFile(inbox / "b.zip", "w") as archive:  # It is not compressed, so it starts nearly as a PDF does.
        archive.write(inbox / "invoice.pdf", "a.pdf")
        archive.write(inbox / "mail.eml", "a.txt")

    done = wukong("pages", inbox, "--workers", 1, expect=1)

    assert all(done.stderr.count(name) == 1 for name in OTHERS) and "6 of 8 files failed" in done.stderr


def test_the_reader_gives_and_logs_an_error_for_each(inbox, caplog):
    add(inbox, OTHERS)

    results = list(Reader.load(MODEL).read_many(inbox))

    assert [result.file for result in results if result.error] == [str(inbox / name) for name in OTHERS]
    assert all(name in caplog.text for name in OTHERS)


def test_what_belongs_to_a_document_or_to_the_system_is_silent(inbox, caplog):
    add(inbox, ["values.csv", "items.csv", "invoice.txt", "Thumbs.db", "desktop.ini", "~$a.docx", ".DS_Store"])
    write_tsv(inbox / "invoice.tsv", [("word", (1, 1, 9, 9))])
    (inbox / "redirected.jsonl").touch()

    assert listed(inbox) == ["invoice.pdf"] and not caplog.text


def test_our_own_outputs_are_silent(inbox, caplog):
    shutil.copytree(MODEL, inbox / "model")
    for table in ("read.csv", "read.xlsx"):
        outputs = ["--table", inbox / table, "--report", inbox / "report", "--out", inbox / f"{table}.jsonl"]
        printed_by("read", MODEL, inbox, *outputs)
    caplog.clear()

    assert listed(inbox) == ["invoice.pdf"] and not caplog.text

    add(inbox, ["model/mail.eml"])
    assert listed(inbox) == ["invoice.pdf", "model/mail.eml"]


def test_working_files_are_named_but_do_not_fail(inbox, caplog):
    names = ["invoice.xml", "README.md", "schema.yaml", "run.log", "taxes.csv"]
    add(inbox, [*names, "values.csv"])
    os.mkfifo(inbox / "pipe")

    assert listed(inbox) == ["invoice.pdf"]
    assert all(f"{name}: passed over" in caplog.text for name in [*names, "pipe"])


def test_other_files_do_not_count_against_one_ocr_file(inbox, tmp_path):
    add(inbox, ["mail.eml"])
    words = write_tsv(tmp_path / "words.tsv", [("word", (1, 1, 9, 9))])

    assert listed(inbox, words) == ["invoice.pdf", "mail.eml"]

"""Bytes and batches, through the stored export, which has no graph to compile."""

import csv
import shutil

import pytest

from tests.commands import CHECKOUT, printed_by, wukong
from wukong_reader import InputError, Reader, SettingsError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import LabelKind

STORED = CHECKOUT / "tests/stored/version-1"
INVOICE = STORED / "invoice.pdf"


@pytest.fixture(scope="module")
def reader():
    return Reader.load(STORED / "onnx")


def test_bytes_read_as_their_file_does(reader):
    wanted = reader.read(INVOICE).to_json()

    assert wanted["entities"] and reader.read(INVOICE.read_bytes()).to_json() == wanted | {"file": "<bytes>"}
    assert reader.read(INVOICE.read_bytes(), name="mail.pdf").file == "mail.pdf"
    with pytest.raises(InputError, match=r"^mail\.pdf: "):
        reader.read(INVOICE.read_bytes()[:900], name="mail.pdf")


def test_many_files_come_in_order_and_a_bad_one_gives_an_error_result(reader, tmp_path):
    copies = [shutil.copy(INVOICE, tmp_path / name) for name in ("b.pdf", "a.pdf")]

    results = list(reader.read_many([str(INVOICE), b"junk", tmp_path, tmp_path / "absent.pdf", INVOICE.read_bytes()]))

    files = [INVOICE, "<bytes>", *sorted(copies), tmp_path / "absent.pdf", "<bytes>"]
    assert [result.file for result in results] == list(map(str, files))
    assert [result.error is not None for result in results] == [False, True, False, False, True, False]
    assert all(result.entities == reader.read(INVOICE).entities for result in results if not result.error)
    absent = results[4]
    assert (absent.verdict, absent.pages) == ("review", ()) and absent.error.startswith(f"{absent.file}: ")
    assert absent.to_json() == {"schema": 1, "file": absent.file, "error": absent.error}


def test_a_file_is_taken_only_when_its_result_is_asked_for(reader):
    waiting = iter([INVOICE] * 3)

    next(reader.read_many(waiting))

    assert len(list(waiting)) == 2


@pytest.mark.parametrize("one", [INVOICE, str(INVOICE), INVOICE.read_bytes()], ids=["path", "text", "bytes"])
def test_one_file_is_not_taken_for_a_list_of_its_characters(reader, one):
    assert [result.error for result in reader.read_many(one)] == [None]


def test_wrong_usage_is_refused_at_the_call(reader):
    with pytest.raises(SettingsError, match="needs a model trained for qa, and this one's task is entities"):
        reader.read_many([INVOICE], questions="Who?")
    with pytest.raises(SettingsError, match="is one file's OCR, but 2 files are given"):
        reader.read_many([INVOICE, INVOICE], ocr=STORED / "invoice.result")


def test_a_model_without_values_has_no_schema_and_writes_no_table(reader, tmp_path):
    assert reader.schema is None
    with pytest.raises(SettingsError, match=r"--table: needs a model trained for .*this one's task is entities"):
        reader.write_table(reader.read_many([INVOICE]), tmp_path / "out.csv")
    refused = wukong("read", STORED / "onnx", INVOICE, "--table", tmp_path / "out.csv", expect=2)
    assert "--table: needs" in refused.stderr and not refused.stdout and not any(tmp_path.iterdir())


def test_the_command_and_python_write_the_same_table(reader, tmp_path, monkeypatch):
    """The stored model stands in for one that reads values, with a schema of no fields."""
    monkeypatch.setattr(task_class(reader.task), "learns_from", LabelKind.VALUES)
    command = ("read", STORED / "onnx", INVOICE, "--table", tmp_path / "command.csv")

    printed_by(*command)
    reader.write_table(reader.read_many([INVOICE, b"junk"]), tmp_path / "python.csv")

    ours, theirs = ((tmp_path / name).read_text("utf-8-sig").splitlines() for name in ("command.csv", "python.csv"))
    assert ours == theirs[:2] and reader.schema.fields == ()
    assert [row[:2] for row in csv.reader(theirs[::2])] == [["file", "verdict"], ["<bytes>", "error"]]
    with pytest.raises(InputError, match="exists"):
        printed_by(*command)
    assert printed_by(*command, "--overwrite")

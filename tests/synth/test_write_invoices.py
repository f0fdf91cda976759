import csv
import re

import pypdfium2 as pdfium
import pytest

from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.synth import write_invoices


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("invoices")
    write_invoices(out, 60, seed=1)
    return out


@pytest.fixture(scope="module")
def invoices(folder):
    """Each invoice's values, its rows, and the text of each page in the order in which it was drawn."""
    found = []
    for split in (folder / "train", folder / "test"):
        items = table(split / "items.csv")
        for values in table(split / "values.csv"):
            pdf = pdfium.PdfDocument(split / values["file"])
            pages = [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]
            found.append((values, [row for row in items if row["file"] == values["file"]], pages))
    return found


def test_a_split_holds_only_pdfs_and_their_two_tables(folder):
    assert {path.name for path in folder.iterdir()} == {"train", "test"}
    for split, size in (("train", 48), ("test", 12)):
        names = {row["file"] for row in table(folder / split / "values.csv")}
        assert len(names) == size and all(name.endswith(".pdf") for name in names)
        assert set(files(folder / split)) == names | {"values.csv", "items.csv"}


def test_senders_recur_and_the_test_split_has_known_and_new_ones(folder):
    train, test = ([row["supplier"] for row in table(folder / split / "values.csv")] for split in ("train", "test"))

    assert 5 < len(set(train)) <= 10
    assert set(test) & set(train) and set(test) - set(train)


def test_the_numbers_and_the_rows_are_printed_and_the_ledgers_own_columns_are_keyed(invoices):
    for values, rows, pages in invoices:
        text = "".join("".join(pages).split()).casefold()
        printed = [values["invoice_number"], values["order_number"], *(row["description"] for row in rows)]
        assert all("".join(value.split()).casefold() in text for value in printed)
        assert re.fullmatch("[A-Z]{3}", values["currency"]) and values["category"] and values["supplier"]
    assert len({values["currency"] for values, _, _ in invoices}) > 1
    assert any(values["supplier"] not in " ".join(pages) for values, _, pages in invoices)


def test_every_document_reads_with_no_warning(folder):
    pages = [page for path in (folder / "test").glob("*.pdf") for page in load_document(path, "never").pages]

    assert all(page.words and not page.warnings for page in pages)


def test_a_seed_gives_the_same_bytes_and_progress_is_told_of_each_invoice(tmp_path):
    calls = []
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        write_invoices(tmp_path / name, 4, seed, lambda: calls.append(1))
    assert len(calls) == 12
    assert files(tmp_path / "first") == files(tmp_path / "again")
    assert not set(files(tmp_path / "first").values()) & set(files(tmp_path / "other").values())


def test_an_interrupted_run_leaves_no_tables_that_could_be_wrong(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    write_invoices(tmp_path, 3, 0)
    with pytest.raises(KeyboardInterrupt):
        write_invoices(tmp_path, 3, 1, interrupt)
    assert all(name.endswith(".pdf") for name in files(tmp_path))


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(SettingsError, match="at least 2"):
        write_invoices(tmp_path, 1, 0)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: cannot be written"):
        write_invoices(tmp_path / "file", 3, 0)

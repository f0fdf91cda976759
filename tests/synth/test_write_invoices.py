import csv
import re
from datetime import date
from decimal import Decimal
from itertools import combinations

import pypdfium2 as pdfium
import pytest

from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page.geometry import overlap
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


def test_the_test_split_has_templates_of_its_own(folder):
    train, test = (
        {pdfium.PdfDocument(path).get_metadata_value("Subject").rsplit("/", 1)[0] for path in it.glob("*.pdf")}
        for it in (folder / "train", folder / "test")
    )
    assert len(train) > 20 and len(test) > 5 and not train & test


def test_every_value_is_printed_among_others_of_its_kind(invoices):
    for values, rows, pages in invoices:
        text, day = " ".join(pages), date.fromisoformat(values["date"])
        assert all(values[name] in text for name in ("supplier", "invoice_number", "order_number"))
        assert bool(values["order_number"]) == bool(re.search("order no|purchase order|your order", text, re.I))
        spellings = "|".join((f"{day}", f"{day:%d/%m/%Y}", f"{day.day} {day:%B %Y}", f"{day:%b} {day.day}, {day.year}"))
        assert re.search(rf"(?i:date|issued|issue):? ({spellings})", text)
        assert re.search("due date|pay by|payment due", text, re.I)
        assert re.search(rf"(?i:total|amount due):? [$£]?{Decimal(values['total']):,}", pages[-1])
        assert all(row["description"] in text and f"{Decimal(row['amount']):,}" in text for row in rows)
    assert 5 < sum(not values["order_number"] for values, _, _ in invoices) < 30


def test_the_rows_add_up_to_the_total(invoices):
    for values, rows, _ in invoices:
        assert all(int(row["quantity"]) * Decimal(row["unit_price"]) == Decimal(row["amount"]) for row in rows)
        assert sum(Decimal(row["amount"]) for row in rows) == Decimal(values["total"])


def test_some_tables_go_on_over_two_pages(invoices):
    assert {len(pages) for _, _, pages in invoices} == {1, 2}
    assert sum(rows[-1]["description"] not in pages[0] for _, rows, pages in invoices) >= 3


def test_some_descriptions_wrap_and_no_word_overlaps_another_or_leaves_the_paper(folder):
    wrapped, items = 0, table(folder / "train" / "items.csv")
    for path in (folder / "train").glob("*.pdf"):
        rows_of_text = {}
        for page in load_document(path, "never").pages:
            boxes = [word.box for word in page.words]
            assert all(10 < x0 < x1 < page.width - 10 and 10 < y0 < y1 < page.height - 10 for x0, y0, x1, y1 in boxes)
            assert not any(overlap(first, second) for first, second in combinations(boxes, 2))
            for word in page.words:
                rows_of_text.setdefault((page.number, word.line), []).append(word.text)
        lines = "\n".join(map(" ".join, rows_of_text.values()))
        wrapped += sum(row["description"] not in lines for row in items if row["file"] == path.name)
    assert 10 < wrapped < len(items) / 3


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

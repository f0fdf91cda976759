"""A folder of models, `--split` and containers, as `read` and the `Reader` give them."""

import csv
import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from python_calamine import CalamineWorkbook

from tests.commands import printed_by, wukong
from tests.documents.containers import archive, mail, portfolio
from tests.documents.e_invoice_samples import FIELDS, hybrid, ubl
from tests.pipeline.papers import BLANK, data_set, lease, numbered, order, recipe, write
from wukong_reader import InputError, ModelError, Reader, SettingsError, train
from wukong_reader.documents import load as loading
from wukong_reader.extraction import boosting
from wukong_reader.extraction.evidence import linear_fitting
from wukong_reader.pipeline import splitting
from wukong_reader.pipeline.document_types import DocumentType, Likeness
from wukong_reader.results.record import Record

BATCH = [order(100, 2), order(101), lease(100), numbered(recipe()), order(102)]
# The inbox's documents, each with its pages and its type, or with None if it cannot be read.
EXPECTED = [
    ("inbox/batch.pdf", [1, 2], "orders"),
    ("inbox/batch.pdf", [3], "orders"),
    ("inbox/batch.pdf", [4, 5], "leases"),
    ("inbox/batch.pdf", [6], None),
    ("inbox/batch.pdf", [7], "orders"),
    ("inbox/mail.eml/notes.txt", None, None),
    ("inbox/mail.eml/papers.zip/two.pdf", [1, 2], "leases"),
    ("inbox/mail.eml/papers.zip/two.pdf", [4], "orders"),
    ("inbox/portfolio.pdf/one.pdf", [1], "orders"),
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mailroom")
    papers = {"orders": [order(seed, 1 + seed % 2) for seed in range(40)], "leases": list(map(lease, range(20)))}
    settings = {"fields.precision": 0.8, "fields.pretrained": False, "profile.threads": 1}
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(boosting, "ROUNDS", 10)
        patched.setattr(linear_fitting, "MIN_UPDATES", 0)
        for name, some in papers.items():
            train("fields", data=data_set(folder / name, some), out=folder / "models" / name, settings=settings)
    return folder / "models"


@pytest.fixture(scope="module")
def reader(models):
    return Reader.load(models)


@pytest.fixture(autouse=True)
def inbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    write("inbox/batch.pdf", *BATCH)
    two = write(Path("two.pdf"), lease(101), BLANK, order(103)).read_bytes()
    Path("inbox/mail.eml").write_bytes(bytes(mail(("notes.txt", b"notes"), ("papers.zip", archive(("two.pdf", two))))))
    Path("inbox/portfolio.pdf").write_bytes(portfolio(("one.pdf", write(Path("one.pdf"), order(104)).read_bytes())))


def outline(line):
    return line["file"], [page["number"] for page in line["pages"]] if "pages" in line else None, line.get("type")


def values(result):
    return {name: found.value for name, found in result.fields.items()}


def codes(result):
    return {reason.code for reason in result.reasons}


def rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def moved(described, by):
    """Add to every page number in a result's JSON, but not to those of the training pages."""
    if isinstance(described, list):
        return [moved(part, by) for part in described]
    if not isinstance(described, dict) or "similarity" in described:
        return described
    numbers = {key: described[key] + by for key in ("page", "number") if isinstance(described.get(key), int)}
    return {key: moved(part, by) for key, part in described.items()} | numbers


def test_each_part_reads_as_it_would_alone_with_its_own_model(models, reader):
    results = reader.read_all("inbox/batch.pdf", split=True)

    assert [values(result) for result in results] == [paper.values for paper in BATCH]
    assert "accept" in [result.verdict for result in results]
    for result, paper in zip(results, BATCH, strict=True):
        if result.type:
            alone = Reader.load(models / result.type).read(write("alone.pdf", paper), name=result.file)
            assert result.to_json() == moved(alone.to_json(), result.pages[0].number - 1) | {"type": result.type}
            assert "type" not in alone.to_json()
            numbers = {page.number for page in result.pages}
            assert {value.page for found in result.candidates.values() for value in found} <= {*numbers, None}


def test_a_document_like_none_has_no_type_and_no_values(reader):
    result = reader.read(write("cake.pdf", recipe()))

    assert (result.to_json()["type"], result.fields, result.verdict) == (None, {}, "review")
    assert codes(result) == {"unknown_type"} and Record.of(result).restore().to_json() == result.to_json()


def test_the_shipped_model_gets_bills_and_e_invoices_but_not_what_others_know(models, reader):
    printed_by("export", "wukong-invoice", "--out", shutil.copytree(models, Path("all")) / "invoices")
    cake = write(Path("cake.pdf"), recipe()).read_bytes()
    long = ubl([[f"Shelf {number}", "1", "1.00", "1.00"] for number in range(60)]).encode()
    members = {"bill.pdf": hybrid({}), "long.xml": long, "order.pdf": Path("one.pdf").read_bytes(), "cake.pdf": cake}

    results = Reader.load("all").read_all(archive(*members.items()), split=True)

    assert [result.type for result in results] == ["invoices", "invoices", "orders", None]
    assert values(results[1]) == FIELDS and len(results[1].pages) > 1
    assert reader.read(long).type is None


def test_a_gate_that_lets_anything_pass_does_not_take_pages_of_other_words(reader, monkeypatch):
    monkeypatch.setattr(DocumentType, "likeness", lambda *_: Likeness(0.5, 0.5))

    results = [reader.read(write("a.pdf", paper)) for paper in (recipe(), order(101), lease(100))]

    assert [result.type for result in results] == [None, "orders", "leases"]


@pytest.mark.parametrize(("name", "expected"), [("Rechnungen", "Rechnungen"), ("manufacturing", None)])
def test_a_new_senders_invoice_goes_to_the_model_that_is_named_for_invoices(models, name, expected):
    shutil.copytree(models / "orders", Path("named", name))
    reader = Reader.load("named")

    assert reader.read(hybrid({})).type == expected
    assert reader.read(write("lease.pdf", lease(100))).type is None


def test_a_document_like_two_types_has_nothing_accepted(models, reader):
    for name in ("orders", "quotes"):
        shutil.copytree(models / "orders", Path("twins", name))

    result = Reader.load("twins").read("one.pdf")

    assert reader.read("one.pdf").verdict == "accept" and values(result) == order(104).values
    assert "uncertain_type" in codes(result) and not any(found.accepted for found in result.fields.values())


@pytest.mark.parametrize(("log_odds", "count"), [(1, 2), (-1, 1)])
def test_a_doubtful_cut_leaves_nothing_accepted_on_either_side(reader, monkeypatch, log_odds, count):
    path = write("pair.pdf", order(101), order(102))
    assert [result.verdict for result in reader.read_all(path, split=True)] == ["accept", "accept"]
    monkeypatch.setattr(splitting.Boundary, "log_odds", log_odds)

    results = reader.read_all(path, split=True)

    assert len(results) == count and all("uncertain_split" in codes(result) for result in results)
    assert not any(found.accepted for result in results for found in result.fields.values())


def test_without_split_a_second_document_of_another_type_is_noticed(reader):
    result = reader.read(write("pair.pdf", order(101), lease(100)))

    assert [reason.page for reason in result.reasons if reason.code == "several_documents"] == [2]
    assert not any(found.accepted for found in result.fields.values())
    assert "several_documents" not in codes(reader.read(write("single.pdf", order(100, 2))))


def test_given_pages_are_read_with_a_given_type(reader):
    content = Path("inbox/batch.pdf").read_bytes()

    found = reader.read_pages(content, [4, 5])
    forced = reader.read_pages(content, [6], type="orders")

    assert (found.type, values(found), found.fields["court"].page) == ("leases", lease(100).values, 5)
    assert forced.type == "orders" and set(forced.fields) == {"number", "total"} and "unfamiliar" in codes(forced)
    for pages, name, cause in (([8], None, "pages 1 to 7"), ([], None, "pages 1 to 7"), ([1], "x", "leases, orders")):
        with pytest.raises(SettingsError, match=cause):
            reader.read_pages(content, pages, type=name)


def rounded(results):
    """The last digits of a gate's score depend on the number of threads that add it up."""
    return json.loads(json.dumps(results), parse_float=lambda text: round(float(text), 6))


def test_the_reader_the_command_and_their_workers_agree(models, reader):
    wanted = [result.to_json() for result in reader.read_many("inbox", split=True)]

    printed = wukong("read", models, "inbox", "--split", "--workers", 2, expect=1).stdout
    from_bytes = reader.read_all(Path("inbox/mail.eml").read_bytes(), split=True, name="inbox/mail.eml")

    assert list(map(outline, wanted)) == EXPECTED
    assert rounded(list(map(json.loads, printed.splitlines()))) == rounded(wanted)
    assert rounded([result.to_json() for result in reader.read_many("inbox", split=True, workers=1)]) == rounded(wanted)
    assert [result.to_json() for result in from_bytes] == wanted[5:8]
    with pytest.raises(InputError, match="`read_all` reads"):
        reader.read("inbox/mail.eml")


def test_a_run_goes_on_from_any_point_to_the_same_lines(models):
    command = ("read", models, "inbox", "--split", "--out", "out.jsonl", "--resume")
    printed_by(*command, expect=1)
    lines = Path("out.jsonl").read_bytes()
    journal = Path("out.jsonl.resume").read_bytes()
    # An entry's facts begin with its file, so this cuts the journal in each entry in turn.
    ends = [place for place in range(len(journal)) if journal.startswith(b'{"file": ', place)]
    assert len(ends) == len(EXPECTED)

    for count, end in list(enumerate(ends))[1::2]:
        Path("out.jsonl.resume").write_bytes(journal[:end])
        Path("out.jsonl").write_bytes(b"".join(lines.splitlines(keepends=True)[:count]))
        with patch.object(loading, "load_document", wraps=loading.load_document) as load:
            printed_by(*command, expect=1)
        assert Path("out.jsonl").read_bytes() == lines
        assert ("inbox/batch.pdf" in [call.args[0] for call in load.call_args_list]) == (count < len(BATCH))

    Path("inbox/mail.eml").unlink()
    printed_by(*command, expect=1)
    assert Path("out.jsonl").read_bytes() == lines
    with pytest.raises(SettingsError, match="a different --split"):
        printed_by(*(part for part in command if part != "--split"))


def test_the_table_lists_every_document_and_has_a_file_for_each_type(models):
    printed_by("read", models, "inbox", "--split", "--table", "out.csv", "--report", "report", expect=1)

    listed = rows("out.csv")
    assert [(row["file"], row["type"] or None) for row in listed] == [(file, name) for file, _, name in EXPECTED]
    assert [row["pages"] for row in listed[:4]] == ["1 to 2", "3", "4 to 5", "6"] and listed[5]["verdict"] == "error"
    assert [row["court"] for row in rows("out-leases.csv")] == [lease(seed).values["court"] for seed in (100, 101)]
    assert [row["number"] for row in rows("out-orders.csv")] == [order(it).values["number"] for it in range(100, 105)]
    assert Path("report/index.html").read_text().count("data:image/jpeg") == 11


def test_a_workbook_has_a_sheet_for_each_type_whatever_its_name(models):
    names = ["documents", "orders [2024] of the northern branch", "orders [2024] of the northern office"]
    for name, source in zip(names, ("leases", "orders", "orders"), strict=True):
        shutil.copytree(models / source, Path("odd", name))
    reader = Reader.load("odd")

    reader.write_table(reader.read_many("two.pdf", split=True), "out.xlsx", split=True)

    workbook = CalamineWorkbook.from_path("out.xlsx")
    sheets = [workbook.get_sheet_by_index(index).to_python() for index in range(len(workbook.sheet_names))]
    assert [len(sheet) - 1 for sheet in sheets] == [2, 1, 1, 0]
    assert sheets[1][1][:2] == ["two.pdf", "1 to 2"] and lease(101).values["court"] in sheets[1][1]


def test_one_model_splits_too_and_its_table_has_the_pages(models):
    path = write("orders.pdf", order(100, 2), order(101))

    printed = printed_by("read", models / "orders", path, "--split", "--table", "out.csv")

    assert all("type" not in json.loads(line) for line in printed.splitlines())
    expected = [("1 to 2", order(100, 2).values["total"]), ("3", order(101).values["total"])]
    assert [(row["pages"], row["total"]) for row in rows("out.csv")] == expected


def test_what_a_folder_of_models_cannot_do_is_refused(models):
    with pytest.raises(SettingsError, match="is a folder of models"):
        printed_by("read", models, "one.pdf", "--review-queue", "queue")
    (shutil.copytree(models, Path("copy")) / "leases/gate.safetensors").unlink()
    with pytest.raises(ModelError, match="leases: has no gate"):
        Reader.load("copy")

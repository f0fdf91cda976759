import csv
import json
from collections import Counter
from decimal import Decimal
from itertools import combinations

import numpy as np
import pypdfium2 as pdfium
import pytest
from dateutil.parser import parse
from PIL import Image

from tests.datasets.loading import loaded
from wukong_reader.datasets import jsonl
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page.geometry import overlap
from wukong_reader.results import pages_json
from wukong_reader.synth import write_dataset
from wukong_reader.synth.kinds import KINDS
from wukong_reader.synth.templates import templates
from wukong_reader.synth.topics import TOPICS

SPLITS = ("train", "val", "test")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("synth")
    write_dataset(out, 80, seed=3)
    return out


@pytest.fixture(scope="module")
def records(folder):
    return [record for split in SPLITS for record in read_split(folder, split)]


def read_split(folder, split):
    return [json.loads(line) for line in (folder / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()]


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def words_in(box, record):
    return [
        word
        for word in record["pages"][0]["words"]
        if box[0] < sum(word["box"][::2]) / 2 < box[2] and box[1] < sum(word["box"][1::2]) / 2 < box[3]
    ]


def test_each_split_has_its_share_every_kind_and_scans(folder, records):
    for split, size in zip(SPLITS, (64, 8, 8), strict=True):
        listed = read_split(folder, split)
        assert len(listed) == size
        assert {record["label"]["name"] for record in listed} == set(KINDS)
        assert {record["pages"][0]["unit"] for record in listed} == {"pt", "px"}
    labels = {f"{split}{end}" for split in SPLITS for end in (".jsonl", "/values.csv", "/items.csv")}
    assert set(files(folder)) == {record["file"] for record in records} | labels


def test_the_data_set_reader_takes_it(folder):
    for document, record in zip(loaded(jsonl, folder, "test"), read_split(folder, "test"), strict=True):
        assert [entity.text for entity in document.entities] == [entity["text"] for entity in record["entities"]]
        assert document.pages[0].load_image is not None


def test_reading_a_pdf_gives_the_labelled_words(folder, records):
    for record in records:
        if record["file"].endswith(".pdf"):
            assert pages_json(load_document(folder / record["file"], "never"))["pages"] == record["pages"]


def test_a_seed_gives_the_same_bytes_and_another_seed_does_not(tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        write_dataset(tmp_path / name, 9, seed)
    assert files(tmp_path / "first") == files(tmp_path / "again")
    assert not set(files(tmp_path / "first").values()) & set(files(tmp_path / "other").values())


def test_the_test_split_has_templates_of_its_own(folder):
    def looks(split):
        subjects = (pdfium.PdfDocument(path).get_metadata_value("Subject") for path in (folder / split).glob("*.pdf"))
        return {tuple(subject.split("/")[1:4]) for subject in subjects}

    assert looks("test") and not looks("test") & (looks("train") | looks("val"))
    possible = {split: {(t.font, t.placement, t.masthead) for t in templates("form", split)} for split in SPLITS}
    assert [len(possible[split]) for split in SPLITS] == [48, 48, 16]
    assert not possible["test"] & (possible["train"] | possible["val"])


def test_entities_are_separate_runs_of_words(records):
    several_lines = 0
    for record in records:
        words, used = record["pages"][0]["words"], []
        for entity in record["entities"]:
            members = words[entity["words"][0] : entity["words"][-1] + 1]
            assert entity["text"] == " ".join(word["text"] for word in members)
            several_lines += members[0]["line"] != members[-1]["line"]
            used += entity["words"]
        assert used == sorted(set(used))
    assert several_lines >= 10


def test_every_value_is_linked_from_a_key_on_its_left_or_above(records):
    keys = {key.upper() for topic in TOPICS.values() for key in topic.keys.split("|")}
    shared_lines = Counter()
    for record in records:
        entities, words = record["entities"], record["pages"][0]["words"]
        assert sorted(link["to"] for link in record["links"]) == [e["id"] for e in entities if e["label"] == "answer"]
        for link in record["links"]:
            key, value = entities[link["from"]], entities[link["to"]]
            assert key["label"] == "question" and key["text"].rstrip(":").upper() in keys
            beside = key["box"][2] <= value["box"][0] and key["box"][3] > value["box"][1]
            below = abs(key["box"][0] - value["box"][0]) < 3 and 0 < value["box"][1] - key["box"][1] < 50
            assert beside or below
            shared_lines[words[key["words"][-1]]["line"] == words[value["words"][0]]["line"]] += 1
    assert min(shared_lines[True], shared_lines[False]) > 30, "textlines must not give the entities away"


def test_invoices_add_up(records):
    for record in (record for record in records if record["label"]["name"] in ("invoice", "receipt")):
        amounts = [record["entities"][link["to"]]["text"] for link in record["links"][-3:]]
        net, tax, total = (int("".join(filter(str.isdigit, amount))) for amount in amounts)
        assert net + tax == total


def test_the_tables_say_the_same_as_the_json_lines(folder):
    for split in SPLITS:
        values, items = [], []
        for record in read_split(folder, split):
            name, fields = {"file": record["file"].removeprefix(f"{split}/")}, record["fields"]
            items += [name | row for row in fields.pop("items")]
            values.append(name | fields)
        for table, rows in (("values.csv", values), ("items.csv", items)):
            written = list(csv.DictReader((folder / split / table).read_text(encoding="utf-8").splitlines()))
            assert written == [{name: cell or "" for name, cell in row.items()} for row in rows]


def test_the_values_are_those_that_the_page_prints(records):
    for record in records:
        fields, kind, entities = record["fields"], record["label"]["name"], record["entities"]
        printed = {
            entities[it["from"]]["text"].rstrip(":").lower(): entities[it["to"]]["text"] for it in record["links"]
        }
        text = " ".join(word["text"] for word in record["pages"][0]["words"])
        assert fields["issuer"] in text
        assert bool(fields["number"]) == bool(fields["total"]) == (kind in ("invoice", "receipt"))
        assert bool(fields["items"]) == (kind in ("invoice", "receipt", "delivery"))
        dates = [printed[key] for key in ("date", "issued", "date of issue") if key in printed]
        assert [parse(it, dayfirst="/" in it).date().isoformat() for it in dates] == [fields["date"]] * (kind != "form")
        if fields["total"]:
            net, _, total = (Decimal(it.lstrip("$£").replace(",", "")) for it in list(printed.values())[-3:])
            assert (sum(Decimal(row["amount"]) for row in fields["items"]), Decimal(fields["total"])) == (net, total)
            assert fields["number"] == next(iter(printed.values()))


def test_an_answer_is_the_text_in_its_box(records):
    for record in records:
        assert any(answer["text"] is None for answer in record["answers"])
        assert len({answer["question"] for answer in record["answers"]}) == len(record["answers"])
        for answer in record["answers"]:
            if answer["text"] is None:
                assert answer["box"] is answer["page"] is None
            else:
                assert " ".join(word["text"] for word in words_in(answer["box"], record)) == answer["text"]


def test_regions_hold_every_word_but_the_footer_once(records):
    labels = {region["label"] for record in records for region in record["regions"]}
    assert labels == {"text", "title", "list", "table", "figure"}
    for record in records:
        page = record["pages"][0]
        held = [word for region in record["regions"] for word in words_in(region["box"], record)]
        assert all(held.count(word) == 1 for word in page["words"] if word["box"][3] < 0.94 * page["height"])
        if page["unit"] == "pt":
            assert not any(overlap(first["box"], second["box"]) for first, second in combinations(record["regions"], 2))


def test_the_boxes_of_a_scan_lie_on_its_ink(folder, records):
    scans = [record for record in records if record["pages"][0]["unit"] == "px"]
    assert {record["file"][-3:] for record in scans} == {"jpg", "png"}
    for record in scans:
        page = record["pages"][0]
        ink = np.asarray(Image.open(folder / record["file"]).convert("L")) < 175
        assert ink.shape == (page["height"], page["width"])
        assert all(ink[y0:y1, x0:x1].any() for x0, y0, x1, y1 in (word["box"] for word in page["words"]))
        # A strip around a paragraph is blank unless its box has slipped. Blank fields have a line that sticks out.
        for region in (region for region in record["regions"] if region["label"] in ("text", "list")):
            x0, y0, x1, y1 = region["box"]
            inside, around = ink[y0 - 1 : y1 + 1, x0 - 1 : x1 + 1], ink[y0 - 5 : y1 + 5, x0 - 5 : x1 + 5]
            assert inside.sum() >= 0.99 * around.sum() or record["label"]["name"] in ("form", "delivery")


def test_progress_is_told_of_every_page(tmp_path):
    calls = []
    write_dataset(tmp_path, 3, 0, lambda: calls.append(1))
    assert len(calls) == 3
    assert [len(read_split(tmp_path, split)) for split in SPLITS] == [1, 1, 1]


def test_an_interrupted_run_leaves_no_labels_that_could_be_wrong(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    write_dataset(tmp_path, 3, 0)
    with pytest.raises(KeyboardInterrupt):
        write_dataset(tmp_path, 3, 1, interrupt)
    assert all(name.endswith(".pdf") for name in files(tmp_path))


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(SettingsError, match="at least 3"):
        write_dataset(tmp_path, 2, 0)
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: cannot be written"):
        write_dataset(tmp_path / "file", 3, 0)


def test_no_word_overlaps_another_or_leaves_the_paper(records):
    for page in (record["pages"][0] for record in records if record["file"].endswith(".pdf")):
        boxes = [word["box"] for word in page["words"]]
        assert all(10 < x0 < x1 < page["width"] - 10 and 10 < y0 < y1 < page["height"] - 10 for x0, y0, x1, y1 in boxes)
        assert not any(overlap(first, second) for first, second in combinations(boxes, 2))

import math
from dataclasses import replace

import numpy as np
import pytest

from tests.datasets.public_sets import BOXES, CELLS, LINES, SIZE, edit, save, write_ec_funsd, write_funsd, write_sroie
from tests.networks.batching.samples import builder_for
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.field_alignment import with_value_entities
from wukong_reader.errors import InputError
from wukong_reader.metrics.entities import tally_fields
from wukong_reader.page import Link
from wukong_reader.settings import DataSettings

every_set = pytest.mark.parametrize("write", [write_funsd, write_ec_funsd, write_sroie])


def read(root, split="train", **settings):
    return Dataset(root, DataSettings(**settings)).split(split)


def labelled(document):
    return [(entity.label, entity.text) for entity in document.entities]


@every_set
def test_words_lines_and_image(tmp_path, write):
    ((page,),) = (document.pages for document in read(write(tmp_path)))
    expected = [(text, tuple(BOXES[text]), line) for line, texts in enumerate(LINES) for text in texts]
    if write is write_sroie:  # "Name: Zoë Byron" has 15 characters in 140 pixels
        places = [(10 + 140 * start / 15, 10, 10 + 140 * end / 15, 20) for start, end in ((0, 5), (6, 9), (10, 15))]
        expected[:3] = [(text, pytest.approx(box), 0) for text, box in zip(LINES[0], places, strict=True)]
    assert [(word.text, word.box, word.line) for word in page.words] == expected
    assert (page.width, page.height) == page.load_image().size == SIZE


@pytest.mark.parametrize("write", [write_funsd, write_ec_funsd])
def test_entities_and_links_without_the_background(tmp_path, write):
    (document,) = read(write(tmp_path))
    assert labelled(document) == [(label, " ".join(texts)) for label, texts in CELLS[:4]]
    assert document.links == [Link(0, 1), Link(2, 3)]


@every_set
def test_files_as_other_systems_leave_them(tmp_path, write):
    names = ("a b.1", "表格")
    clean, messy = write(tmp_path / "clean", names), write(tmp_path / "我的 data", names)
    for path in [path for path in messy.rglob("*") if path.is_file()]:
        if path.suffix in (".json", ".txt"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
        for litter in (".DS_Store", f"._{path.name}"):
            path.with_name(litter).write_bytes(b"\0\5\x16\7\xff")
        path.rename(path.with_suffix(path.suffix.title() if "表" in path.name else path.suffix.upper()))
    assert [replace(document, file="") for document in read(messy)] == [replace(d, file="") for d in read(clean)]
    assert [document.pages[0].load_image().size for document in read(messy)] == [SIZE, SIZE]


@pytest.mark.parametrize(
    "cells",
    [
        CELLS[::-1],
        [("answer", list(BOXES))],
        [("header", ["Byron", "Name:"]), ("answer", ["9.00", "Thanks", "Zoë"]), ("other", ["Total:"])],
    ],
)
@pytest.mark.parametrize(("boxes", "leaks"), [("line", False), ("word", False), ("entity", True)])
def test_only_entity_boxes_let_the_labels_into_the_input(tmp_path, cells, boxes, leaks):
    builder, rows = builder_for(boxes=boxes), []
    for root in (write_funsd(tmp_path / "given"), write_funsd(tmp_path / "regrouped", cells=cells)):
        (page,) = read(root, boxes=boxes)[0].pages
        tokenised = builder.tokenise(page)
        rows.append(builder.row(tokenised, tokenised.windows[0], builder.image(page), 128))
    is_same = all(np.array_equal(rows[0][name], rows[1][name]) for name in rows[0])
    # The order of whole entities comes from geometry under every protocol.
    assert is_same == (not leaks or cells == CELLS[::-1])


def test_real_forms_do_not_leak_their_entities(real_data, tmp_path):
    random, source = np.random.default_rng(0), real_data / "funsd" / "testing_data"

    def regroup(content):
        words = [word for cell in content["form"] for word in cell["words"]]
        groups = np.array_split(random.permutation(words), 9)
        content["form"] = [{"id": id, "label": "answer", "words": list(group)} for id, group in enumerate(groups)]

    for path in (source / "annotations").glob("*.json"):
        edit(save(tmp_path / "testing_data" / "annotations" / path.name, path.read_text(encoding="utf-8")), regroup)
    (tmp_path / "testing_data" / "images").symlink_to(source / "images")
    assert [form.pages for form in read(tmp_path, "test")] == [form.pages for form in read(source.parent, "test")]


def test_funsd_drops_blank_words_and_the_links_to_them(tmp_path):
    path = write_funsd(tmp_path) / "training_data" / "annotations" / "a.json"
    edit(path, lambda content: content["form"][1].update(words=[{"text": " ", "box": [1, 1, 2, 2]}], label="answer"))
    (document,) = read(tmp_path)
    assert labelled(document) == [("question", "Name:"), ("question", "Total:"), ("answer", "9.00")]
    assert document.links == [Link(2, 3)]


def test_ec_funsds_val_is_its_test_split(tmp_path):
    write_ec_funsd(write_ec_funsd(tmp_path), ["b"], "val")
    assert Dataset(tmp_path, DataSettings()).splits == ["train", "test"]
    assert read(tmp_path, "test")[0].file == str(tmp_path / "images" / "b.png")


def spelt_out(root, text, pieces, entities=()):
    words = [{"id": id, "text": piece, "box": [10 * id, 0, 10 * id + 10, 9]} for id, piece in enumerate(pieces)]
    labels = [{"entity_id": id, "label": "menu.nm", "word_idx": ids} for id, ids in enumerate(entities)]
    content = {"img": {"width": 99, "height": 9}, "document": [{"text": text, "words": words}]}
    save(root / "jsons" / "a.json", content | {"label_entities": labels})
    save(root / "data.val.txt", "images/a.png jsons/a.json\n")
    assert Dataset(root, DataSettings()).splits == ["val"]
    return read(root, "val")[0]


def test_cord_r_joins_characters_into_words(tmp_path):
    document = spelt_out(tmp_path, "Ice tea 2", "Ice tea 2", [[0, 1, 2, 3, 4, 5], [6, 8]])
    assert [(word.text, word.box[::2]) for word in document.pages[0].words] == [
        ("Ice", (0, 30)),
        ("tea", (40, 70)),
        ("2", (80, 90)),
    ]
    assert [entity.text for entity in document.entities] == ["Ice tea", "2"]


def test_words_of_one_letter_are_not_characters(tmp_path):
    assert [word.text for word in spelt_out(tmp_path, "A B C", "ABC").pages[0].words] == ["A", "B", "C"]


def test_sroie_fields_commas_and_glued_values(tmp_path):
    rows = ["ACME, LTD,", "DATE:25/12/2018 10:30.15", "TOTAL:RM9.00"]
    text = "".join(f"0,{20 * n},200,{20 * n},200,{20 * n + 9},0,{20 * n + 9},{row}\n" for n, row in enumerate(rows))
    save(write_sroie(tmp_path) / "train" / "box" / "a.txt", text)
    fields = {"company": " ACME,\xa0LTD,", "date": "25/12/2018", "total": "RM9.00", "address": ""}
    save(tmp_path / "train" / "entities" / "a.txt", fields)
    (document,) = read(tmp_path)
    texts = ["ACME,", "LTD,", "DATE:", "25/12/2018", "10:30.15", "TOTAL:", "RM9.00"]
    assert [word.text for word in document.pages[0].words] == texts
    expected = {"company": "ACME, LTD,", "date": "25/12/2018", "total": "RM9.00"}
    assert dict(labelled(with_value_entities([document])[0])) == expected
    assert {name: label.text for name, label in document.fields.items()} == expected | {"address": None}
    assert document.verbatim


FORM, PAGE, BOX = "training_data/annotations/a.json", "jsons/a.json", "train/box/a.txt"


@pytest.mark.parametrize(
    ("write", "file", "change", "cause"),
    [
        (write_funsd, FORM, b"{", "is not valid JSON"),
        (write_funsd, FORM, b"{}", "'form' is missing"),
        (write_funsd, FORM, '{"é": 1}'.encode("cp1252"), "is not UTF-8"),
        (write_funsd, FORM, lambda it: it["form"][1].update(id=0), "two entities have the id 0"),
        (write_funsd, FORM, lambda it: it["form"][0]["words"][0].update(box=[1, 2, math.nan, 4]), "'Name:' has a"),
        (write_funsd, FORM, lambda it: it["form"][0]["words"][0].update(box=[1, 2, 3, 10**400]), "too large"),
        (write_funsd, "training_data/annotations/b.json", b"{}", "no file of the same name in images"),
        (write_ec_funsd, PAGE, lambda it: it["img"].update(width=0), "measures 0 x 120"),
        (write_ec_funsd, PAGE, lambda it: it["label_entities"][2].update(word_idx=[7]), "entity 2 names a word"),
        (write_ec_funsd, PAGE, lambda it: it["label_entities"][2].update(entity_id=1), "two entities have the id 1"),
        (write_ec_funsd, PAGE, lambda it: it["document"][0]["words"][1].update(box=[math.nan] * 4), "'Zoë' has a"),
        (write_ec_funsd, "data.train.txt", b"a.json\nb.json", "line 2: 'b.json' names no file"),
        (write_sroie, BOX, b"\n1,2,3,4,TOTAL", "line 2 is not eight coordinates"),
        (write_sroie, BOX, b"1,1,nan,1,9,9,1,9,TOTAL", "line 1: 'TOTAL' has a coordinate that is not a number"),
        (write_sroie, BOX, b"", "holds no text"),
        (write_sroie, "train/box/b.txt", b"", "no file of the same name in img"),
        (write_sroie, "train/entities/a.txt", b"[]", "is not a valid SROIE entities file"),
    ],
)
def test_a_fault_names_its_file_and_cause(tmp_path, write, file, change, cause):
    path = write(tmp_path) / file
    edit(path, change) if callable(change) else path.write_bytes(change)
    with pytest.raises(InputError, match=cause) as caught:
        read(tmp_path)
    assert caught.value.file == str(path)


@pytest.mark.parametrize(
    ("name", "layout", "documents", "entities"),
    [("funsd", "funsd", 50, 1998), ("ec-funsd", "ec-funsd", 50, 1969), ("cord-r", "ec-funsd", 100, 1190)],
)
def test_real_test_splits(real_data, name, layout, documents, entities):
    dataset = Dataset(real_data / name, DataSettings())
    found = dataset.split("test")
    assert (dataset.format, len(found), sum(len(one.entities) for one in found)) == (layout, documents, entities)


def test_real_receipts_hold_most_fields_exactly(real_data):
    receipts = read(real_data / "sroie", "test")
    tally = tally_fields((receipt, receipt) for receipt in with_value_entities(receipts))
    assert (tally.gold.total(), tally.predicted.total(), tally.right.total()) == (484, 484, 455)

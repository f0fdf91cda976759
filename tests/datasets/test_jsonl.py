import json
from dataclasses import replace

import pytest
from PIL import Image

from tests.datasets.loading import loaded
from wukong_reader.datasets import jsonl
from wukong_reader.datasets.catalogue import holds
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, GoldAnswer, Label, Link, Page, Region, Word
from wukong_reader.results import Result

WORDS = [{"text": "9.00", "box": [55, 50, 85, 60]}, {"text": "Total", "box": [10, 50, 50, 60]}]
PAGE = {"width": 200, "height": 100, "words": [*WORDS, {"text": "Invoice", "box": [10, 10, 70, 20]}]}


def write(path, *records, **options):
    lines = (record if isinstance(record, str) else json.dumps(record, ensure_ascii=False) for record in records)
    path.write_text("\n".join(lines) + "\n", **{"encoding": "utf-8"} | options)
    return path


def read(folder, *records, **options):
    return loaded(jsonl, write(folder / "set.jsonl", *records, **options), "all")


def test_what_read_prints_comes_back_as_gold(tmp_path):
    words = (Word("b\u2028", (50, 5, 60, 9.5), 0), Word("a", (5, 5, 9, 9), 1))
    pages = [Page(1, 99, 50, "pt", "pdf", (), empty_reason="blank"), Page(2, 99, 50, "pt", "pdf", words, rotation=90)]
    gold = Document(
        file="absent.pdf",
        pages=pages,
        label=Label("memo"),
        entities=[Entity.from_words(7, "key", pages[1], [0]), Entity.from_words(3, "value", pages[1], [1])],
        links=[Link(7, 3)],
        regions=[Region("table", 2, (1, 2, 3, 4))],
        answers=[GoldAnswer("Who?", "a", 2, (5, 5, 9, 9), accepted=("a",)), GoldAnswer("When?", None, None, None)],
    )
    predicted = Result(**vars(gold) | {"entities": [replace(entity, confidence=0.5) for entity in gold.entities]})
    assert read(tmp_path, predicted.to_json() | {"checked": True}, "", encoding="utf-8-sig", newline="\r\n") == [gold]


def test_without_lines_the_words_are_ordered_and_the_labels_follow(tmp_path):
    entities = [{"label": "key", "words": [1]}, {"label": "total", "words": [0]}]
    (document,) = read(tmp_path, {"pages": [PAGE], "entities": entities, "links": [{"from": 0, "to": 1}], "label": "a"})
    assert [(word.text, word.line) for word in document.pages[0].words] == [("Invoice", 0), ("Total", 1), ("9.00", 1)]
    assert document.entities[1] == Entity(id=1, label="total", text="9.00", page=1, box=(55, 50, 85, 60), words=(2,))
    assert (document.links, document.label) == ([Link(0, 1)], Label("a"))


@pytest.mark.parametrize(("name", "unit"), [("scan.tif", "px"), ("scan.pdf", "pt")])
def test_the_file_gives_each_page_its_size_and_image(tmp_path, name, unit):
    (tmp_path / "sub").mkdir()
    first, second = Image.new("L", (200, 100), 255), Image.new("L", (100, 300), 0)
    first.save(tmp_path / "sub" / name, save_all=True, append_images=[second])
    (document,) = read(tmp_path, {"file": f"sub\\{name}", "pages": [{}, {"words": WORDS}]})
    page = document.pages[1]
    assert (page.width, page.height, page.unit, page.load_image().getpixel((9, 9))) == (100, 300, unit, (0, 0, 0))


def test_a_file_and_a_class_are_enough(tmp_path):
    Image.new("L", (200, 100)).save(tmp_path / "a.png")
    (tmp_path / "a.json").write_text('{"rec_texts": ["Memo"], "rec_boxes": [[1, 2, 3, 4]]}')
    (document,) = read(tmp_path, {"file": "a.png", "label": "memo"})
    assert (document.pages[0].words, document.label) == ((Word("Memo", (1, 2, 3, 4), 0),), Label("memo"))


def test_warnings_for_an_error_line_a_wrong_text_and_a_missing_image(tmp_path, caplog):
    record = {"file": "gone.png", "pages": [PAGE], "entities": [{"label": "a", "text": "Total", "words": [0]}]}
    assert len(read(tmp_path, {"schema": 1, "file": "bad.pdf", "error": "cut off"}, record)) == 1
    assert "line 1: skipped, since bad.pdf" in caplog.text
    assert "line 2: entity 0 says 'Total'" in caplog.text
    assert "no image, such as gone.png" in caplog.text


def entities(*listed):
    return {"pages": [PAGE], "entities": [{"label": "a", "words": [0]} | entity for entity in listed]}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"pages": [', "is not valid JSON"),
        ("[1]", "is not a JSON object"),
        ({"schema": 2}, "has schema 2"),
        ({}, "needs `pages` or `file`"),
        ({"file": "gone.png"}, "gone.png does not exist"),
        ({"pages": [PAGE], "entites": []}, "did you mean 'entities'"),
        ({"pages": [{"words": WORDS}]}, "needs `width` and `height`"),
        ({"pages": [PAGE | {"width": 0}]}, "measures 0 x 100"),
        ({"pages": [PAGE | {"number": 2}]}, "is numbered 2"),
        ({"pages": [PAGE | {"words": [{"text": "a", "box": [1, 2, 3]}]}]}, r"pages\[0\].words\[0\].box"),
        ({"pages": [PAGE | {"words": [{"text": "a", "box": [1, 2, 3, float("nan")]}]}]}, "the word 'a'"),
        ({"pages": [PAGE | {"words": [WORDS[0] | {"line": 0}, WORDS[1]]}]}, "every word or for none"),
        (entities({"words": [3]}), "lists word 3, but page 1 has 3 words"),
        (entities({"words": [-1]}), "lists word -1"),
        (entities({"words": []}), r"entities\[0\].words"),
        (entities({}, {"words": [1, 0]}), "entities 0 and 1 overlap at word 0"),
        (entities({"id": 1}, {"words": [1]}), "two entities have the id 1"),
        (entities({"page": 2}), "is on page 2"),
        (entities({}) | {"pages": [PAGE, PAGE]}, "needs `page`"),
        (entities({}) | {"links": [{"from": 0, "to": 5}]}, "no entity has the id 5"),
    ],
)
def test_a_fault_names_file_line_and_cause(tmp_path, record, cause):
    with pytest.raises(InputError, match=rf"set\.jsonl, line 3: .*{cause}"):
        read(tmp_path, {"pages": [PAGE]}, "", record)


def test_layouts(tmp_path):
    assert not holds(tmp_path, "jsonl") and not holds(tmp_path / "absent", "jsonl")
    write(tmp_path / "._mine.jsonl")
    assert jsonl.splits(write(tmp_path / "mine.JSONL")) == jsonl.splits(tmp_path) == ["all"]
    write(tmp_path / "test.jsonl")
    write(tmp_path / "train.jsonl", {"pages": [PAGE]})
    assert jsonl.splits(tmp_path) == ["train", "test"]
    assert [len(loaded(jsonl, tmp_path, split)) for split in ("train", "test")] == [1, 0]

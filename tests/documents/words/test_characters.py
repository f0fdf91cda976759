import json
from dataclasses import replace

import pytest

from wukong_reader.documents.load import load_document
from wukong_reader.documents.words.characters import split_characters
from wukong_reader.documents.words.glyphs import Glyph, join_glyphs
from wukong_reader.page import Document, Entity, Page, Word


def document(*words, rotation=0):
    return Document(file="a.png", pages=[Page(1, 200, 100, "px", "test", words, rotation)])


def placed(document):
    return [(word.text, word.box) for word in document.pages[0].words]


def test_characters_share_the_box_by_their_widths_and_entities_follow():
    given = document(Word("Hi", (0, 0, 9, 9), 0), Word("编号:A12", (10, 20, 90, 40), 1), Word("汉", (0, 50, 9, 60), 2))
    first, second = given.pages[0], replace(given.pages[0], number=2, words=given.pages[0].words[::-1])
    entities = [Entity.from_words(4, "a", second, [2]), Entity.from_words(7, "b", first, [1, 2], 0.5)]
    split = split_characters(replace(given, pages=[first, second], entities=entities))
    assert [(word.text, *word.box[::2], word.line) for word in split.pages[0].words[1:5]] == [
        ("编", 10, 30, 1),
        ("号", 30, 50, 1),
        (":", 50, 60, 1),
        ("A12", 60, 90, 1),
    ]
    assert split.entities == [
        replace(entities[0], words=(5,)),
        replace(entities[1], words=(1, 2, 3, 4, 5), text="编号:A12汉"),
    ]
    assert split_characters(split) is split


def test_spaced_scripts_are_left_alone():
    given = document(Word("New York:", (0, 0, 90, 9), 0), Word("홍길동", (0, 20, 90, 29), 1))
    assert split_characters(given) is given


@pytest.mark.parametrize(
    ("rotation", "box", "first", "second"),
    [
        (0, (10, 20, 30, 60), (10, 20, 30, 40), (10, 40, 30, 60)),  # vertical writing
        (90, (10, 20, 30, 60), (10, 40, 30, 60), (10, 20, 30, 40)),
        (180, (10, 20, 50, 40), (30, 20, 50, 40), (10, 20, 30, 40)),
        (270, (10, 20, 30, 60), (10, 20, 30, 40), (10, 40, 30, 60)),
    ],
)
def test_characters_follow_the_way_that_the_text_runs(rotation, box, first, second):
    split = split_characters(document(Word("民族", box, 0), rotation=rotation))
    assert placed(split) == [("民", first), ("族", second)]


def test_ocr_that_boxes_lines_gives_characters(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps({"rec_texts": ["族 A1", "照片"], "rec_boxes": [[0, 0, 50, 20], [80, 0, 100, 40]]}))
    assert placed(load_document(path)) == [
        ("族", (0, 0, 20, 20)),
        ("A1", (30, 0, 50, 20)),
        ("照", (80, 0, 100, 20)),
        ("片", (80, 20, 100, 40)),
    ]


def test_glyphs_give_the_same_words_as_a_line():
    glyphs = [Glyph(text, (10 * at, 0, 10 * at + 10, 10)) for at, text in enumerate("编号:A12 to:B")]
    words = [(text, *box[::2]) for text, box in join_glyphs(glyphs, 0.3)]
    assert words == [("编", 0, 10), ("号", 10, 20), (":", 20, 30), ("A12", 30, 60), ("to:B", 70, 110)]

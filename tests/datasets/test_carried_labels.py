"""Labels carried to other lines (`data.boxes=entity`) and to other words (`data.words`)."""

from dataclasses import replace

import pytest

from tests.documents.samples import SCAN_WORDS, scan
from tests.networks.batching.samples import page_of, prose
from wukong_reader.datasets import rescanned
from wukong_reader.datasets.cells import entities_as_lines
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Link
from wukong_reader.settings import DataSettings


def document(pages, *labelled, links=()):
    """Each of `labelled` is (label, page number, words)."""
    entities = [Entity.from_words(id, label, pages[at - 1], words) for id, (label, at, words) in enumerate(labelled)]
    return Document(file="a.png", pages=pages, entities=entities, links=links)


def test_each_entity_becomes_a_line_where_its_first_word_was():
    given = document([prose("abcde"), prose("xy", number=2)], ("key", 1, (3, 1)), ("value", 2, (0,)))
    moved = entities_as_lines(given)
    assert [[(word.text, word.line) for word in page.words] for page in moved.pages] == [
        [("a", 0), ("d", 1), ("b", 1), ("c", 0), ("e", 0)],
        [("x", 0), ("y", 1)],
    ]
    assert moved.entities == [replace(given.entities[0], words=(1, 2)), given.entities[1]]


def test_labels_go_to_the_recognised_words_by_overlap(monkeypatch):
    given = prose(["Total:", "9.00", "EUR", "Date:", "missed"])  # 45 wide, every 50
    read = [
        ("Tot", 0, 20),
        ("al:", 22, 45),
        ("9.00EU", 50, 120),
        ("speck", 140, 154),
        ("Oate:", 152, 198),
        ("x", 242, 290),
    ]
    recognised = page_of(*((text, (x0, 0, x1, 15), 0) for text, x0, x1 in read))
    monkeypatch.setattr(rescanned, "recognise_page", lambda file, page: recognised)
    labelled = [("key", 1, (0,)), ("value", 1, (1,)), ("key", 1, (3,)), ("value", 1, (4,))]
    carried = rescanned.with_ocr_words(document([given], *labelled, links=[Link(0, 1), Link(2, 3)]), DataSettings())
    assert [(entity.id, entity.text) for entity in carried.entities] == [(0, "Tot al:"), (1, "9.00EU"), (2, "Oate:")]
    assert (carried.pages, carried.links) == ([recognised], [Link(0, 1)])


def test_recognised_words_are_prepared_before_they_take_their_labels(monkeypatch):
    given = page_of(("民族", (0, 0, 40, 20), 0), ("汉", (40, 0, 60, 20), 0))
    monkeypatch.setattr(rescanned, "recognise_page", lambda file, page: page_of(("民族汉", (0, 0, 60, 20), 0)))

    carried = rescanned.with_ocr_words(document([given], ("key", 1, (0,)), ("value", 1, (1,))), DataSettings())

    assert [(entity.text, entity.words) for entity in carried.entities] == [("民族", (0, 1)), ("汉", (2,))]


def test_through_the_built_in_ocr():
    image, boxes = scan()
    page = page_of(*(("?", box, 0) for box in boxes), width=image.width, height=image.height, load_image=lambda: image)
    carried = rescanned.with_ocr_words(document([page], ("total", 1, (7, 8))), DataSettings())
    assert [word.text for word in carried.pages[0].words] == SCAN_WORDS
    assert [entity.text for entity in carried.entities] == ["Total amount"]
    with pytest.raises(InputError, match=r"a\.png: page 1 has no image"):
        rescanned.with_ocr_words(document([prose("a")]), DataSettings())

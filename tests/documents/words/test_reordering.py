from dataclasses import replace

import pytest

from wukong_reader.documents.words.reordering import in_column_order
from wukong_reader.page import Document, Entity, Page, Word
from wukong_reader.page.geometry import turn


@pytest.mark.parametrize("rotation", [0, 180])
def test_columns_that_the_ocr_read_across_are_read_in_turn(rotation):
    across = [
        Word(f"{side}{row}{place}", turn((x, 14 * row, x + 45, 14 * row + 10), rotation, 500, 100), row)
        for row in range(5)
        for side, left in (("L", 0), ("R", 260))
        for place, x in enumerate(range(left, left + 200, 50))
    ]
    pages = [Page(number, 500, 100, "px", "test", tuple(across), rotation) for number in (1, 2)]
    entities = [Entity.from_words(0, "wrapped", pages[1], [3, 8]), Entity.from_words(1, "right", pages[0], [4])]

    ordered = in_column_order(Document(file="a.pdf", pages=pages, entities=entities))

    for page in ordered.pages:
        assert [word.text for word in page.words] == sorted(word.text for word in across)
        assert [word.line for word in page.words] == [place // 4 for place in range(40)]
    assert ordered.entities == [replace(entities[0], words=(3, 4)), replace(entities[1], words=(20,))]

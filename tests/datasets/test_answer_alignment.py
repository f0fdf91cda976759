import json
import logging

import pytest

from tests.datasets.public_sets import save
from tests.networks.batching.samples import prose
from wukong_reader.datasets.answer_alignment import place_answers
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError
from wukong_reader.page import Document, GoldAnswer
from wukong_reader.page.geometry import union
from wukong_reader.settings import DataSettings


@pytest.mark.parametrize(
    ("accepted", "text", "found"),
    [
        (["1,000"], "pay 1,900 or 1.000 now", range(3, 4)),
        (["1,000"], "1.000 1000 1,000", range(2, 3)),
        (["1,000"], "pay 1, 000", range(1, 3)),
        (["Vanderbilt university"], "at VANDERBILT UNIVERSITY, Nashville", range(1, 3)),
        (["Vanderbilt university"], "at Vanderbllt Univer sity of", range(1, 4)),
        (["New York"], "in NewYork.", range(1, 2)),
        (["7 - 1 - 99"], "on 7-1-99", range(1, 2)),
        (["212-555-1234"], "call 212 555 1234", range(1, 4)),
        (["1/8/93"], "To Date:1/8/93", range(1, 2)),
        (["$500"], "500 units at $ 500 .", range(3, 5)),
        (["Smith"], "Smyth , Smith", range(2, 3)),
        (["Johnson", "J. Johnson"], "J. Johnson", range(1, 2)),
        (["Jonson Ltd", "ACME"], "Johnson Ltd ACME", range(2, 3)),
        (["汉族"], "民 族 汉 族", range(2, 4)),
        (["%"], "in % of", range(1, 2)),
        (["1,000"], "1,900 11,000 1,000.50 10.00", None),
        (["15"], "1.5 1/5 150", None),
        (["March 12, 1986"], "March 13, 1986", None),
        (["May"], "Day Mayor", None),
        (["", " "], "any text", None),
        (["a"], "", None),
    ],
)
def test_the_best_run_of_words_is_found(accepted, text, found):
    page, answer = prose(text.split()), GoldAnswer("?", accepted[0], None, None, accepted=tuple(accepted))

    (placed,) = place_answers([Document(file="", pages=[page], answers=[answer])], "")

    assert placed.answers[0].box == (union(page.words[index].box for index in found) if found else None)


def jsonl_answers(folder, *answers):
    pages = [
        {"width": 99, "height": 99, "words": [{"text": text, "box": [9, top, 50, top + 9]}]}
        for text, top in (("Smyth", 0), ("Smith", 20))
    ]
    path = save(folder / "set.jsonl", json.dumps({"pages": pages, "answers": answers}))
    return Dataset(path, DataSettings()).split("test")[0].answers


def test_json_lines_need_only_a_question_and_its_text(tmp_path, caplog):
    caplog.set_level(logging.INFO, "wukong_reader")
    assert jsonl_answers(
        tmp_path,
        {"question": "Who?", "text": "Mr S.", "accepted": ["smith"], "kinds": ["form"], "id": 7},
        {"question": "First?", "text": "Smith", "page": 1},
        {"question": "Where?", "text": "Paris"},
        {"question": "When?", "text": None},
    ) == [
        GoldAnswer("Who?", "Mr S.", 2, (9, 20, 50, 29), id=7, accepted=("Mr S.", "smith"), kinds=("form",)),
        GoldAnswer("First?", "Smith", 1, (9, 0, 50, 9), accepted=("Smith",)),
        GoldAnswer("Where?", "Paris", None, None, accepted=("Paris",)),
        GoldAnswer("When?", None, None, None),
    ]
    assert "placed 2 of 3 answers" in caplog.text
    with pytest.raises(InputError, match="line 1: the answer to 'Who.' has `accepted` wordings"):
        jsonl_answers(tmp_path, {"question": "Who?", "text": None, "accepted": ["Smith"]})

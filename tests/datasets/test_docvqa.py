from dataclasses import replace

import pytest

from tests.datasets.public_sets import SIZE, edit, save
from wukong_reader.datasets import rescanned
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.errors import InputError
from wukong_reader.page import GoldAnswer, Region, Word
from wukong_reader.settings import DataSettings

# Two columns of five rows, which the OCR reads across.
ROWS = [[f"{side}-{name}" for side in ("left", "right")] for name in ("one", "two", "three", "four", "five")]
QUESTIONS = [
    {"questionId": 5, "question": "Wrapped?", "answers": ["left-one left-two", "x"], "question_types": ["layout"]},
    {"questionId": 6, "question": "Total?", "answers": ["9.00"]},
    {"questionId": 7, "question": "Secret?"},
]


def microsoft_word(text, left, top):
    return {"text": text, "boundingBox": [left, top, left + 130, top, left + 130, top + 10, left, top + 10]}


def write(root, questions="val_v1.0.json", images="documents", ocr="ocr_results"):
    lines = [
        {"words": [microsoft_word(text, 160 * column, 14 * row) for column, text in enumerate(texts)]}
        for row, texts in enumerate(ROWS)
    ]
    page = {"page": 1, "clockwiseOrientation": 359.9, "width": SIZE[0], "height": SIZE[1], "lines": lines}
    save(root / ocr / "ab_1.json", {"status": "Succeeded", "recognitionResults": [page]})
    save(root / images / "ab_1.png", None)
    return save(root / questions, {"data": [item | {"image": "documents/ab_1.png"} for item in QUESTIONS]})


@pytest.mark.parametrize(
    "layout",
    [
        ("val_v1.0.json", "documents", "ocr"),
        ("val/val_v1.0.json", "val/documents", "val/ocr_results"),
        ("spdocvqa_qas/val_v1.0_withQT.json", "spdocvqa_images", "spdocvqa_ocr"),
    ],
)
def test_a_page_holds_its_questions_placed_on_the_words_in_their_final_order(tmp_path, layout):
    for root in (write(tmp_path, *layout), tmp_path):
        dataset = Dataset(root, DataSettings(order="columns"))
        (document,) = dataset.split("val")
        assert (dataset.format, document.pages[0].text_source) == ("docvqa", "azure")
        accepted = ("left-one left-two", "x")
        assert document.answers == [
            GoldAnswer("Wrapped?", accepted[0], 1, (0, 0, 130, 24), id=5, accepted=accepted, kinds=("layout",)),
            GoldAnswer("Total?", "9.00", None, None, id=6, accepted=("9.00",)),
            GoldAnswer("Secret?", None, None, None, id=7, known=False),
        ]


def test_other_words_keep_the_labels_and_may_hold_more_answers(tmp_path, monkeypatch):
    (given,) = Dataset(write(tmp_path), DataSettings()).split("val")
    assert [word.text for word in given.pages[0].words[:2]] == ROWS[0]
    assert [answer.box for answer in given.answers] == [None] * 3
    words = (Word("9.00", (1, 2, 3, 4), 0),)
    monkeypatch.setattr(rescanned, "recognise_page", lambda file, page: replace(page, words=words))
    (read,) = rescanned.reading_words(
        [replace(given, regions=[Region("table", 1, (0, 0, 9, 9))])], DataSettings(words="ocr"), Skipped()
    )
    assert [answer.box for answer in read.answers] == [None, (1, 2, 3, 4), None]
    assert read.regions == [Region("table", 1, (0, 0, 9, 9))]


def test_what_cannot_be_used_says_why(tmp_path):
    path = write(tmp_path)
    dataset = Dataset(tmp_path, DataSettings())
    with pytest.raises(InputError, match="gives answers and no regions"):
        dataset.check_gives("regions")
    edit(path, lambda content: content["data"][1].update(image="documents/gone.png"))
    with pytest.raises(InputError, match="val_v1.0.json: 1 of its 2 pages, such as gone, are not in documents"):
        dataset.split("val")
    edit(path, lambda content: content["data"][1].update(question=None))
    with pytest.raises(InputError, match="question 6 has no text"):
        dataset.split("val")

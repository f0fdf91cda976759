import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.pdf_samples import drawn
from wukong_reader.documents.words.split_line import line_words
from wukong_reader.documents.words.tilt import straightened
from wukong_reader.page import Page, Word
from wukong_reader.page.geometry import turn, union
from wukong_reader.schema.spans import Spans

GOODS = ["Brass hinges", "Drill bits long", "Tape", "Copy paper white boxed", "Sanding discs", "Oak dowels"]
SOURCES = ["word boxes", "tight boxes", "line boxes", "level baselines"]


def invoice(seed):
    """Each line's left, top and text, in letters 6 wide and 12 high. Row n has the amount n,n00.nn."""
    rng = random.Random(seed)
    lines = [(50, 60, "Harbour Supplies Ltd"), (50, 76, "12 Mill Lane Little Marlow"), (400, 60, "Invoice no 4711")]
    pitch = rng.uniform(14, 26)
    for row in range(1, rng.randint(4, 9)):
        top = 200 + pitch * row
        lines += [(50, top, f"#{row} {rng.choice(GOODS)}"), (380, top, "x2"), (500, top, f"{row},{row}00.{row}{row}")]
    return [*lines, (50, 700, "Please pay within thirty days")]


def scanned(lines, degrees, source, seed=0):
    rng = random.Random(seed)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def tilted(box):
        corners = [(x - 300, y - 400) for x in box[::2] for y in box[1::2]]
        return union((x * cos - y * sin + 400, x * sin + y * cos + 500) * 2 for x, y in corners)

    words = []
    for number, (left, top, text) in enumerate(lines):
        box = (left, top, left + 6 * len(text), top + 12)
        if source == "line boxes":
            words += line_words(text, tilted(box), number)
        elif source == "level baselines":
            x0, y0, x1, y1 = tilted(box)
            words += line_words(text, (x0, (y0 + y1) / 2 - 6, x1, (y0 + y1) / 2 + 6), number)
        else:
            for word in line_words(text, box, number):
                x0, y0, x1, y1 = word.box
                if source == "tight boxes":
                    y0 += rng.choice([0, 0, 2.5])
                    y1 -= rng.choice([0, 2.5, 2.5])
                words.append(replace(word, box=tilted((x0, y0, x1, y1))))
    return Page(1, 800, 1000, "px", "ocr", tuple(words))


def assert_rows_hold(texts, boxes):
    middles = dict(zip(texts, np.array(boxes)[:, 1::2].mean(axis=1), strict=True))
    rows = [text[1] for text in texts if text.startswith("#")]
    assert rows and all(abs(middles[f"#{row}"] - middles[f"{row},{row}00.{row}{row}"]) < 6 for row in rows)


@pytest.mark.parametrize("source", SOURCES)
@given(st.integers(0, 999), st.floats(-8, 8))
def test_amounts_stay_in_their_rows(source, seed, degrees):
    page = straightened(scanned(invoice(seed), degrees, source, seed))
    assert_rows_hold([word.text for word in page.words], [word.box for word in page.words])


@pytest.mark.parametrize("source", SOURCES)
@given(st.integers(0, 999), st.floats(-0.1, 0.1))
def test_a_straight_page_is_not_touched(source, seed, degrees):
    page = scanned(invoice(seed), degrees, source, seed)
    assert straightened(page) is page


def test_indented_lines_are_no_tilt():
    page = scanned([(50 + 2 * row, 100 + 20 * row, "One more step") for row in range(12)], 0, "word boxes")
    assert straightened(page) is page


@pytest.mark.parametrize("count", [0, 1, 9])
def test_words_without_a_size_are_left(count):
    page = Page(1, 10, 10, "px", "ocr", tuple(Word("a", (1, 1, 1, 1), line) for line in range(count)))
    assert straightened(page) is page


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_fields_see_straight_rows_and_give_boxes_as_displayed(rotation):
    upright = scanned(invoice(1), 3, "word boxes")
    words = tuple(replace(word, box=turn(word.box, -rotation, 800, 1000)) for word in upright.words)
    width, height = (1000, 800) if rotation % 180 else (800, 1000)
    page = Page(1, width, height, "px", "ocr", words, rotation)
    spans = Spans([page])
    assert_rows_hold(spans.words, spans.boxes)
    place = next(spans.place(span) for span in range(len(spans)) if spans.text_of(span) == "2,200.22")
    assert place.box == pytest.approx(page.words[place.words[0]].box)


def test_a_tilted_text_layer_is_straightened(tmp_path):
    def draw(canvas):
        canvas.rotate(3)
        for left, top, text in invoice(2):
            canvas.drawString(left, 760 - top, text)

    spans = Spans([drawn(tmp_path, draw, size=(595, 842))])
    assert_rows_hold(spans.words, spans.boxes)

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.errors import InputError
from wukong_reader.page import Word
from wukong_reader.system import limits


def page_of(boxes, width=600, height=800):
    words = [Word(f"w{index}", box, 0) for index, box in enumerate(boxes)]
    return assemble_page("form.json", words, width=width, height=height, text_source="test")


def test_boxes_are_ordered_and_clamped_with_one_counted_warning(caplog):
    page = page_of([(357, 707, 473, 683), (-3, 10, 50, 30), (1, 2, 3, 4)])
    assert [word.box for word in page.words] == [(357, 683, 473, 707), (0, 10, 50, 30), (1, 2, 3, 4)]
    assert caplog.messages == ["form.json: page 1: ordered or clamped 2 of 3 boxes"]


@given(st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 4), max_size=5))
def test_every_word_ends_up_on_the_page(boxes):
    words = page_of(boxes).words
    assert len(words) == len(boxes)
    assert all(0 <= x0 <= x1 <= 600 and 0 <= y0 <= y1 <= 800 for x0, y0, x1, y1 in (word.box for word in words))


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_coordinate_that_is_no_number_names_the_file_and_the_word(value):
    with pytest.raises(InputError, match=r"form\.json.*'w1'"):
        page_of([(1, 2, 3, 4), (1, value, 3, 4)])


def test_a_page_without_width_is_refused():
    with pytest.raises(InputError, match=r"form\.json: page 1 measures 0 x 800"):
        page_of([], width=0)


def test_the_word_limit_is_exact():
    assert len(page_of([(1, 2, 3, 4)] * limits.MAX_PAGE_WORDS).words) == 50_000
    with pytest.raises(InputError, match="50,001 words, over the limit of 50,000"):
        page_of([(1, 2, 3, 4)] * (limits.MAX_PAGE_WORDS + 1))

"""Boxes against the sets of pixels that they cover."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from wukong_reader.page.geometry import area, iou, overlap, turn, union

WIDTH, HEIGHT = 12, 7


@st.composite
def boxes(draw, least=0):
    x0, y0 = draw(st.integers(0, WIDTH - least)), draw(st.integers(0, HEIGHT - least))
    return x0, y0, draw(st.integers(x0 + least, WIDTH)), draw(st.integers(y0 + least, HEIGHT))


def pixels(box):
    return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}


def drawn(*boxes):
    image = Image.new("L", (WIDTH, HEIGHT))
    for box in boxes:
        image.paste(255, box)
    return image


@given(boxes(), boxes())
def test_areas_count_pixels(first, second):
    both, either = pixels(first) & pixels(second), pixels(first) | pixels(second)
    assert area(first) == len(pixels(first))
    assert overlap(first, second) == len(both)
    assert iou(first, second) == pytest.approx(len(both) / max(len(either), 1))


@given(st.lists(boxes(least=1), min_size=1, max_size=4))
def test_a_union_bounds_all_the_ink(members):
    assert union(iter(members)) == drawn(*members).getbbox()


@given(boxes(least=1), st.sampled_from([0, 90, 180, 270, 360, -90, -270]))
def test_a_box_turns_with_its_image_and_back(box, degrees):
    turned = drawn(box).rotate(-degrees, expand=True)
    assert turn(box, degrees, WIDTH, HEIGHT) == turned.getbbox()
    assert turn(turned.getbbox(), -degrees, *turned.size) == box

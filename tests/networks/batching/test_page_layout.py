"""A page's layout, and the buckets that are read from it."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.networks.batching.samples import form, page_of
from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.networks.batching.local_geometry import (
    BUCKETS,
    GEOMETRY_FEATURES,
    SHAPE_FEATURES,
    geometry_buckets,
    shape_buckets,
)

INF = np.inf
sides = st.lists(st.sampled_from([0, 0.001, 5, 20, 500, 999.9, 1000]), min_size=2, max_size=2).map(sorted)
boxes = st.tuples(sides, sides).map(lambda xy: (xy[0][0], xy[1][0], xy[0][1], xy[1][1]))
pages = st.lists(st.tuples(st.text("aA1:. 发", max_size=4), boxes, st.integers(-2, 4)), max_size=8)


def test_lines_their_neighbours_and_the_gaps():
    layout = PageLayout.of(form())
    assert layout.line_boxes[0].tolist() == [100, 100, 200, 110]
    assert layout.neighbours.tolist() == [
        [-1, 1, -1, 2],
        [0, -1, -1, 3],
        [-1, 3, 0, 4],
        [2, -1, 1, -1],
        [-1, -1, 2, -1],
    ]
    assert layout.gaps[2].tolist() == [INF, 80, 20, 260]
    assert layout.on_grid(np.array([[-3, 130, 160.4, 501]])).tolist() == [[0, 260, 160, 1000]]


def test_any_line_numbers_will_do():
    page = page_of(*(("a", (0, 0, 1, 1), line) for line in (70, -5, 70, 3)))
    assert PageLayout.of(page).line_of.tolist() == [0, 1, 0, 2]


def test_a_grid_of_more_lines_than_are_compared_at_once():
    cells = [(row, column) for row in range(30) for column in range(20)]
    page = page_of(*(("a", (50 * c, 30 * r, 50 * c + 40, 30 * r + 10), 20 * r + c) for r, c in cells))
    around = [[(r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)] for r, c in cells]
    number = {cell: index for index, cell in enumerate(cells)}
    assert PageLayout.of(page).neighbours.tolist() == [[number.get(cell, -1) for cell in four] for four in around]


@given(pages)
def test_buckets_stay_inside_their_tables(words):
    layout = PageLayout.of(page_of(*words))
    with np.errstate(all="raise"):
        buckets = np.hstack([geometry_buckets(layout), shape_buckets([text for text, _, _ in words], layout)])
    assert buckets.shape == (len(words), GEOMETRY_FEATURES + SHAPE_FEATURES)
    assert ((buckets >= 0) & (buckets < BUCKETS)).all()


def test_buckets_do_not_depend_on_the_resolution():
    page = form()
    words = tuple(replace(word, box=tuple(4 * value for value in word.box)) for word in page.words)
    larger = replace(page, width=4000, height=2000, words=words)
    assert (geometry_buckets(PageLayout.of(larger)) == geometry_buckets(PageLayout.of(page))).all()


def test_the_buckets_that_saved_models_rely_on():
    """For "9.00". Words are 10 high, so a distance d is in bucket 12 ± round(2 log2(1 + 0.15 d)), within 1..23."""
    page = form()
    assert geometry_buckets(PageLayout.of(page))[4].tolist() == [
        *(19, 12, 3, 23),  # 80 across and 0 down from the word before; 170 back and 280 down to the next
        4,  # both first and last in its line
        *(21, 3),  # its line starts 140 right of the one before, and the next 130 left of it
        *(2, 1),  # the line before is its left neighbour, and the next is no neighbour
        *(18, 15, 1),  # its line is 40 by 10, with one word
        *(3, 3, 4),  # left edge, centre and top on the page
        12,  # of the usual height
        *(19, 0, 16, 0),  # gaps: 80 left, 20 above
        15,  # indented by 10 from the line above
    ]
    digits, capitals, title_with_colon = 1, 5, 13
    shapes = shape_buckets([word.text for word in page.words], PageLayout.of(page))
    assert shapes[4].tolist() == [digits, digits, 1, title_with_colon, 0, capitals, 0, 0]
    assert shapes[:, 0].tolist() == [6, 14, 5, 13, 1, 21]

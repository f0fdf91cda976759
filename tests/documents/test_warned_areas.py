from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.documents.warned_areas import MAX_AREAS, separate_areas
from wukong_reader.page.geometry import union

PLACES = st.floats(0, 1000)
SIZES = st.floats(0, 80)
BOXES = st.builds(lambda x, y, width, height: (x, y, x + width, y + height), PLACES, PLACES, SIZES, SIZES)


@given(st.lists(BOXES, max_size=60))
def test_a_few_areas_cover_every_box(boxes):
    areas = separate_areas(boxes)
    assert len(areas) <= min(MAX_AREAS, len(boxes))
    assert all(any(union([box, area]) == area for area in areas) for box in boxes)


def test_neighbours_are_joined_and_distant_boxes_are_not():
    boxes = [(10, 700, 90, 710), (10, 10, 50, 20), (53, 10, 90, 20)]
    assert separate_areas(boxes) == [(10, 10, 90, 20), (10, 700, 90, 710)]

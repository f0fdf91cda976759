import json
import re
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.documents.words.reading_order import order_lines
from wukong_reader.documents.words.textlines import arrange
from wukong_reader.page import Word


def typed(*rows, slope=0.0):
    """Words where a typewriter would put them."""
    return [
        Word(word[0], (6 * word.start(), top, 6 * word.end(), top + 10), 0)
        for number, row in enumerate(rows)
        for word in re.finditer(r"\S+", row)
        for top in [13 * number + slope * 6 * word.start()]
    ]


def lines_of(words):
    lines = groupby(arrange(words), key=lambda place: place[1])
    return [" ".join(words[index].text for index, _ in line) for _, line in lines]


def test_lines_break_at_wide_gaps_and_rows_read_across():
    words = typed("Full name:    Ada Byron", "Born:         10 December")
    assert lines_of(words) == ["Full name:", "Ada Byron", "Born:", "10 December"]


def test_a_wrapped_cell_stays_whole():
    words = typed("Steel bolts with    4    8.00", "washers", "Nuts                2    1.00")
    assert lines_of(words) == ["Steel bolts with", "washers", "4", "8.00", "Nuts", "2", "1.00"]


def test_a_table_with_empty_cells_still_reads_in_rows():
    words = typed("Item    Qty    Tax    Sum", "Nuts    2             1.00", "Bolt    4             8.00")
    assert lines_of(words) == ["Item", "Qty", "Tax", "Sum", "Nuts", "2", "1.00", "Bolt", "4", "8.00"]


def test_addresses_side_by_side_stay_whole():
    words = typed("Bill to:        Ship to:", "Ada Byron       Alan Kay", "1 High St       2 Low Rd")
    assert lines_of(words) == ["Bill to:", "Ada Byron", "1 High St", "Ship to:", "Alan Kay", "2 Low Rd"]


def test_an_address_beside_keys_and_values_stays_whole():
    words = typed("Ada Byron      Date:    1 May", "1 High St      Order:   77")
    assert lines_of(words) == ["Ada Byron", "1 High St", "Date:", "1 May", "Order:", "77"]


@pytest.mark.parametrize("count", [2, 3])
def test_columns_of_prose_are_read_in_turn_under_their_title(count):
    title = "A title that is long enough to run across every one of the page's columns"
    columns = [[f"this is line {row} of column {column}" for row in range(6)] for column in range(count)]
    words = typed(title, *("    ".join(row) for row in zip(*columns, strict=True)))
    assert lines_of(words) == [title, *(line for column in columns for line in column)]


@pytest.mark.parametrize("slope", [-0.03, 0.03])
def test_a_tilted_scan_reads_like_a_straight_one(slope):
    rows = [f"a rather long description of item {row}{' ' * 40}{row}.00" for row in range(5)]
    assert lines_of(typed(*rows, slope=slope)) == lines_of(typed(*rows))


def test_a_watermark_joins_no_line():
    words = [*typed("Service             Price", "", "Design              85.00"), Word("Paid", (45, -20, 118, 60), 0)]
    assert sorted(lines_of(words)) == ["85.00", "Design", "Paid", "Price", "Service"]


def test_order_lines_needs_only_boxes():
    assert order_lines([(0, 40, 50, 50), (100, 1, 150, 11), (0, 2, 50, 12)]) == [2, 1, 0]
    assert order_lines([]) == arrange([]) == []


@st.composite
def scattered_words(draw):
    x, y, width, height = (draw(st.integers(0, most)) for most in (200, 60, 150, 14))
    return Word(draw(st.sampled_from(["a", "key:", ""])), (x, y, x + width, y + height), draw(st.integers(0, 3)))


@given(st.lists(scattered_words(), max_size=40), st.randoms(use_true_random=False))
def test_every_word_is_placed_once_whatever_the_order_given(words, random):
    shuffled = [Word(word.text, word.box, 0) for word in random.sample(words, len(words))]
    places = arrange(words)
    assert sorted(index for index, _ in places) == list(range(len(words)))
    assert all(second - first in (0, 1) for first, second in pairwise([0, *(line for _, line in places)]))
    assert [(words[i].text, words[i].box, line) for i, line in places] == [
        (shuffled[i].text, shuffled[i].box, line) for i, line in arrange(shuffled)
    ]


def test_funsd_entities_come_out_as_runs(real_data):
    whole = []
    for path in (real_data / "funsd/testing_data/annotations").glob("*.json"):
        words, entities = [], []
        for entity in json.loads(path.read_bytes())["form"]:
            members = [Word(word["text"], tuple(word["box"]), 0) for word in entity["words"] if word["text"].strip()]
            if members and entity["label"] != "other":
                entities.append(range(len(words), len(words) + len(members)))
            words += members
        place = {index: place for place, (index, _) in enumerate(arrange(words))}
        whole += [all(place[b] == place[a] + 1 for a, b in pairwise(entity)) for entity in entities]
    print(f"{sum(whole)} of {len(whole)} entities are runs")
    assert sum(whole) / len(whole) > 0.94


def test_lines_agree_with_ec_funsd(real_data):
    same = total = 0
    for name in (real_data / "ec-funsd/data.val.txt").read_text().split():
        gold = [line["words"] for line in json.loads((real_data / "ec-funsd/jsons" / name).read_bytes())["document"]]
        words = [Word(word["text"], tuple(word["box"]), 0) for line in gold for word in line]
        lines = groupby(arrange(words), key=lambda place: place[1])
        found = {tuple(words[index].box for index, _ in line) for _, line in lines}
        same += len(found & {tuple(tuple(word["box"]) for word in line) for line in gold})
        total += len(found) + len(gold)
    print(f"line F1 {2 * same / total:.3f}")
    assert 2 * same / total > 0.8

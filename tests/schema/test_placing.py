from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.extraction.samples import page_of
from tests.tables import items_table
from wukong_reader.documents.words.characters import split_characters
from wukong_reader.page import Document, FieldValue
from wukong_reader.page.geometry import turn
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.placing import place_labels
from wukong_reader.schema.spans import Spans
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import FieldSpec, Schema


def places(label, type, *pages, verbatim=False):
    schema = Schema(locale="en_US", fields=(FieldSpec(name="it", type=type),))
    document = split_characters(
        Document(file="", pages=pages, fields={"it": FieldValue(text=label)}, verbatim=verbatim)
    )
    return place_labels(typed_labels([document], schema)[0], schema).fields["it"]


@pytest.mark.parametrize(
    ("label", "type", "line", "printed"),
    [
        ("58213", "text", "Invoice No:58213, page 1", ["58213"]),
        ("1880", "amount", "Total $1,880.00 net 1,598.00", ["$1,880.00"]),
        ("2020-02-03", "date", "Flight 2/3/20-2/9/20", ["2/3/20"]),
        ("2020-02-09", "date", "Flight 2/3/20 -2/9/20", ["2/9/20"]),
        ("1983-12-01", "date", "on December 1, 1983.", ["December 1, 1983"]),
        ("Acme, Inc.", "text", "To: ACME, INC. (agent)", ["ACME, INC."]),
        ("9", "amount", "9.00 paid 19.00 and 9.00", ["9.00", "9.00"]),
        ("张三", "text", "姓名：张三男", ["张三"]),
        ("☑", "text", "Paid ☑ Due ☐", ["☑"]),
        ("100.00", "amount", "Credit -100.00", []),
        ("5.00", "amount", "Pay 500", []),
        ("2020-05-19", "date", "From 05/18/20", []),
        ("8213", "text", "No:58213", []),
    ],
)
def test_a_label_is_found_where_its_value_is_printed_and_nowhere_else(label, type, line, printed):
    found = places(label, type, page_of((line, 10, 10)))

    assert [place.text for place in found if place.exact] == printed


def test_a_value_inside_a_word_gets_its_share_of_the_box_on_any_page_at_any_rotation():
    second = page_of(("No:58213", 100, 200), number=2)
    words = tuple(replace(word, box=turn(word.box, 270, 600, 800)) for word in second.words)
    turned = replace(second, width=800, height=600, words=words, rotation=90)

    (upright,), (sideways,) = (places("58213", "text", page_of(("Cover", 9, 9)), page) for page in (second, turned))

    assert (upright.page, upright.box, upright.words) == (2, (118, 200, 148, 210), (0,))
    assert sideways.box == turn(upright.box, 270, 600, 800)


def test_a_value_runs_down_its_column_past_the_lines_that_are_read_in_between():
    page = page_of(("12 Mill Lane", 10, 10), ("Ship by road", 300, 10), ("Leeds LS1", 10, 22), ("Net terms", 300, 22))

    (place,) = places("12 Mill Lane, Leeds LS1", "text", page)

    assert (place.text, place.words, place.exact) == ("12 Mill Lane Leeds LS1", (0, 1, 2, 6, 7), True)


def test_a_misread_text_is_placed_but_not_exactly():
    (place,) = places("Popular Book Co", "text", page_of(("POPULAR B00K CO receipt", 10, 10)))

    assert (place.text, place.exact) == ("POPULAR B00K CO", False)


def test_a_verbatim_label_takes_only_the_places_that_are_written_like_it():
    page = page_of(("Total RM 9.00", 10, 10), ("Cash 9.00", 10, 30))

    assert [place.text for place in places("RM 9.00", "amount", page, verbatim=True)] == ["RM 9.00"]
    assert len(places("RM 9.00", "amount", page)) == 2


def test_rows_with_equal_numbers_each_take_the_cells_beside_their_description():
    columns = (FieldSpec(name="what"), FieldSpec(name="price", type="amount"), FieldSpec(name="amount", type="amount"))
    schema = Schema(locale="en_US", tables=items_table(*columns))
    rows = [("Total", 10), ("March rent", 30), ("April rent", 50)]
    page = page_of(*(line for what, y in rows for line in ((what, 10, y), ("93.31", 300, y), ("93.31", 400, y))))
    items = [
        {"what": FieldValue(text=what), "price": FieldValue(text="93.31"), "amount": FieldValue(text="93.31")}
        for what in ("April rent", "March rent")
    ]
    items.append({"what": FieldValue(text="Deposit"), "price": FieldValue(), "amount": FieldValue(text="700")})

    found = place_labels(
        typed_labels([Document(file="", pages=[page], tables={"items": items})], schema)[0], schema
    ).tables["items"]

    corners = [{name: place.box[:2] for name, place in row.items()} for row in found]
    assert corners == [{"what": (10, y), "price": (300, y), "amount": (400, y)} for y in (50, 30)] + [{}]


WORDS = st.text("ab1:$-., /", min_size=1, max_size=14)


@given(st.lists(st.tuples(WORDS, st.integers(0, 400), st.integers(0, 60)), max_size=6))
def test_every_span_spells_its_words_within_their_box_and_every_short_run_is_a_span(lines):
    page = page_of(*lines)
    spans = Spans([page])
    texts = {(spans.text_of(span), tuple(spans.words_of(span).tolist())) for span in range(len(spans))}

    for span in range(0, len(spans), 7):
        place, (left, top, right, bottom) = spans.place(span), spans.place(span).box
        words = [page.words[index] for index in place.words]
        assert place.text in " ".join(word.text for word in words)
        assert min(it.box[0] for it in words) <= left < right <= max(it.box[2] for it in words) + 1e-9 and top < bottom
    for first in range(len(page.words)):
        for last in range(first, min(first + 3, len(page.words))):
            assert (" ".join(it.text for it in page.words[first : last + 1]), tuple(range(first, last + 1))) in texts


@pytest.mark.parametrize(
    ("text", "type", "value"),
    [
        ("HAY 27*1991", "date", "1991-05-27"),
        ("Fetiruary 24, 1994", "date", "1994-02-24"),
        ("1O/12/2O19", "date", "2019-10-12"),
        ("1,2O0.00", "amount", "1200.00"),
        ("3,019 63", "amount", "3019.63"),
        ("Jux 4, 1990", "date", None),
        ("Room 12, 1990", "date", None),
        ("Box 4370", "amount", None),
    ],
)
def test_a_garbled_value_is_guessed_only_where_one_reading_fits(text, type, value):
    assert kind_named(type).repair(text, "en_US") == value

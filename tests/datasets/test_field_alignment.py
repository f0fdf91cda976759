import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.batching.samples import page_of, prose
from wukong_reader.datasets.field_alignment import align_fields

words = st.lists(st.text("AB19./", min_size=1, max_size=5), min_size=1, max_size=12)


def receipt(*rows):
    places = [(text, column, line) for line, row in enumerate(rows) for column, text in enumerate(row.split())]
    return page_of(*((text, (90 * x, 20 * y, 90 * x + 80, 20 * y + 15), y) for text, x, y in places))


def aligned(page, **fields):
    return {entity.label: (entity.text, page.words[entity.words[0]].line) for entity in align_fields(page, fields)}


@given(words, words, words)
def test_a_value_that_is_on_the_page_is_found_exactly(before, value, after):
    (entity,) = align_fields(prose([*before, *value, *after]), {"company": " ".join(value)})
    assert entity.text.replace(" ", "") == "".join(value)


@given(words, st.dictionaries(st.sampled_from(["company", "date", "address", "total"]), words.map(" ".join)))
def test_fields_are_runs_that_share_no_word(texts, fields):
    fields = fields | {"whole": " ".join(texts), "part": texts[0]}
    entities = align_fields(prose(texts), fields)
    taken = [index for entity in entities for index in entity.words]
    assert taken == sorted(set(taken))
    assert all(entity.words == tuple(range(entity.words[0], entity.words[-1] + 1)) for entity in entities)


def test_misread_and_respaced_text_is_found_across_lines():
    page = receipt("ACME TRADlNG", "NO.12, JALAN DEDAP,", "81100 JOHOR", "TEL 07-123")
    assert aligned(page, company="ACME TRADING", address="NO. 12, JALAN DEDAP 81100 JOHOR", date="1/2/18") == {
        "company": ("ACME TRADlNG", 0),
        "address": ("NO.12, JALAN DEDAP, 81100 JOHOR", 1),
    }


@pytest.mark.parametrize(("value", "near"), [("25/12/2018", "26/12/2018"), ("9.00", "19.00"), ("109.00", "109.50")])
def test_a_number_with_a_wrong_digit_is_not_the_value(value, near):
    assert aligned(receipt(f"TOTAL {near}"), total=value) == {}


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (["TEA 9.00", "SUBTOTAL 9.00", "TOTAL 9.00", "CASH 9.00"], 2),
        (["TOTAL 9.00", "Grand Total 9.00", "AMOUNT PAID 9.00"], 1),
        (["CASH 9.00", "TEA 9.00"], 1),
    ],
)
def test_the_words_of_its_row_tell_the_total(rows, line):
    assert aligned(receipt(*rows), total="9.00") == {"total": ("9.00", line)}


def test_a_longer_field_keeps_its_words():
    page = receipt("LOT 5, SUNWAY MALL, JALAN PUTRA", "SUNWAY MALL")
    found = aligned(page, company="SUNWAY MALL,", address="LOT 5, SUNWAY MALL, JALAN PUTRA")
    assert found["company"] == ("SUNWAY MALL", 1)

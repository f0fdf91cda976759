from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.documents.words.reordering import in_key_order
from wukong_reader.page import Document, Entity, Page, Word


def page_of(*lines):
    """Each line is its text, its left edge and its row."""
    words = [
        Word(text, (left + 20 * at, 12 * row, left + 20 * at + 18, 12 * row + 10), number)
        for number, (line, left, row) in enumerate(lines)
        for at, text in enumerate(line.split())
    ]
    return Page(1, 600, 600, "px", "given", tuple(words))


def text_after(*lines):
    return " ".join(word.text for word in in_key_order(Document(file="", pages=[page_of(*lines)])).pages[0].words)


def test_values_under_a_row_of_headings_follow_their_own():
    lines = ("Date", 0, 0), ("Invoice no", 200, 0), ("11/20/96", 0, 1), ("3750", 200, 1)

    assert text_after(*lines) == "Date 11/20/96 Invoice no 3750"


def test_a_column_of_values_joins_the_keys_on_its_left_and_not_the_heading_above():
    lines = ("Amount", 200, 0), ("Tax", 0, 1), ("Total", 0, 2), ("1.00", 200, 1), ("9.00", 200, 2)

    assert text_after(*lines) == "Amount Tax 1.00 Total 9.00"


def test_a_figure_far_below_stays_where_it_is():
    assert text_after(("Notes", 0, 0), ("Terms", 200, 0), ("1234", 0, 9)) == "Notes Terms 1234"


@given(
    st.lists(
        st.tuples(st.sampled_from(["Total due", "No:", "12.50", "3 May 20"]), st.integers(0, 500), st.integers(0, 5)),
        min_size=1,
    )
)
def test_every_word_stays_once_and_an_entity_keeps_its_own(lines):
    page = page_of(*lines)
    entity = Entity.from_words(0, "a", page, [len(page.words) - 1])

    ordered = in_key_order(Document(file="", pages=[page], entities=[entity]))

    words = ordered.pages[0].words
    assert sorted((it.text, it.box) for it in words) == sorted((it.text, it.box) for it in page.words)
    assert [it.line for it in words] == sorted(it.line for it in words)
    assert words[ordered.entities[0].words[0]].box == entity.box

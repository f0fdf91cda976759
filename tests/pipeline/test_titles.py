import pytest

from wukong_reader.page import Page, Word
from wukong_reader.pipeline.titles import Kind, kind_of_page

PROSE = "The tenant shall pay each invoice that the landlord sends within thirty days of its date"


def page_of(*lines, width=500):
    """Each line is its text and its height. A row of figures gives the page's text its width."""
    words = [Word("1.00", (left, 700, left + 20, 710), 99) for left in range(0, width, width // 12)]
    for number, (text, height) in enumerate(lines):
        for place, word in enumerate(text.split()):
            words.append(Word(word, (25 * place, 40 * number, 25 * place + 20, 40 * number + height), number))
    return Page(1, 600, 800, "pt", "pdf", tuple(words))


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        (page_of(("Your order 4711", 12), ("Schlussrechnung Nr. 9", 10)), Kind.INVOICE),
        (page_of(("ORDER", 20), ("Invoice address", 10)), Kind.OTHER),
        (page_of(("Contract 4711", 10), ("Bill To:", 10)), Kind.OTHER),
        (page_of((PROSE, 10)), Kind.OTHER),
        (page_of(("Payment Receipt", 20)), Kind.RECEIPT),
        (page_of(("TAX INVOICE", 10), width=200), Kind.RECEIPT),
        (page_of(("Order 17", 10), width=200), Kind.UNTITLED),
        (page_of(("Harbour Tools", 20)), Kind.UNTITLED),
    ],
)
def test_a_page_is_what_its_largest_title_says(page, kind):
    assert kind_of_page(page) is kind

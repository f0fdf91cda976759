from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.extraction.samples import page_of
from wukong_reader.extraction.folds import FINAL, Folds
from wukong_reader.extraction.senders import Signatures
from wukong_reader.page import Document


def letter(sender, number=0):
    """A sender prints its own twelve words, and each of its letters has six more."""
    words = [
        "".join(random.choices("abcdefgh", k=7))
        for random, count in [(Random(sender), 12), (Random(f"{sender} {number}"), 6)]
        for _ in range(count)
    ]
    return Document(file="", pages=[page_of(*((word, 40, 20 * row) for row, word in enumerate(words)))])


def test_documents_are_grouped_by_sender_and_a_new_one_is_not_known():
    senders = [1, 2, 1, 3, 2, 1]
    signatures = Signatures.of([letter(sender, number) for number, sender in enumerate(senders)])

    found = signatures.senders()

    assert np.array_equal(found[:, None] == found, np.equal.outer(senders, senders))
    assert [signatures.knows(letter(sender, 99)) for sender in (1, 3, 4)] == [True, True, False]
    assert not signatures.knows(Document(file="", pages=[page_of(("12 34", 5, 5))]))


def test_the_same_words_in_another_layout_are_another_sender():
    words = ["Invoice", "Date", "Total", "Due", "Tax", "Net"]
    left, right = (
        Document(file="", pages=[page_of(("1", 0, 0), ("1", 590, 0), *((it, x, 20 * n) for n, it in enumerate(words)))])
        for x in (40, 400)
    )

    assert Signatures.of([left]).knows(left) and not Signatures.of([left]).knows(right)


@given(st.lists(st.integers(0, 6), min_size=5, max_size=40))
def test_no_model_is_tried_on_what_it_learned_and_every_sender_is_tried_as_new(senders):
    senders = np.array(senders)

    folds = Folds(np.arange(len(senders)), senders)

    as_new = [folds.trials[index] for index in folds.as_new]
    assert folds.learns[:, FINAL].all() and not any(folds.learns[trial] for trial in folds.trials)
    assert not any(folds.learns[senders == senders[document], model].any() for document, model in as_new)
    assert {senders[document] for document, _ in as_new} == (set(senders) if len(set(senders)) > 1 else set())

"""Questions: their rows, their targets, and the answer that is chosen."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.networks.batching.samples import builder_for, form, page_of, prose
from wukong_reader.datasets.link_questions import with_link_questions
from wukong_reader.networks.batching.examples import WindowExamples
from wukong_reader.networks.batching.input_spec import tokenise_for
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.qa.answer_words import answer_words
from wukong_reader.networks.tasks.qa.question_marks import question_marks
from wukong_reader.networks.tasks.qa.task import Questions, span_margins
from wukong_reader.page import Answer, Document, Entity, GoldAnswer, Link

BUILDER = builder_for(lengths=(16,), overlap=6)


def task_with(**settings):
    return Questions(resolve_recipe("wukong-tiny", None, settings, "qa"), ["answer"])


def rows_of(pages, *answers):
    examples = WindowExamples([Document(file="a", pages=pages, answers=answers)], BUILDER, task_with())
    return [examples.rows(index, 16, np.random.default_rng(0))[0] for index in range(len(examples.lengths))]


def spelt(token_ids):
    return " ".join(map(BUILDER.vocabulary.tokenizer.id_to_token, token_ids))


def test_every_row_starts_with_the_question_and_points_at_the_answer_only_if_it_holds_all_of_it():
    first, second = prose(list("abcdefghijklmnopqrst")), prose(list("xyz"), number=2)
    found = Entity.from_words(0, "", first, [10, 11])

    rows = rows_of([first, second], Answer("q ?", "k l", 1, found.box))

    assert spelt(rows[0]["token_ids"]) == "[CLS] q ? [SEP] a b c d e f g h i j k [SEP]"
    assert [spelt(row["token_ids"][row["ends"]]) for row in rows] == ["[CLS] [CLS]", "k l", "k l", "[CLS] [CLS]"]
    assert rows[-1]["choices"].tolist() == [1, 0, 0, 0, 1, 1, 1] + [0] * 9


def test_no_answer_is_taught_but_a_secret_or_unplaced_one_is_not():
    secret, unplaced = GoldAnswer("b", None, None, None, known=False), Answer("c", "elsewhere", None, None)

    (row,) = rows_of([prose(["x"])], secret, Answer("a", None, None, None), unplaced)

    assert spelt(row["token_ids"][:2]) == "[CLS] a" and row["ends"].tolist() == [0, 0]


def test_a_very_long_question_leaves_room_for_the_page():
    rows = rows_of([prose(["x"] * 6)], Answer("a " * 500, None, None, None))

    assert [spelt(row["token_ids"]) for row in rows] == ["[CLS] a a a a a a a [SEP] x x x x x x [SEP]"]


@given(st.integers(1, 40), st.integers(1, 40))
def test_an_answer_that_wraps_gets_its_own_words_back(start, count):
    page = prose([f"w{index}" for index in range(80)])
    found = Entity.from_words(0, "", page, range(start, start + count % 9 + 1))

    assert tuple(answer_words(Answer("?", found.text, 1, found.box), page)) == found.words


def test_marks_show_the_asked_word_and_the_value_beside_it():
    marks = question_marks(form(), "What is the TOTAL?")

    assert marks[:, 0].tolist() == [1, 1, 1, 4, 1, 1]
    assert marks[:, 4].tolist() == [1, 1, 1, 1, 4, 1]
    assert question_marks(page_of(("民", (0, 0, 9, 9), 0), ("汉", (9, 0, 18, 9), 0)), "民族?")[:, 0].tolist() == [4, 1]


def read_with(page, logits_for):
    tokenised = tokenise_for(task_with(), BUILDER, page, "q")
    return PageOutputs(tokenised, [{"end_logits": logits_for(window)} for window in tokenised.windows])


@given(st.lists(st.sampled_from(["a", "bc", "defg"]), min_size=1, max_size=20), st.integers(0, 99))
def test_margins_are_those_of_a_plain_loop(texts, seed):
    random = np.random.default_rng(seed)
    read = read_with(prose(texts), lambda _: random.normal(size=(16, 2)))
    starts, expected = np.cumsum([0, *map(len, texts)]), np.full((len(texts), 3), -np.inf)
    for window, row in zip(read.tokenised.windows, read.rows, strict=True):
        for first, more in np.ndindex(expected.shape):
            if first + more < len(texts) and starts[first] in window.seen and starts[first + more] in window.seen:
                one, other = (starts[word] - window.seen.start + 3 for word in (first, first + more))
                margin = row["end_logits"][one, 0] + row["end_logits"][other, 1] - row["end_logits"][0].sum()
                expected[first, more] = max(expected[first, more], margin)

    np.testing.assert_allclose(span_margins(read, 3), expected)


def answer_over(*margins, **settings):
    """Each page has the words "a b", and gives the run of both that margin. None is a page that was not read."""
    pages, outputs = [prose(["a", "b"], number=number + 1) for number in range(len(margins))], []
    for page, margin in zip(pages, margins, strict=True):
        logits = np.full((16, 2), -99.0)
        logits[0], logits[3, 0], logits[4, 1] = 0, margin or 0, 0
        read = read_with(page, lambda _, logits=logits: logits)
        outputs.append(replace(read, asked=[] if margin is None else [read]))
    document = Document(file="a", pages=pages, answers=[Answer("q", None, None, None)])
    return task_with(**settings).decode(document, outputs).answers[0]


def test_the_best_run_of_any_page_answers():
    assert answer_over(np.log(2), None, np.log(7)) == Answer("q", "a b", 3, (0, 0, 95, 15), pytest.approx(0.7))


def test_no_answer_is_said_unless_the_recipe_wants_a_guess():
    assert answer_over(np.log(0.25)) == Answer("q", None, None, None, pytest.approx(0.8))
    assert answer_over(np.log(0.25), **{"qa.abstain": False}).text == "a b"
    assert answer_over(None, **{"qa.abstain": False}).text is None


def test_a_key_becomes_a_question_which_any_of_its_values_answers():
    spans = [("question", [0, 1]), ("answer", [2]), ("question", [3]), ("answer", [4]), ("header", [5])]
    entities = [Entity.from_words(id, label, form(), words) for id, (label, words) in enumerate(spans)]
    document = Document(file="a", pages=[form()], entities=entities, links=[Link(0, 3), Link(0, 1), Link(4, 2)])

    assert with_link_questions(document).answers == [
        GoldAnswer("What is the full name?", "ADA", 1, entities[1].box, accepted=("9.00", "ADA")),
        GoldAnswer("What is the total?", None, None, None),
    ]

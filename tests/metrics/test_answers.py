import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.metrics.answers import answer_scores
from wukong_reader.page import Answer, Document, GoldAnswer

texts = st.text("abAß 日", max_size=6)


def gold(*accepted, **more):
    return GoldAnswer("?", accepted[0] if accepted else None, None, None, accepted=accepted, **more)


def pair(*cases):
    wanted, found = [case[0] for case in cases], [Answer("?", case[1], None, None) for case in cases]
    return Document(file="a", pages=(), answers=wanted), Document(file="a", pages=(), answers=found)


def edits(first, second):
    if not first or not second:
        return len(first + second)
    swap = edits(first[1:], second[1:]) + (first[0] != second[0])
    return min(swap, edits(first[1:], second) + 1, edits(first, second[1:]) + 1)


@given(st.lists(st.tuples(st.lists(texts, min_size=1, max_size=2), texts), min_size=1, max_size=3))
def test_anls_equals_a_plain_loops(questions):
    total = 0
    for accepted, answer in questions:
        best = 0
        for wording in accepted:
            distance = edits(*(" ".join(text.lower().split()) for text in (wording, answer)))
            length = max(len(wording.upper()), len(answer.upper()))
            if 2 * distance <= length:
                best = max(best, 1 - distance / length if length else 1)
        total += best
    scores = answer_scores([pair((gold(*accepted), answer)) for accepted, answer in questions])
    assert scores["anls"] == pytest.approx(total / len(questions))


@pytest.mark.parametrize(
    ("wanted", "answer", "anls"),
    [
        (gold("Coca Cola"), " coca  COLA ", 1),
        (gold("Coke", "Coca Cola"), "CocaCola", 8 / 9),
        (gold("abcd"), "abxy", 0.5),
        (gold("abcde"), "abxyz", 0),
        (Answer("?", "9.00", None, None), "9.01", 0.75),
        (gold("9.00"), None, 0),
        (gold(), None, 1),
        (gold(), "9.00", 0),
    ],
)
def test_single_answers(wanted, answer, anls):
    scores = answer_scores([pair((wanted, answer))])
    assert (scores["anls"], scores["exact"]) == (pytest.approx(anls), anls == 1)
    assert "question_types" not in scores


def test_means_are_over_known_questions():
    first = pair((gold("abcd", kinds=("form", "table")), "abcx"), (gold("x", kinds=("form",)), "x"), (gold(), None))
    assert answer_scores([first, pair((gold(), "x"), (gold(known=False, kinds=("secret",)), "x"))]) == {
        "anls": 2.75 / 4,
        "exact": 0.5,
        "question_types": {"form": {"anls": 0.875, "count": 2}, "table": {"anls": 0.75, "count": 1}},
        "questions": {"answerable": {"anls": 0.875, "count": 2}, "unanswerable": {"anls": 0.5, "count": 2}},
    }
    assert answer_scores([pair((gold(known=False), "x"))])["anls"] is None

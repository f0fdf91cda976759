from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.metrics.links import link_kinds, link_scores, nearest_key_links
from wukong_reader.page import Document, Entity, Link

QA = [("question", "answer")]


def entity(id, label, word=None, box=None, page=1):
    word = id if word is None else word
    return Entity(id=id, label=label, text="", page=page, box=box or (20 * word, 0, 20 * word + 10, 10), words=(word,))


def form(labels, *links, first_id=0):
    entities = [entity(first_id + word, label, word) for word, label in enumerate(labels)]
    links = [Link(first_id + source, first_id + target) for source, target in links]
    return Document(file="a", pages=(), entities=entities, links=links)


def headline(scores):
    return scores["link_precision"], scores["link_recall"], scores["link_f1"]


sides = st.tuples(
    st.lists(st.sampled_from(["question", "answer", "header"]), min_size=3, max_size=3),
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=9),
)


@given(st.lists(st.tuples(sides, sides, st.booleans()), max_size=3), st.booleans())
def test_scores_equal_those_of_sets_of_labelled_word_pairs(pages, same_ocr):
    pairs, wanted, found = [], set(), set()
    for page, ((labels, links), (other_labels, other_links), keeps_labels) in enumerate(pages):
        other_labels = labels if keeps_labels else other_labels
        pairs.append((form(labels, *links), form(other_labels, *other_links, first_id=1)))
        wanted |= {(f"{labels[a]} -> {labels[b]}", page, a, b) for a, b in links}
        found |= {(f"{other_labels[a]} -> {other_labels[b]}", page, a, b) for a, b in other_links}

    def f1(kinds):
        both, gold, predicted = (sum(it[0] in kinds for it in links) for links in (wanted & found, wanted, found))
        return pytest.approx(2 * both / (gold + predicted) if both else 0)

    scores, kinds = link_scores(pairs, same_ocr), {link[0] for link in wanted | found}
    assert {kind: row["f1"] for kind, row in scores["link_kinds"].items()} == {kind: f1({kind}) for kind in kinds}
    assert scores["link_f1"] == f1(kinds & {"question -> answer"} or kinds)


def test_the_headline_leaves_other_kinds_out_whatever_the_case():
    labels = ["HEADER", "QUESTION", "ANSWER", "ANSWER", "ANSWER"]
    gold, found = form(labels, (0, 1), (1, 2), (1, 3)), form(labels, (0, 1), (1, 2), (1, 2), (3, 1))
    scores = link_scores([(gold, found)])
    assert headline(scores) == pytest.approx((1, 1 / 2, 2 / 3))
    assert [row["count"] for row in scores["link_kinds"].values()] == [0, 1, 2]
    assert link_kinds([found, gold]) == [("ANSWER", "QUESTION"), ("HEADER", "QUESTION"), ("QUESTION", "ANSWER")]


def test_another_ocr_matches_by_box_and_a_link_to_nothing_is_none():
    gold = form(["key", "value"], (0, 1))
    found = replace(
        gold, entities=[replace(it, words=(it.id + 7,)) for it in gold.entities], links=[Link(0, 1), Link(0, 9)]
    )
    assert headline(link_scores([(gold, found)])) == (0, 0, 0)
    assert headline(link_scores([(gold, found)], same_ocr=False)) == (1, 1, 1)


def test_the_rule_prefers_a_key_before_its_value_and_stays_on_the_page():
    value, after = entity(0, "answer", box=(100, 50, 140, 60)), entity(1, "question", box=(142, 50, 180, 60))
    left, further = entity(2, "question", box=(40, 50, 70, 60)), entity(3, "question", box=(0, 50, 30, 60))
    above = entity(4, "question", box=(100, 30, 140, 40))
    assert nearest_key_links([value, after, above, further, left], QA) == [Link(2, 0)]
    assert nearest_key_links([value, after, above, further, left], QA, row_first=False) == [Link(4, 0)]
    assert nearest_key_links([value, after, above], QA) == [Link(4, 0)]
    assert nearest_key_links([value, after, replace(left, page=2)], QA) == [Link(1, 0)]
    assert nearest_key_links([value], [*QA, ("answer", "answer")]) == []

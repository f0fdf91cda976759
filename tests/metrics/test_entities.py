import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

from wukong_reader.metrics.entities import same_place, same_words, tally_entities, tally_fields
from wukong_reader.page import Document, Entity, FieldValue

# A page is a list of runs of words: (label or None, length).
runs = st.lists(st.tuples(st.sampled_from([None, "header", "question", "answer"]), st.integers(1, 2)), max_size=6)


def entity(label="total", words=(0,), box=(0, 0, 10, 10), page=1, text="", confidence=None):
    return Entity(id=0, label=label, text=text, page=page, box=box, words=tuple(words), confidence=confidence)


def document(*entities, **fields):
    labels = {name: FieldValue(text=text) for name, text in fields.items()}
    return Document(file="a", pages=(), entities=entities, fields=labels)


def tags_and_document(page):
    tags, entities = [], []
    for label, length in page:
        if label:
            entities.append(entity(label, range(len(tags), len(tags) + length)))
        tags += [f"B-{label}", *[f"I-{label}"] * (length - 1)] if label else ["O"] * length
    return tags + ["O"] * (24 - len(tags)), document(*entities)


@given(st.lists(st.tuples(runs, runs, runs), min_size=1, max_size=3))
def test_scores_equal_seqevals(pages):
    # A shared start makes sure that some predictions are right.
    gold_tags, gold = zip(*(tags_and_document(shared + own) for shared, own, _ in pages), strict=True)
    found_tags, found = zip(*(tags_and_document(shared + own) for shared, _, own in pages), strict=True)
    scores = tally_entities(zip(gold, found, strict=True)).scores()
    if not scores["labels"]:
        assert (scores["f1"], scores["weighted_f1"]) == (0, 0)
        return
    with warnings.catch_warnings(action="ignore"):
        report = classification_report(
            list(gold_tags), list(found_tags), mode="strict", scheme=IOB2, output_dict=True, zero_division=0
        )
    assert scores["weighted_f1"] == pytest.approx(report["weighted avg"]["f1-score"])
    assert set(scores["labels"]) == {name for name in report if not name.endswith(" avg")}
    for name, ours in (scores["labels"] | {"micro avg": scores}).items():
        theirs = [report[name][key] for key in ("precision", "recall", "f1-score")]
        assert [ours["precision"], ours["recall"], ours["f1"]] == pytest.approx(theirs)


def test_words_must_be_the_same_on_the_same_page_in_any_order():
    right = entity(words=(1, 2))
    wrong = [entity(words=(1,)), entity(words=(1, 2, 3)), entity("date", (1, 2)), entity(words=(1, 2), page=2)]
    assert same_words([entity(words=(2, 1))], [*wrong, right]) == [right]


def test_saying_an_entity_twice_finds_it_once():
    scores = tally_entities([(document(entity()), document(entity(), entity()))]).scores()
    assert (scores["precision"], scores["recall"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("change", "is_match"),
    [
        ({"box": (0, 0, 10, 5)}, True),
        ({"box": (0, 0, 10, 4.9)}, False),
        ({"label": "date"}, False),
        ({"page": 2}, False),
    ],
)
def test_a_place_matches_from_half_overlap(change, is_match):
    assert bool(same_place([entity()], [entity(words=(7,), **change)])) == is_match


def test_places_match_one_to_one_and_best_first():
    near, nearer = entity(box=(0, 0, 10, 7)), entity(box=(0, 0, 10, 9))
    assert same_place([entity()], [near, nearer]) == [nearer]
    assert same_place([near, nearer], [entity()]) == [entity()]


def test_a_field_is_the_exact_text_of_the_most_confident_entity():
    found = document(
        entity("total", text="9.00", confidence=0.9),
        entity("total", text="10.00", confidence=0.4),
        entity("company", text="ACME LTD.", confidence=0.9),
        entity("address", text="not on this receipt", confidence=0.9),
    )
    gold = document(total="9.00", company="ACME LTD", date="1/2/18", tax="0.50", address=None, tip=None)
    scores = tally_fields([(gold, found)]).scores()
    assert (scores["precision"], scores["recall"], scores["f1"]) == pytest.approx((1 / 3, 1 / 4, 2 / 7))
    assert scores["labels"]["total"]["f1"] == 1

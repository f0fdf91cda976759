from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from tests.tables import items_table, with_items
from wukong_reader.metrics.fields import Judgement, acceptance_curve, field_scores, is_right, judge, pair_rows
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Result
from wukong_reader.schema.kinds import kind_named
from wukong_reader.settings import FieldSpec, Schema

SCHEMA = Schema(
    fields=(FieldSpec(name="name"), FieldSpec(name="date", type="date"), FieldSpec(name="total", type="amount")),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="amount", type="amount")),
)
tables = st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.sampled_from(["1", "2", "3", None])), max_size=4)


def value(text, confidence=None, accepted=False):
    return FieldValue(text, text, confidence=confidence, accepted=accepted)


def rows(table, **options):
    return [{"what": value(what, **options), "amount": value(amount, **options)} for what, amount in table]


def gold(items=None, **fields):
    return Document(
        file="a", pages=(), fields={name: value(text) for name, text in fields.items()}, tables=with_items(items)
    )


def result(items=None, more_items=None, **fields):
    return Result(file="a", pages=(), fields=fields, tables=with_items(items), more_rows=with_items(more_items))


@pytest.mark.parametrize(
    ("label", "found", "type", "typed", "verbatim"),
    [
        (("1880", "1880"), ("1880.00", "$1,880.00"), "amount", True, False),
        (("18.80", "18.80"), ("1880", "1880"), "amount", False, False),
        (("-5", "-5"), ("5", "5"), "number", False, False),
        (("2020-02-03", "2020-02-03"), ("2020-02-03", "2/3/20"), "date", True, False),
        (("2020-03-02", "2/3/20"), ("2020-02-03", "2/3/20"), "date", False, True),
        (("ACME Ltd.", "ACME Ltd."), ("Acme Ltd", "Acme Ltd"), "text", True, False),
        (("Acme", "Acme"), ("Acme Ltd", "Acme Ltd"), "text", False, False),
        (("on receipt", "on receipt"), ("On Receipt.", "On Receipt."), "date", True, False),
        (("12 50,", "12 50,"), ("12.50", "12.50"), "amount", True, False),
        (("☑", "☑"), ("☐", "☐"), "text", False, False),
        ((None, None), (None, None), "date", True, True),
        ((None, None), ("0", "0"), "amount", False, False),
        (("0", "0"), (None, None), "amount", False, False),
    ],
)
def test_a_value_is_right_by_its_type_or_else_by_its_exact_text(label, found, type, typed, verbatim):
    assert is_right(FieldValue(*label), FieldValue(*found), kind_named(type), False) is typed
    assert is_right(FieldValue(*label), FieldValue(*found), kind_named(type), True) is verbatim


def test_field_scores_by_hand():
    first = result(name=value("Acme", 0.9, True), date=value(None, 0.8, True), total=value("6", 0.7, True))
    second = result(name=value("Bolt", 0.6), date=value(None, 0.2), total=value("9", 0.99, True))
    pairs = [(gold(name="Acme", date=None, total="5"), first), (gold(name=None, date="2020-02-03"), second)]
    scores = field_scores(pairs, Schema(fields=SCHEMA.fields))
    # Three labels and three scored predictions have a value, and one is right. The second total has no label.
    assert scores["field_f1"] == pytest.approx(1 / 3)
    assert (scores["accepted_share"], scores["accepted_precision"]) == pytest.approx((3 / 5, 2 / 3))
    assert scores["confidence_auroc"] == 1
    name = {"f1": 2 / 3, "precision": 0.5, "recall": 1, "count": 1, "accepted_share": 0.5}
    assert scores["fields"]["name"] == pytest.approx(name)
    assert not {"item_f1", "columns"} & set(scores)


def test_item_scores_by_hand():
    wanted = rows([("tea", "1"), ("jam", "2"), ("egg", None)])
    found = rows([("jam", "2"), ("tee", "1")], accepted=True) + rows([("sum", "3")])
    predicted = result(found, more_items=value(None, 0.9, True))
    assert pair_rows(gold(wanted), predicted, SCHEMA.tables[0]) == {0: 1, 1: 0}
    judged = judge(gold(wanted), predicted, SCHEMA).tables["items"]
    assert [one.right for one in judged] == [True, True, False, True, False, False, False]
    assert [(one.name, one.row) for one in judged[-2:]] == [("amount", 2), ("items", None)]
    scores = field_scores([(gold(wanted), predicted), (gold(None), predicted)], SCHEMA)
    assert scores["item_f1"] == pytest.approx(2 * 3 / (5 + 6))
    assert (scores["accepted_item_share"], scores["accepted_item_precision"]) == pytest.approx((5 / 7, 3 / 5))
    assert scores["columns"]["amount"]["recall"] == 1
    assert scores["accepted_share"] is scores["accepted_precision"] is scores["confidence_auroc"] is None


def test_rows_of_a_document_that_has_none_are_wrong_and_an_unlabelled_column_is_not_scored():
    predicted = result(rows([("tea", "1")]), more_items=value(None))
    assert [one.right for one in judge(gold([]), predicted, SCHEMA).tables["items"]] == [False, False, True]
    assert field_scores([(gold([{"what": value("tea")}]), predicted)], SCHEMA)["item_f1"] == 1


def test_equal_rows_pair_in_order():
    same = rows([("tea", "1")] * 5)
    assert pair_rows(gold(same), result(same[:4]), SCHEMA.tables[0]) == {0: 0, 1: 1, 2: 2, 3: 3}


@given(tables, tables)
def test_item_f1_is_that_of_the_best_of_all_pairings(wanted, found):
    def shared(ours, theirs):
        return sum(a is not None and a == b for a, b in zip(ours, theirs, strict=True))

    padded = found + [(None, None)] * len(wanted)
    best = max(sum(map(shared, wanted, order)) for order in permutations(padded, len(wanted)))
    cells = sum(cell is not None for row in wanted + found for cell in row)
    scores = field_scores([(gold(rows(wanted)), result(rows(found)))], SCHEMA)
    assert scores["item_f1"] == pytest.approx(2 * best / max(cells, 1))


@given(st.lists(st.tuples(st.sampled_from([0.1, 0.5, 0.7, 1.0]), st.booleans()), max_size=12))
def test_auroc_and_the_curve_agree_with_their_definitions(outcomes):
    outcomes = [*outcomes, (0.5, True), (0.5, False)]
    pairs = [(gold(name="a"), result(name=value("a" if right else "b", score))) for score, right in outcomes]
    confidences, rights = zip(*outcomes, strict=True)
    assert field_scores(pairs, SCHEMA)["confidence_auroc"] == pytest.approx(roc_auc_score(rights, confidences))
    curve = acceptance_curve([Judgement("name", value("a", score), right) for score, right in outcomes])
    assert [threshold for threshold, _, _ in curve] == sorted(set(confidences), reverse=True)
    for threshold, share, precision in curve:
        kept = [right for score, right in outcomes if score >= threshold]
        assert (share, precision) == pytest.approx((len(kept) / len(outcomes), sum(kept) / len(kept)))

from decimal import Decimal
from random import Random

import numpy as np
import pytest

from tests.extraction.ledger import as_labels
from tests.tables import items_table
from wukong_reader import SettingsError
from wukong_reader.extraction.agreement import ADDS_UP, agreeing
from wukong_reader.extraction.checks import checked
from wukong_reader.extraction.ranker import Weighed
from wukong_reader.extraction.shortlists.shortlist import NO_VALUE, Option, Shortlist
from wukong_reader.extraction.slots import Slot, Slots
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Result
from wukong_reader.schema.rules import parse_rule
from wukong_reader.schema.schema import infer_schema
from wukong_reader.settings import FieldSpec, Schema

TYPES = {"net": "amount", "tax": "amount", "net-total": "amount", "Issue Date": "date", "due": "date", "name": "text"}
COLUMNS = [FieldSpec(name=name, type="amount") for name in ("count", "price", "amount")]
SCHEMA = Schema(
    fields=tuple(FieldSpec(name=name, type=kind) for name, kind in TYPES.items()), tables=items_table(*COLUMNS)
)


def values(**texts):
    return {name: FieldValue(text, text, confidence=0.99) for name, text in texts.items()}


@pytest.mark.parametrize(
    ("rule", "fields", "expected"),
    [
        ("net + tax = net-total", {"net": "0.10", "tax": "0.20", "net-total": "0.30"}, True),
        ("net+tax==net-total", {"net": "100", "tax": "19", "net-total": "119.01"}, False),
        ("net + tax = net-total", {"net": "100", "tax": None, "net-total": "119"}, None),
        ("net-total - tax = net", {"net": "-100", "tax": "-19", "net-total": "-119"}, True),
        ("net * 0.19 = tax", {"net": "10.02", "tax": "1.90"}, True),
        ("net * 0.19 = tax", {"net": "10.02", "tax": "1.92"}, False),
        ("tax < net", {"net": "5", "tax": "5"}, False),
        ("due >= Issue Date + 14", {"Issue Date": "2024-02-16", "due": "2024-03-01"}, True),
        ("due >= Issue Date + 14", {"Issue Date": "2023-02-16", "due": "2023-03-01"}, False),
        ("due >= Issue Date", {"Issue Date": "1O/2O", "due": "2024-03-01"}, None),
        ("sum( items.amount ) = net", {"net": "7.50"}, True),
    ],
)
def test_a_rule_holds_fails_or_does_not_apply(rule, fields, expected):
    parsed = parse_rule(rule, SCHEMA)
    tables = {"items": [values(amount="5"), values(amount=None), values(amount="2.5")]}

    assert parsed.holds(parsed.numbers(values(**fields), tables)) is expected


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("__import__('os').getcwd() = net", "none of its amounts"),
        ("netto = tax", "has 'netto'"),
        ("net + tax", "needs one of ="),
        ("net = tax = net", "needs one of ="),
        ("net + = tax", "is not a rule"),
        ("net tax = 1", "is not a rule"),
        ("1 = 1", "names no field"),
        ("name = net", "of the type text"),
        ("net + " * 100 + "1 = tax", "the limit is 500"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(rule, cause):
    with pytest.raises(SettingsError, match=cause):
        parse_rule(rule, SCHEMA)


def test_a_failing_rule_doubts_its_own_cells_and_no_others():
    rows = [values(count="2", price="3", amount="6"), values(count="2", price="3", amount="7")]
    fields = values(**dict.fromkeys(TYPES) | {"net": "13"})
    result = Result(file="", pages=(), fields=fields, tables={"items": rows}, more_rows=values(items=None))

    def doubted(rule):
        found = checked(result, SCHEMA.model_copy(update={"rules": (rule,)}))
        parts = [found.fields, *found.items, found.more_rows]
        return [[name for name, value in part.items() if value.confidence == 0.5] for part in parts]

    assert doubted("items.count * items.price = items.amount") == [[], [], ["count", "price", "amount"], []]
    assert doubted("sum(items.price) = net") == [["net"], ["price"], ["price"], ["items"]]
    assert doubted("sum(items.amount) = net") == [[], [], [], []]


@pytest.mark.parametrize("seed", range(5))
def test_agreement_is_the_marginal_of_a_plain_loop(seed):
    random = np.random.default_rng(seed)
    numbers = [random.permutation(np.arange(1, 7))[:4].tolist() for _ in range(3)]
    shares = random.dirichlet(np.ones(6), 3)[:, :5]  # The last is that of "none", and some is left for no option.
    lists = {
        slot: Weighed(
            Shortlist(slot, [*(Option(0, FieldValue(str(number)), True) for number in own), NO_VALUE], None),
            shares[slot],
        )
        for slot, own in enumerate(numbers)
    }
    whole = np.column_stack([shares, 1 - shares.sum(1)])
    joint = np.einsum("i,j,k->ijk", *whole)
    for i, j, k in np.ndindex(4, 4, 4):
        joint[i, j, k] *= ADDS_UP if numbers[0][i] + numbers[1][j] == numbers[2][k] else 1

    found = agreeing(
        [parse_rule("net + tax = net-total", SCHEMA)], Slots([Slot(spec, 1, 1) for spec in SCHEMA.fields]), {}, lists
    )

    assert found[1].probabilities == pytest.approx((joint.sum((0, 2)) / joint.sum())[:5])


def inferred(rows, given=None):
    documents = [Document(file=str(index), pages=(), fields=as_labels(row)) for index, row in enumerate(rows)]
    return infer_schema(documents, given or Schema(), "the test").rules


def ledger(shipping):
    random = Random(0)
    rows = []
    for index in range(40):
        net, tax, sent, other = (Decimal(random.randrange(100, 90000)) / 100 for _ in range(4))
        sent *= index < shipping
        amounts = {"total": net + tax + sent, "net": net, "tax": tax, "shipping": sent, "other": other}
        rows.append({name: f"{amount:.2f}" if amount else None for name, amount in amounts.items()})
    return rows


def test_the_sum_that_holds_is_inferred_and_no_other():
    assert inferred(ledger(0)) == inferred(ledger(1)) == ("net + tax = total",)
    assert inferred(ledger(4)) == inferred(ledger(30)) == ("net + tax + shipping = total",)
    assert inferred(ledger(0)[:3]) == ()


def test_given_rules_are_added_to_and_an_empty_list_turns_them_off():
    assert inferred(ledger(0), Schema(rules=("tax < total",))) == ("tax < total", "net + tax = total")
    assert inferred(ledger(0), Schema(rules=("total - tax = net",))) == ("total - tax = net",)
    assert inferred(ledger(0), Schema(rules=())) == ()


def test_a_garbled_date_that_is_no_day_of_the_calendar_decides_no_rule():
    rule = parse_rule("due >= Issue Date", SCHEMA)
    assert rule.holds(rule.numbers(values(**{"due": "1993-02-31", "Issue Date": "1993-03-01"}), {}, None)) is None

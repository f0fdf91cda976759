import numpy as np
import pytest

from tests.tables import items_table
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.page import FieldValue, Page, PageWarning
from wukong_reader.pipeline.decide import decide
from wukong_reader.results import Reason, Result
from wukong_reader.settings import FieldSpec, Schema

SCHEMA = Schema(fields=(FieldSpec(name="a"), FieldSpec(name="b")), tables=items_table(FieldSpec(name="c")))


def acceptance(values=0.9, cells=0.8):
    certificates = {"values": Certificate(values, 0.95, 99), "cells": Certificate(cells, 0.95, 99)}
    return Acceptance(certificates, np.zeros(0, np.uint64), Outcomes.of([], SCHEMA))


def decided(given, reasons=(), first=0.9, cell=0.85, complete=0.85, pages=()):
    fields = {"a": FieldValue("1", "1", 1, confidence=first), "b": FieldValue("2", "2", 2, confidence=0.99)}
    fields["none"] = FieldValue(confidence=0.99)
    items, more = [{"c": FieldValue("3", "3", 1, confidence=cell)}], FieldValue(confidence=complete)
    result = decide(
        Prediction(
            Result(
                file="", pages=pages, fields=fields, tables={"items": items}, more_rows={"items": more}, reasons=reasons
            ),
            {},
        ),
        None,
        given,
    )
    values = {**result.fields, **result.items[0], "more": result.more_items}
    return [name for name, value in values.items() if not value.accepted], result


def test_values_at_their_threshold_are_accepted_but_only_a_gate_accepts_the_file():
    to_check, result = decided(acceptance())

    assert (to_check, result.reasons, result.verdict) == ([], [], "uncalibrated")


@pytest.mark.parametrize(
    ("change", "expected", "field"),
    [({"first": 0.89}, "a", "a"), ({"cell": 0.79}, "c", "items"), ({"complete": 0.79}, "more", "items")],
)
def test_one_value_below_its_threshold_sends_the_file_to_review(change, expected, field):
    to_check, result = decided(acceptance(), **change)

    assert (to_check, result.verdict) == ([expected], "review")
    assert [(it["code"], it["field"]) for it in result.to_json()["reasons"]] == [("uncertain_field", field)]


@pytest.mark.parametrize("given", [None, acceptance(None, None)])
def test_with_no_evidence_nothing_is_accepted(given):
    assert decided(given)[0] == ["a", "b", "none", "c", "more"]


def test_an_unfamiliar_page_withdraws_its_values_and_every_claim_that_there_is_none():
    assert decided(acceptance(), [Reason("unfamiliar", 2, "")])[0] == ["b", "none", "more"]


def test_a_warning_on_any_page_withdraws_every_value():
    warned = Page(3, 9, 9, "px", "none", (), warnings=(PageWarning("unread_area", ""),))

    assert decided(acceptance(), pages=[warned])[0] == ["a", "b", "none", "c", "more"]


def test_a_reason_about_one_field_withdraws_only_that_one():
    to_check, result = decided(acceptance(), [Reason("sum_mismatch", 2, "", "b")])

    assert to_check == ["b"] and len(result.reasons) == 1


def outcomes(documents, cells_right):
    """Each document has two right fields, and five cells."""
    is_cell = np.tile([False] * 2 + [True] * 5, documents)
    return Outcomes(
        np.repeat(np.arange(documents, dtype=np.uint64), 7),
        is_cell.astype(int),
        np.full(7 * documents, 0.99),
        ~is_cell | cells_right,
    )


def test_wrong_line_items_neither_hide_among_right_fields_nor_spoil_them():
    certificates = outcomes(100, cells_right=False).certificates(SCHEMA, 0.95)

    assert (certificates["values"].threshold, certificates["cells"].threshold) == (0.99, None)


def test_too_few_documents_accept_nothing_and_the_number_asked_for_suffices(caplog):
    few = outcomes(20, cells_right=True).certificates(SCHEMA, 0.95)
    more = few["values"].more_documents
    Acceptance(few, np.zeros(0), outcomes(0, True)).report()

    # A flawless document multiplies the wealth by at most 1 / 0.95, and it must reach 10.
    assert few["values"].threshold is None and 45 <= 20 + more <= 60
    assert f"Label about {more} more" in caplog.text
    assert outcomes(20 + more, True).certificates(SCHEMA, 0.95)["values"].threshold == 0.99

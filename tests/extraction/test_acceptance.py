from dataclasses import replace

import numpy as np
import pytest

from tests.extraction.samples import page_of
from tests.extraction.test_senders import letter
from tests.tables import items_table
from wukong_reader.extraction import risk_control
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.extraction.senders import Signatures
from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.page import FieldValue, Page, PageWarning
from wukong_reader.pipeline.decide import decide
from wukong_reader.results import Reason, Result
from wukong_reader.settings import FieldSpec, Schema

SCHEMA = Schema(fields=(FieldSpec(name="a"), FieldSpec(name="b")), tables=items_table(FieldSpec(name="c")))


def acceptance(values=0.9, cells=0.8):
    certificates = {"values": Certificate(values, 0.95, 99), "cells": Certificate(cells, 0.95, 99)}
    return Acceptance(certificates, np.zeros(0, np.uint64), Outcomes.of([], SCHEMA))


class Lenient:
    """A gate that finds every page familiar."""

    def assess(self, result, evidence, judged):
        return result


def decided(given, reasons=(), first=0.9, cell=0.85, complete=0.85, pages=(), gate=Lenient):
    fields = {
        "a": FieldValue("1", "1", 1, (0, 100, 9, 110), confidence=first),
        "b": FieldValue("2", "2", 2, (0, 100, 9, 110), confidence=0.99),
    }
    fields["none"] = FieldValue(confidence=0.99)
    items, more = [{"c": FieldValue("3", "3", 1, (0, 400, 9, 410), confidence=cell)}], FieldValue(confidence=complete)
    result = decide(
        Prediction(
            Result(
                file="", pages=pages, fields=fields, tables={"items": items}, more_rows={"items": more}, reasons=reasons
            ),
            {1: None},
        ),
        gate and gate(),
        given,
    )
    values = {**result.fields, **result.items[0], "more": result.more_items}
    return [name for name, value in values.items() if not value.accepted], result


def test_values_at_their_threshold_are_accepted_but_none_without_a_gate():
    to_check, result = decided(acceptance())

    assert (to_check, result.reasons, result.verdict) == ([], [], "accept")
    assert decided(acceptance(), gate=None)[0] == ["a", "b", "none", "c", "more"]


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


def test_a_warning_with_no_place_withdraws_every_value():
    warned = Page(3, 9, 9, "px", "none", (), warnings=(PageWarning("unread_area", ""),))

    assert decided(acceptance(), pages=[warned])[0] == ["a", "b", "none", "c", "more"]


@pytest.mark.parametrize(
    ("page", "top", "bottom", "expected"),
    [
        (1, 10, 40, ["none"]),
        (1, 125, 135, ["a", "none"]),
        (1, 415, 425, ["none", "c", "more"]),
        (2, 100, 110, ["b", "none", "more"]),
        (1, 600, 730, ["a", "b", "none", "c", "more"]),
    ],
    ids=["a logo", "under a field", "under the table", "on another page", "a whole block"],
)
def test_an_unread_area_withdraws_only_the_values_that_it_could_change(page, top, bottom, expected):
    warning = PageWarning("unreadable_text", "", (300, top, 400, bottom))
    warned = replace(page_of(("a line", 0, 0), number=page), warnings=(warning,))

    to_check, result = decided(acceptance(), pages=[warned])

    assert to_check == expected and result.reasons[0].code == "unreadable_text"


def test_nothing_is_accepted_in_a_file_of_several_documents():
    assert decided(acceptance(), [Reason("several_documents", 2, "")])[0] == ["a", "b", "none", "c", "more"]


def test_a_new_sender_has_thresholds_of_its_own_or_else_a_reason():
    known, new = (letter(sender).pages for sender in (1, 2))
    tested = replace(acceptance(), learned=Signatures.of([letter(1, 5)]))
    stricter = replace(tested, for_new_senders=acceptance(0.95, None).certificates)

    to_check, result = decided(tested, pages=new)
    by_own_thresholds, other_result = decided(stricter, pages=new)

    assert decided(tested, pages=known)[0] == decided(stricter, pages=known)[0] == []
    assert (len(to_check), result.reasons[0].code) == (5, "new_sender")
    assert by_own_thresholds == ["a", "c", "more"]
    assert {reason.code for reason in other_result.reasons} == {"uncertain_field"}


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
        np.zeros(7 * documents, np.uint64),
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


def inbox(random, senders, each, misread_share):
    """A model is sure of every value of a new sender, but misreads some senders throughout."""
    sender = np.repeat(np.arange(1, senders + 1, dtype=np.uint64), 2 * each)
    right = np.repeat(random.random(senders) >= misread_share, 2 * each)
    documents = np.arange(len(sender), dtype=np.uint64) // 2
    return Outcomes(documents, np.zeros(len(sender), int), np.full(len(sender), 0.99), right, sender)


@pytest.mark.parametrize("senders", [2, 20, 60])
def test_the_promise_holds_for_new_senders_where_a_test_of_documents_breaks_it(senders, monkeypatch):
    """With 6% of the senders misread, any threshold breaks a promise of 95%."""
    monkeypatch.setattr(risk_control, "_more_documents", lambda *_: None)
    random = np.random.default_rng(0)
    trials = [inbox(random, senders, 20 if senders > 2 else 60, 0.06) for _ in range(100)]

    def broken(trials, **options):
        return np.mean([it.certificates(SCHEMA, 0.95, **options)["values"].threshold is not None for it in trials])

    by_sender = broken(trials, of_new_senders=True)
    by_document = broken([replace(it, sender=0 * it.sender) for it in trials])

    print(f"{senders} senders: broken in {by_sender:.0%} of the trials, and by document in {by_document:.0%}")
    assert by_sender <= 0.1 < by_document


def test_enough_new_senders_that_are_read_well_earn_a_threshold():
    outcomes = inbox(np.random.default_rng(0), 150, 3, 0.005)

    tested = outcomes.certificates(SCHEMA, 0.95, of_new_senders=True)["values"]

    assert (tested.threshold, tested.documents) == (0.99, 150)

"""The audit's figures."""

import pytest
from scipy.stats import binomtest

from tests.serve.desks import INVOICES, LocalDesk, invoice_result
from wukong_reader.extraction.acceptance import MIN_CONFIDENCE
from wukong_reader.serve.audit import audits
from wukong_reader.store.tallies import LIKELY, Tally


def test_any_change_counts_as_wrong_and_a_mended_or_deleted_one_is_forgotten(tmp_path):
    def counted():
        return {part: (audit["right"], audit["accepted"]) for part, audit in desk.overview()["audit"].items()}

    with LocalDesk(tmp_path, audit=1) as desk:
        document = desk.put(invoice_result(number="A5-7244", accepted=True))
        fields = {"invoice_number": "A57-244", "total": "£100"}
        document = desk.correct(document, fields=fields, items=[{"row": 0}, {"row": 2}, {}], done=True).json()
        assert counted() == {"values": (3, 4), "cells": (5, 7)}

        desk.correct(document, done=True).raise_for_status()
        assert counted() == {"values": (4, 4), "cells": (7, 7)}

        desk.client.delete("/v1/documents/1").raise_for_status()
        assert counted() == {}


def test_a_long_table_counts_as_one_of_five_rows_as_in_the_test_of_precision():
    short_and_wrong = Tally("cells", "items", likely=10, accepted=10, right=0)
    long_and_right = Tally("cells", "items", likely=1000, accepted=1000, right=1000)

    audit = audits(INVOICES, [short_and_wrong, long_and_right])["cells"]

    assert (audit.measured, audit.right, audit.accepted) == (0.5, 1000, 1010)
    assert LIKELY == MIN_CONFIDENCE


@pytest.mark.parametrize(
    ("right", "wrong", "promise"), [(5, 0, "open"), (1, 2, "open"), (40, 0, "kept"), (18, 2, "open"), (12, 8, "broken")]
)
def test_the_interval_counts_documents_and_not_their_values(right, wrong, promise):
    tallies = [Tally("values", "", 4, 4, 4, documents=right), Tally("values", "", 4, 4, 0, documents=wrong)]

    audit = audits(INVOICES, tallies)["values"]

    expected = binomtest(right, right + wrong).proportion_ci(0.9, "wilson")
    assert (audit.low, audit.high, audit.promise) == (
        pytest.approx(expected.low),
        pytest.approx(expected.high),
        promise,
    )

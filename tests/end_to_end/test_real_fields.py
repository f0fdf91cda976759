"""The default fields model on public documents. Each bar is a little under the figure in docs/results.md."""

import pytest

from wukong_reader import evaluate, train

pytestmark = pytest.mark.slow


def test_real_receipts_are_read_as_well_as_the_results_say(real_data, tmp_path):
    scores = evaluate(train("fields", data=real_data / "sroie", out=tmp_path), data=real_data / "sroie")

    assert scores["field_f1"] > 0.895
    assert scores["accepted_share"] > 0.6 and scores["accepted_precision"] >= 0.95


def test_the_line_items_of_real_invoices_are_read(real_data, tmp_path):
    scores = evaluate(train("fields", data=real_data / "invoices", out=tmp_path), data=real_data / "invoices")

    assert scores["field_f1"] > 0.66 and scores["item_f1"] > 0.575

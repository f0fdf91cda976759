"""The trivial baselines on cases small enough to work out by hand, and how they are put into words."""

import io
import math
from unittest.mock import patch

import numpy as np
import pytest

from tests.networks.batching.samples import word_piece
from wukong_reader.cli import streams
from wukong_reader.cli.scores import print_scores
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.loop import log_scores
from wukong_reader.networks.tasks.pretrain.baselines import Targets, found_by_width, verdict

WORDS = Vocabulary(word_piece())
SCORES = {"loss": 9.0, "mlm": 4.0, "trc": 1.38, "mrm": 0.3, "alignment": 0.3, "alignment_by_chance": 0.04}
SCORES |= {"alignment_by_line_widths": 0.35, "mlm_by_word_frequencies": 6.0, "trc_by_chance": 1.386}
SCORES |= {"mrm_by_constant_grey": 0.2}


def baselines(*batches):
    targets = Targets()
    for batch in batches:
        targets.add({name: np.array(values) for name, values in batch.items()}, WORDS)
    return targets.baselines()


def test_word_frequencies_count_the_pages_own_tokens_as_they_were_before_masking():
    row = [WORDS.start, 30, WORDS.mask, 99, 30, WORDS.end, WORDS.padding]  # It was 30, 30, 31, 30.
    batch = {"token_ids": [row], "mlm": [[1, 1, 0]], "mlm_places": [[2, 3, 0]], "mlm_tokens": [[30, 31, 0]]}

    assert baselines(batch) == pytest.approx({"mlm_by_word_frequencies": (math.log(4 / 3) + math.log(4)) / 2})


def test_chance_is_among_the_pages_of_a_batch_that_have_lines():
    found = baselines({"trc": [1, 1, 1, 1]}, {"trc": [1, 0, 1, 0]})

    assert found == pytest.approx({"trc_by_chance": (4 * math.log(4) + 2 * math.log(2)) / 6})


def test_the_grey_is_the_median_of_the_masked_pixels_and_the_cells_are_the_masked_tokens():
    pixels = np.broadcast_to([[0, 51], [255, 200]], (1, 3, 2, 2))
    batch = {"mrm": [[[1, 1], [1, 0]]], "mrm_pixels": pixels, "tgm": [[1, 1, 0]], "tgm_cells": [[5, 6, 0]]}

    assert baselines(batch) == pytest.approx({"mrm_by_constant_grey": 1 / 3, "tgm_by_cell_frequencies": math.log(2)})


def test_a_loss_with_nothing_to_predict_has_no_baseline():
    assert baselines({"trc": [0, 0], "tgm": [[0]], "tgm_cells": [[0]]}) == {}


def test_widths_find_one_of_the_lines_that_are_as_wide_as_each_other():
    assert found_by_width(np.array([[0, 0, 0.5, 0.1], [0.3, 0.2, 0.805, 0.3], [0, 0.4, 0.2, 0.5]])) == 2


def test_the_verdict_names_what_is_worse_than_its_baseline_or_barely_better():
    losses, alignment = verdict(SCORES)

    assert losses.endswith("These do not: TRC, MRM.")
    assert "0.300 does not beat that of line widths" in alignment
    assert verdict(SCORES | {"trc": 0.5, "mrm": 0.1, "alignment": 0.5}) == [
        "Every objective beats its baseline: MLM by 33%, TRC by 64%, MRM by 50%.",
        "The alignment of 0.500 beats that of line widths alone, 0.350.",
    ]
    assert verdict({"f1": 0.5}) == []


def test_training_and_evaluate_print_each_baseline_beside_its_score(caplog):
    with caplog.at_level("INFO", "wukong_reader"):
        log_scores(7, SCORES)
    with patch.object(streams, "results", return_value=io.StringIO()) as results:
        print_scores(SCORES | {"protocol": {}})
    printed = " ".join(results().getvalue().split())

    assert "loss 9.000, mlm 4.000 (word frequencies 6.000), trc" in caplog.text
    assert "alignment 0.3000 (chance 0.0400, line widths 0.3500)" in printed and "These do not" in printed
    assert "_by_" not in caplog.text + printed

"""Reading a data set in batches and on several ranks gives what one process gives, a row at a time."""

import json
import shutil

import numpy as np
import pytest

from tests.commands import CHECKOUT
from tests.system.test_ranks import on_ranks
from wukong_reader import evaluate
from wukong_reader.datasets import catalogue
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.splits import Splits
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.onnx_model import OnnxModel
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import GateSettings, Profile
from wukong_reader.synth import write_dataset
from wukong_reader.system.ranks import Ranks
from wukong_reader.workflows.gate_fitting import fit_gate

STORED = CHECKOUT / "tests/stored/version-1/onnx"


class Counting(OnnxModel):
    rows_a_batch = 1

    def __init__(self, ranks, rows_a_batch):
        super().__init__(ModelFolder(STORED), ModelFolder(STORED).description.recipe, Profile(threads=1))
        self.ranks, self.rows_a_batch, self.rows, self.batches = ranks, rows_a_batch, 0, []

    def length_for(self, window):
        return self.builder.length_for(window)

    def read_row(self, row):
        self.rows += 1
        return super().read_row(row)

    def read_rows(self, rows):
        self.batches.append([len(row["mask"]) for row in rows])
        return super().read_rows(rows)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The test split is also `val`, and one of its seven images is cut off, which shows only when it is decoded."""
    folder = tmp_path_factory.mktemp("data")
    write_dataset(folder, 26, 1)
    lines = (folder / "train.jsonl").read_text().splitlines()
    (folder / "train.jsonl").write_text("\n".join(lines[7:]))
    (folder / "test.jsonl").write_text("\n".join(lines[:7]))
    shutil.copy(folder / "test.jsonl", folder / "val.jsonl")
    image = next(folder / file for line in lines[:7] if not (file := json.loads(line)["file"]).endswith(".pdf"))
    image.write_bytes(image.read_bytes()[:3000])
    return folder


def scores_and_gate(data, ranks, rows_a_batch):
    model = Counting(ranks, rows_a_batch)
    dataset = Dataset(data, model.recipe.data)
    splits = Splits([dataset], dataset.settings, dataset.skipped)
    pairs = Pipeline(model).read_labelled(splits.held_out, splits.skipped)
    gate = fit_gate(model, splits, GateSettings(keep=0.5))
    return model, pairs, gate, len(splits.skipped)


@pytest.fixture(scope="module")
def alone(data):
    return scores_and_gate(data, Ranks(), 1)


@pytest.mark.parametrize(("count", "rows_a_batch", "max_loaded"), [(1, 3, 100), (3, 1, 100), (2, 2, 1)])
def test_each_page_is_read_once_and_every_rank_gets_the_same(data, alone, monkeypatch, count, rows_a_batch, max_loaded):
    monkeypatch.setattr(catalogue, "MAX_LOADED", max_loaded)
    model, pairs, gate, _ = alone

    shared = on_ranks(count, lambda ranks: scores_and_gate(data, ranks, rows_a_batch))

    assert len(pairs) == len(gate.held_out) == 6 and sum(it[0].rows for it in shared) == model.rows
    for own, own_pairs, own_gate, skipped in shared:
        assert own_pairs == pairs and skipped == 1 and own_gate.bank.pages.origins == gate.bank.pages.origins
        np.testing.assert_allclose(own_gate.held_out, gate.held_out, rtol=1e-5)
        assert all(len(set(lengths)) == 1 for lengths in own.batches)
        assert max(map(len, own.batches), default=1) == rows_a_batch and 0 < own.rows <= model.rows / count * 1.5


def test_a_streamed_sets_gate_knows_the_training_files_outside_its_bank(data, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_LOADED", 1)
    model = Counting(Ranks(), 1)
    dataset = Dataset(data, model.recipe.data)
    splits, settings = Splits([dataset], dataset.settings, dataset.skipped), GateSettings(keep=0.5, bank=10)
    bank = fit_gate(model, splits, settings).bank
    everything = Splits([], dataset.settings, dataset.skipped, [*splits.training, *splits.held_out])

    assert len(bank.pages.origins) == 10 < len(splits.training)
    assert len(fit_gate(model, everything, settings, bank).held_out) == 6


def test_evaluate_counts_the_damaged_file_and_reports_on_the_others(data, tmp_path, caplog):
    scores = evaluate(STORED, data=data, report=tmp_path, predictions=tmp_path / "found.jsonl")

    assert (scores["protocol"]["documents"], scores["protocol"]["skipped"]) == (6, 1) and "; skipped" in caplog.text
    found = [json.loads(line) for line in (tmp_path / "found.jsonl").read_text().splitlines()]
    assert len(found) == 6 and all(it["pages"][0]["words"] for it in found)
    assert scores == evaluate(STORED, data=data)

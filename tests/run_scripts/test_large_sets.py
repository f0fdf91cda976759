"""A streamed set with damaged files, on two CPU ranks under msrun and on one."""

import json
import shutil

import numpy as np
import pytest

from tests.commands import logged
from tests.datasets.corpus.folders import write_scan
from tests.datasets.public_sets import save
from wukong_reader import calibrate, evaluate, train
from wukong_reader.networks.engine.checkpoint import Checkpoint
from wukong_reader.networks.engine.folder import GATE, ModelFolder
from wukong_reader.pipeline.gate_file import load_gate

SETTINGS = {"data.lengths": [16], "data.overlap": 0, "train.max_steps": 6, "train.batch_size": 2, "gate.bank": 30}
SETTINGS |= {"model.text.hidden_size": 16, "model.text.intermediate_size": 16, "gate.keep": 0.8}


def write_set(root):
    """5,040 training lines name 21 pages. One page of each split is cut off, and one validation page is missing."""
    for split, pages, repeats in (("train", 21, 240), ("val", 14, 1)):
        for number in range(pages):
            image = write_scan(root / "images" / split / f"{number}.png", f"{split}{number % 2} {number}")
        image.write_bytes(image.read_bytes()[:3000])
        lines = [f"{split}/{number}.png {number % 2}\n" for number in range(pages + (split == "val"))]
        save(root / "labels" / f"{split}.txt", "".join(lines * repeats))
    return root


def two_ranks(launches, script, *arguments):
    assert launches.run(script, *arguments, "--data", "data", "--profile", "cpu_2p", real_training=True) == 0, (
        launches.errors
    )


def train_on_two_ranks(launches):
    write_set(launches.folder / "data")
    settings = (f"--set={key}={value}" for key, value in SETTINGS.items())
    two_ranks(launches, "run_distribute_train.sh", "classify", "--out", "model", "--model", "wukong-tiny", *settings)
    return launches.folder / "data", launches.folder / "model"


@pytest.mark.sweep
def test_two_ranks_give_the_scores_and_the_gate_of_one(runtime, launches):
    data, model = train_on_two_ranks(launches)
    shared, training = load_gate(ModelFolder(model)), ModelFolder(model).description.training
    (model / GATE).unlink()

    calibrate(model, data=data)
    alone, scores = load_gate(ModelFolder(model)), evaluate(model, data=data, split="val")

    assert len(logged(model)) == 6 and training["rows"] == 5040 and training["skipped"] == 3
    assert training["validation"] == {"accuracy": pytest.approx(scores["accuracy"], rel=1e-4)}
    assert (scores["protocol"]["documents"], scores["protocol"]["skipped"], len(shared.held_out)) == (13, 2, 13)
    assert shared.bank.pages.origins == alone.bank.pages.origins
    np.testing.assert_allclose(shared.bank.pages.evidence.features, alone.bank.pages.evidence.features, 1e-4, 1e-6)
    np.testing.assert_allclose(shared.held_out, alone.held_out, rtol=1e-4)


@pytest.mark.sweep
def test_two_ranks_evaluate_and_one_trains_and_resumes_alike(runtime, launches, monkeypatch):
    data, model = train_on_two_ranks(launches)
    two_ranks(launches, "run_eval.sh", "model", "--split", "val", "--json", "--predictions", "found.jsonl")

    assert json.loads(launches.out) == evaluate(model, data=data, split="val")
    assert len((launches.folder / "found.jsonl").read_text().splitlines()) == 13

    whole, halfway, save_checkpoint = launches.folder / "whole", launches.folder / "halfway", Checkpoint.save

    def save_and_keep_the_first(checkpoint, step):
        save_checkpoint(checkpoint, step)
        if step == 3:
            shutil.copytree(whole, halfway)

    monkeypatch.setattr(Checkpoint, "save", save_and_keep_the_first)
    options = {
        "data": data,
        "model": "wukong-tiny",
        "settings": SETTINGS | {"train.batch_size": 4, "train.save_every": 3},
    }
    train("classify", out=whole, **options)
    train("classify", out=halfway, resume=True, **options)

    assert ModelFolder(halfway).description.sha256 == ModelFolder(whole).description.sha256
    assert [it["loss"] for it in logged(whole)] == pytest.approx([it["loss"] for it in logged(model)], rel=1e-3)

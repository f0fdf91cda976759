"""Pack, pre-train in several ways that must agree, and fine-tune, all through the real commands."""

import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file

from tests.commands import CHECKOUT, COMMAND, assignments, logged, printed_by, wukong
from tests.models import eagerly
from wukong_reader import SettingsError
from wukong_reader.networks.tasks.pretrain.task import Pretrain

pytestmark = pytest.mark.slow

LOSSES = ("loss", "mlm", "trc", "mrm", "tgm")
SETTINGS = {
    "profile.threads": 1,
    "model.dropout": 0,
    "data.lengths": "[64]",
    "data.overlap": 16,
    "data.validation": 0,
    "pretrain.trc_lines": 8,
    "train.max_steps": 40,
    "train.batch_size": 4,
}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pre training")
    printed_by("synth", "--out", folder / "synth", "--pages", 30)
    packed = printed_by("pack", *(folder / "synth/train").glob("*.pdf"), "--out", folder / "corpus", "--shard-size", 8)
    assert json.loads(packed)["pages"] == 21
    return folder


def arguments(work, name, size="wukong-tiny", **settings):
    return ["pretrain", "--data", work / "corpus", "--model", size, "--out", work / name] + assignments(
        SETTINGS | settings
    )


def losses(folder):
    return np.array([[line[name] for name in LOSSES if name in line] for line in logged(folder)])


@pytest.fixture(scope="module")
def one_process(runtime, work):
    assert printed_by("train", *arguments(work, "one", **{"data.validation": 0.2})) == ""
    return work / "one"


def test_held_out_losses_fall_and_the_figures_are_drawn(one_process):
    facts = json.loads((one_process / "model.json").read_text())["training"]

    assert all(facts["validation"][name] < facts["baseline"][name] for name in ("loss", "mlm", "mrm", "tgm"))
    colours = np.asarray(Image.open(one_process / "alignment.png").convert("RGB")).reshape(-1, 3)
    assert ((colours[:, 0] > 200) & (colours[:, 1] < 100)).any()  # red
    assert Image.open(one_process / "losses.png").width > Image.open(one_process / "reconstruction.png").width > 1000


@pytest.mark.sweep
def test_two_ranks_of_batch_2_follow_one_process_of_batch_4(work, one_process):
    launcher = ["bash", CHECKOUT / "run_scripts/run_distribute_train.sh", "--profile", "cpu_2p"]
    command = [*launcher, *arguments(work, "two", **{"train.batch_size": 2, "data.validation": 0.2})]

    subprocess.run(command, cwd=work, env=os.environ | {"PYTHON": sys.executable}, check=True, timeout=900)

    assert losses(one_process).shape == (40, 5)
    np.testing.assert_allclose(losses(work / "two"), losses(one_process), rtol=0, atol=1e-3)
    # Adam hides a gradient's size, and rounding has not yet tipped a maximum in the first steps.
    sizes = [[line["gradient_norm"] for line in logged(folder)[:3]] for folder in (work / "two", one_process)]
    np.testing.assert_allclose(*sizes, rtol=1e-3)


@pytest.mark.sweep
def test_fp16_follows_fp32(runtime, work, one_process, monkeypatch):
    # Only the steps are compared, so the graph for scores and figures need not be compiled.
    monkeypatch.setattr(Pretrain, "score", lambda *_: {})
    monkeypatch.setattr(Pretrain, "draw", lambda *_: None)
    settings = {"profile.precision": "fp16", "profile.loss_scale": 256, "data.validation": 0.2}
    printed_by("train", *arguments(work, "half", **settings))

    assert not np.array_equal(losses(work / "half"), losses(one_process))
    np.testing.assert_allclose(losses(work / "half")[:, 0], losses(one_process)[:, 0], rtol=0.02)


def test_a_killed_run_resumes_from_its_checkpoint_and_gives_the_same_losses(runtime, work):
    # The scale starts too high for FP16, so that it has moved by the time of the checkpoint.
    half = {"profile.precision": "fp16", "profile.loss_scale": 2**20}
    settings = half | {"model.dropout": 0.1, "train.max_steps": 49, "train.batch_size": 2, "train.save_every": 25}
    settings |= {"size": "bert-tiny", "pretrain.tgm": 1}  # Its graph is the quickest to compile, and this needs two.
    folder = work / "killed"
    with subprocess.Popen([*COMMAND, "train", *arguments(work, "killed", **settings)]) as killed:
        while killed.poll() is None and not ((folder / "log.jsonl").exists() and len(logged(folder)) >= 37):
            time.sleep(0.01)
        killed.kill()
    assert killed.returncode == -signal.SIGKILL
    unbroken, scales = losses(folder), [line["loss_scale"] for line in logged(folder)]

    with pytest.raises(SettingsError, match="was made with train.seed = 0, and cannot resume with 1"):
        printed_by("train", *arguments(work, "killed", **settings | {"train.seed": 1}), "--resume")
    resumed = wukong("train", *arguments(work, "killed", **settings), "--resume")

    assert "steps 26 to 49" in resumed.stderr
    assert [line["step"] for line in logged(folder)] == list(range(1, 50))
    np.testing.assert_allclose(losses(folder)[: len(unbroken)], unbroken, rtol=1e-6)  # 12 steps or more ran twice
    assert [line["loss_scale"] for line in logged(folder)][: len(scales)] == scales and scales[25] < 2**20
    assert resumed.stdout == "" and not (folder / "checkpoint.safetensors").exists()


def test_evaluate_repeats_the_last_validation(runtime, work, one_process):
    scores = json.loads(printed_by("evaluate", one_process, "--data", work / "corpus", "--split", "val", "--json"))

    assert scores.pop("protocol")["pages"] == 4
    assert scores == pytest.approx(logged(one_process)[-1]["validation"])


def test_fine_tuning_takes_the_encoder_and_drops_the_heads(runtime, work, one_process, caplog):
    settings = {"train.max_steps": 1, "train.learning_rate": 1e-9, "data.validation": 0, "data.lengths": "[192]"}
    (work / "synth/val.jsonl").unlink()
    start = ["--model", one_process, "--data", work / "synth", "--out", work / "tuned"]

    with caplog.at_level("INFO", "wukong_reader"), eagerly():
        printed_by("train", "entities", *start, *assignments(settings))

    before, after = (load_file(folder / "model.safetensors") for folder in (one_process, work / "tuned"))
    assert "left out: head.mlm, head.mrm, head.pyramid, head.tgm, head.trc" in caplog.text
    assert {name.split(".")[1] for name in after if name not in before} == {"tagger", "links"}
    assert {name for name in before if name not in after} == {name for name in before if name.startswith("head.")}
    assert all(np.allclose(after[name], before[name], atol=1e-6) for name in before if name in after)


def test_a_pre_trained_model_says_that_it_cannot_read(work, one_process):
    assert "is only pre-trained" in wukong("read", one_process, work / "synth/test", expect=1).stderr

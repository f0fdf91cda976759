"""Two CPU ranks under msrun, really training."""

import contextlib
import json
from itertools import count
from unittest.mock import patch

import psutil
import pytest
from safetensors import safe_open

from tests.commands import assignments, logged, printed_by
from tests.models import eagerly
from wukong_reader.networks.engine.step import Trainer
from wukong_reader.synth import write_dataset
from wukong_reader.synth.invoices import write_invoices

# This is the model whose graph is quickest to compile. Without a warm-up, the first updates already move the loss.
SETTINGS = {
    "entities.head": "tags",
    "model.dropout": 0,
    "data.lengths": "[64]",
    "data.overlap": 16,
    "data.validation": 0,
    "train.warmup": 0,
    "train.learning_rate": 3e-4,
    "train.max_steps": 99999,
}
JOB = ["entities", "--data", "data", "--model", "bert-tiny", *assignments(SETTINGS)]
TRAIN = [*JOB, "--out", "model", "--profile", "cpu_2p", "--set", "train.batch_size=1"]


def log_of_one_process(folder, steps):
    """Take the job's first steps in this process, on batches as large as those of both ranks together."""
    take_step = Trainer.step
    taken = count()

    def step_or_stop(trainer, batches):
        if next(taken) == steps:
            raise SystemExit
        return take_step(trainer, batches)

    with contextlib.chdir(folder), patch.object(Trainer, "step", step_or_stop), eagerly(), pytest.raises(SystemExit):
        printed_by("train", *JOB, "--out", "alone", "--set", "train.batch_size=2")
    return logged(folder / "alone")


@pytest.mark.slow
def test_two_ranks_follow_one_process_across_a_stop_and_a_killed_worker_fails_the_job(launches, runtime):
    write_dataset(launches.folder / "data", 3, seed=0)
    log, checkpoint = launches.folder / "model/log.jsonl", launches.folder / "model/checkpoint.safetensors"

    def steps_logged():
        return log.read_text().count("\n") if log.exists() else 0

    launcher = launches.start("run_distribute_train.sh", *TRAIN, real_training=True)
    launches.wait_until(lambda: steps_logged() >= 2)
    for process in launches.processes():  # all at once, as a batch system does it
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
    assert launcher.wait(120) == 1
    stopped_at = steps_logged()
    with safe_open(checkpoint, "numpy") as stored:
        assert json.loads(stored.metadata()["run"])["step"] == stopped_at
    assert f"stopped by a signal after step {stopped_at}" in launches.errors
    assert launches.survivors() == []

    launcher = launches.start("run_distribute_train.sh", *TRAIN, "--resume", real_training=True)
    launches.wait_until(lambda: steps_logged() >= stopped_at + 2)
    (worker,) = launches.processes(MS_ROLE="MS_WORKER", RANK_ID="1")
    worker.kill()
    assert launcher.wait(60) == 1
    assert f"steps {stopped_at + 1} to 99999" in launches.errors
    assert "error: rank 1 was killed" in launches.errors
    assert launches.survivors() == []

    together = logged(launches.folder / "model")[: stopped_at + 2]
    alone = log_of_one_process(launches.folder, stopped_at + 2)
    assert [line["loss"] for line in together] == pytest.approx([line["loss"] for line in alone], abs=1e-3)
    # Adam hides a gradient's size, so the losses would not show a mean over the ranks in place of their sum.
    assert together[0]["gradient_norm"] == pytest.approx(alone[0]["gradient_norm"], rel=1e-3)


@pytest.mark.sweep
def test_two_ranks_train_fields_in_fp16_through_all_rounds(launches):
    write_invoices(launches.folder / "data", 10, 0)
    settings = ["data.lengths=[64]", "data.overlap=16", "train.batch_size=1", "train.max_steps=9", "fields.windows=2"]
    settings += ["profile.precision=fp16", "profile.loss_scale=128"]
    command = ["fields", "--data", "data", "--out", "model", "--model", "wukong-tiny", "--profile", "cpu_2p"]

    launcher = launches.start(
        "run_distribute_train.sh", *command, *(f"--set={it}" for it in settings), real_training=True
    )

    assert launcher.wait(600) == 0, launches.errors
    training = json.loads((launches.folder / "model/model.json").read_text())["training"]
    assert (training["ranks"], training["steps"]) == (2, 9) and training["validation"]["item_f1"] > 0.3
    assert not any(line["skipped"] for line in logged(launches.folder / "model"))

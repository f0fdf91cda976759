"""The loop's decisions, with steps whose outcome is scripted."""

import math
import signal
from types import SimpleNamespace

import pytest

from tests.commands import logged
from wukong_reader.errors import WukongError
from wukong_reader.networks.engine import loop
from wukong_reader.networks.engine.step import StepReport

GOOD = StepReport({"loss": 1.0}, 0.1, 1.0, 1.0, skipped=False)
NOT_FINITE = StepReport({"loss": math.nan}, 0.1, math.nan, 1.0, skipped=True)
OVERFLOW = StepReport({"loss": 1.0}, 0.1, math.inf, 1024.0, skipped=True)


@pytest.fixture
def saved():
    return []


@pytest.fixture
def run(runtime, tmp_path, saved):
    def run(outcomes, first=0, signal_at=None):
        def step(number):
            if number == signal_at:
                signal.raise_signal(signal.SIGTERM)
            return outcomes[number]

        model = SimpleNamespace(runtime=runtime, recipe=SimpleNamespace(train=SimpleNamespace(save_every=4)))
        feed = SimpleNamespace(steps_per_epoch=5, examples_per_step=1, batches=lambda number: number)
        checkpoint = SimpleNamespace(path=tmp_path / "checkpoint", save=saved.append)
        trainer, steps = SimpleNamespace(model=model, step=step), range(first, len(outcomes))
        return loop.run(trainer, feed, steps, checkpoint, tmp_path / "log.jsonl", lambda: {"f1": 0.5})

    return run


def test_checkpoints_come_on_time_and_validation_after_each_epoch_and_at_the_end(run, saved, tmp_path):
    assert run([GOOD] * 12) == {"f1": 0.5}
    assert saved == [4, 8, 12]
    assert all(line["peak_host_bytes"] > 0 for line in logged(tmp_path))
    assert [line["step"] for line in logged(tmp_path) if "validation" in line] == [5, 10, 12]


def test_repeated_non_finite_losses_stop_the_run_and_keep_the_last_good_checkpoint(run, saved, tmp_path):
    with pytest.raises(WukongError, match="step 15: .* not finite 10 times running"):
        run([GOOD] * 5 + [NOT_FINITE] * 20)
    assert saved == [4]
    assert logged(tmp_path)[-1]["loss"] is None


def test_overflows_that_bring_the_loss_scale_down_do_not_stop_it(run, tmp_path):
    run([OVERFLOW] * 15 + [NOT_FINITE, GOOD])
    assert [line["skipped"] for line in logged(tmp_path)] == [True] * 16 + [False]


def test_sigterm_saves_the_step_under_way(run, saved):
    with pytest.raises(WukongError, match="after step 6; run the same command with --resume"):
        run([GOOD] * 12, signal_at=5)
    assert saved == [4, 6]
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_signal_in_the_last_step_is_obeyed_and_resuming_then_only_validates(run, saved, tmp_path):
    with pytest.raises(WukongError, match="after step 3; run the same command with --resume"):
        run([GOOD] * 3, signal_at=2)
    assert run([GOOD] * 3, first=3) == {"f1": 0.5}
    assert saved == [3] and len(logged(tmp_path)) == 3


def test_a_resumed_log_has_each_step_once(run, tmp_path):
    run([GOOD] * 7)
    run([GOOD] * 9, first=4)
    assert [line["step"] for line in logged(tmp_path)] == list(range(1, 10))

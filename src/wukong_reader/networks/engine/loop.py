"""The training loop, which every task uses."""

import json
import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from wukong_reader.errors import WukongError
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.feed import Feed, Rounds
from wukong_reader.networks.engine.checkpoint import Checkpoint
from wukong_reader.networks.engine.peak_memory import peak_memory
from wukong_reader.networks.engine.step import StepReport, Trainer
from wukong_reader.networks.tasks.pretrain.baselines import baselines_of, in_brackets
from wukong_reader.system.atomic import write_text
from wukong_reader.system.outputs.signals import handling_stops
from wukong_reader.system.progress import progress

log = logging.getLogger(__name__)

MAX_BAD_STEPS = 10  # in a row, beyond those that only bring the loss scale down
MAX_VALIDATIONS = 20
Validate = Callable[[], dict[str, float]]


def run(
    trainer: Trainer,
    feed: Feed | Rounds,
    steps: range,
    checkpoint: Checkpoint,
    log_path: Path,
    validate: Validate,
    after_step: Callable[[int], object] = lambda done: None,
) -> dict[str, float]:
    """Run the training steps, numbered from 0, and return the last validation's scores. Only rank 0 writes files.

    `after_step` is told how many steps are done, before a checkpoint is saved.
    """
    runtime, save_every = trainer.model.runtime, trainer.model.recipe.train.save_every
    validate_every = feed.steps_per_epoch * math.ceil(steps.stop / feed.steps_per_epoch / MAX_VALIDATIONS)
    if not steps:
        return validate()
    scores: dict[str, float] = {}
    bad_steps = 0
    with (
        _step_log(log_path if runtime.rank == 0 else None, steps.start) as write,
        _stop_requests() as stop,
        progress("training", steps.stop, steps.start) as advance,
    ):
        started = time.perf_counter()
        for done, batches in enumerate(_prefetched(feed, steps), steps.start + 1):
            waited = time.perf_counter() - started
            report = trainer.step(batches)
            line = {"step": done, "epoch": 1 + (done - 1) // feed.steps_per_epoch} | _described(report)
            line |= {"pages_per_second": feed.examples_per_step / (time.perf_counter() - started), "input_wait": waited}
            advance(f"loss {report.losses['loss']:.3f}")
            if (done % validate_every == 0 or done == steps.stop) and (scores := validate()):
                line["validation"] = scores
                log_scores(done, scores)
            write(line | peak_memory())

            scaling_down = report.loss_scale > 1 and math.isfinite(report.losses["loss"])
            bad_steps = bad_steps + (not scaling_down) if report.skipped else 0
            if bad_steps >= min(MAX_BAD_STEPS, steps.stop):
                kept = f"; {checkpoint.path} is from before that" if checkpoint.path.exists() else ""
                raise WukongError(
                    f"step {done}: the loss or its gradient was not finite {bad_steps} times running{kept}"
                )
            after_step(done)
            # Ranks get a signal at different moments, and must all stop at the same step.
            stopping = runtime.sum_over_ranks(np.array([float(stop.is_set())]))[0] > 0
            # The last step is saved too, since what follows it may take minutes.
            if (stopping or done % save_every == 0 or done == steps.stop) and not bad_steps and runtime.rank == 0:
                checkpoint.save(done)
            if stopping:
                runtime.wait_for_all()  # no rank leaves, and so ends the job, before the save is done
                raise WukongError(f"stopped by a signal after step {done}; run the same command with --resume")
            started = time.perf_counter()
    if bad_steps:
        raise WukongError(f"the loss or its gradient was not finite in the last {bad_steps} steps")
    return scores


def log_scores(step: int, scores: dict[str, float]) -> None:
    if scores:
        parts = (f"{name} {scores[name]:.3f}{in_brackets(others, 3)}" for name, others in baselines_of(scores).items())
        log.info("step %d, held out: %s", step, ", ".join(parts))


def _described(report: StepReport) -> dict[str, Any]:
    numbers = report.losses | {"learning_rate": report.learning_rate, "gradient_norm": report.gradient_norm}
    finite = {name: value if math.isfinite(value) else None for name, value in numbers.items()}  # JSON has no NaN
    return finite | {"loss_scale": report.loss_scale, "skipped": report.skipped}


def _prefetched(feed: Feed | Rounds, steps: range) -> Iterator[list[Arrays]]:
    """Yield each step's batches, building the next step's in a thread while the device works."""
    with ThreadPoolExecutor(1) as builder:
        coming = builder.submit(feed.batches, steps.start)
        for step in steps:
            ready = coming.result()
            if step + 1 < steps.stop:
                coming = builder.submit(feed.batches, step + 1)
            yield ready


@contextmanager
def _step_log(path: Path | None, steps_done: int) -> Iterator[Callable[[dict[str, Any]], object]]:
    """Yield a function that appends a line to the step log.

    Lines from after the checkpoint are dropped first, since their steps are run again.
    """
    if path is None:
        yield lambda _: None
        return
    earlier = path.read_text(encoding="utf-8").splitlines(keepends=True) if steps_done and path.exists() else []
    write_text(path, "".join(earlier[:steps_done]))
    with path.open("a", encoding="utf-8", buffering=1) as stream:
        yield lambda line: stream.write(json.dumps(line) + "\n")


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Yield an event that SIGTERM or SIGINT sets, so that the step can finish and be saved.

    A second SIGINT stops at once.
    """
    stop = threading.Event()

    def request(number: int, _: object) -> None:
        if stop.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        stop.set()

    with handling_stops(request):
        yield stop

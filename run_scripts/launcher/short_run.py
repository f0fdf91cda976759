"""The first hour's short training runs: their arguments, and what their step logs show."""

import json
from pathlib import Path
from statistics import harmonic_mean

from stage import Stage, State
from stage_report import Machine

STEPS = 40  # The loss scale may halve 16 times before a step updates the weights.
COMPILING_UPDATES = 2  # The first builds the graphs and the optimiser's kernels. The second is left out to be safe.


def arguments(machine: Machine, ranks: int) -> list[str]:
    """Return the options of `wukong train pretrain` for the paper's base recipe, from random weights."""
    # Validation would give the input thread time to catch up, and so hide a host that is too slow.
    settings = ["model.text.source=null", "data.validation=0", f"train.max_steps={STEPS}"]
    if machine.npus:
        options = [f"--profile={machine.profiles}_{1 if ranks == 1 else 8}p"]
        settings += [f"profile.ranks={ranks}", f"profile.ranks_per_node={ranks}"]
    else:
        options = [f"--profile={'cpu' if ranks == 1 else 'cpu_2p'}", "--model=wukong-tiny"]
        settings += ["train.batch_size=2", "data.lengths=[192]"]  # Textline contrast needs two pages.
    return ["--config=pretrain-base", *options, *(f"--set={setting}" for setting in settings)]


def measure(stage: Stage, step_log: Path) -> None:
    """Add a run's figures to its stage, even if it failed. A run whose steps were skipped fails here."""
    lines = step_log.read_text(encoding="utf-8").splitlines(keepends=True) if step_log.exists() else []
    steps = [json.loads(line) for line in lines if line.endswith("\n")]  # A killed run may leave half a line.
    updates = [step for step in steps if not step["skipped"]]
    if timed := updates[COMPILING_UPDATES:]:
        speed = harmonic_mean(step["pages_per_second"] for step in timed)
        waited = sum(step["input_wait"] for step in timed) / len(timed)
        stage.findings += [
            f"{speed:.1f} pages a second in all, over {len(timed)} steps that neither compiled nor were skipped",
            f"{waited:.3f} s of waiting for input in each",
        ]
    elif stage.passed:
        stage.state, stage.note = State.FAILED, f"only {len(updates)} of {len(steps)} steps updated the weights"
    if steps:
        first, last = steps[0], steps[-1]
        device = f"{_gigabytes(last['peak_device_bytes'])} on the device and " if last["peak_device_bytes"] else ""
        stage.findings += [
            f"peak memory of rank 0: {device}{_gigabytes(last['peak_host_bytes'])} on the host",
            f"{len(steps)} steps, {len(steps) - len(updates)} skipped; loss from {_loss(first['loss'])} to "
            f"{_loss(last['loss'])}; last loss scale {last['loss_scale']:g}",
        ]


def _gigabytes(count: int) -> str:
    return f"{count / 1e9:.1f} GB"


def _loss(value: float | None) -> str:
    return "not finite" if value is None else f"{value:.2f}"

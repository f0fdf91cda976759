"""One stage of the first hour: a command that runs under a time limit, with its output in a log."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from job import StopRequest
from worker import die_with_parent

SECONDS_TO_END = 10  # After SIGINT, pytest needs a moment to print the failures so far.


class State(StrEnum):
    RUNNING = "running"
    PASSED = "passed"
    FAILED = "FAILED"
    SKIPPED = "skipped"
    STOPPED = "stopped"


@dataclass
class Stage:
    """`note` says in one line why the stage is in its state. `findings` are lines for the report."""

    name: str
    command: list[str]
    log: Path
    state: State = State.RUNNING
    note: str = ""
    seconds: float = 0
    findings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return self.state is State.PASSED

    def output(self) -> list[str]:
        return self.log.read_text(encoding="utf-8", errors="replace").splitlines() if self.log.exists() else []

    def run(self, folder: Path, environment: Mapping[str, str], minutes: float, stop: StopRequest) -> None:
        began = time.monotonic()
        try:
            with self.log.open("wb") as log:
                process = subprocess.Popen(
                    self.command,
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # One signal then reaches all that the command starts.
                    preexec_fn=die_with_parent,
                )
        except OSError as error:
            self.state, self.note = State.FAILED, f"could not start: {error}"
            return
        code = _wait(process, 60 * minutes, lambda: stop.asked)
        if code is None:
            _signal_group(process, signal.SIGINT)
            _wait(process, SECONDS_TO_END, lambda: stop.at_once)
        _signal_group(process, signal.SIGKILL)  # A process that is left over would hold its device.
        _wait(process, SECONDS_TO_END, lambda: False)  # One that is stuck in the driver may never end.
        self.seconds = time.monotonic() - began
        if code == 0:
            self.state = State.PASSED
        elif stop.asked:
            self.state, self.note = State.STOPPED, "by Ctrl-C or a signal"
        elif code is None:
            self.state, self.note = State.FAILED, f"did not end within {minutes:g} minutes (--time-limit)"
        else:
            self.state = State.FAILED
            self.note = f"exited with {code}" if code > 0 else f"was killed or crashed ({signal.strsignal(-code)})"


def _wait(process: subprocess.Popen[bytes], seconds: float, give_up: Callable[[], bool]) -> int | None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline and not give_up():
        time.sleep(0.05)
    return process.returncode


def _signal_group(process: subprocess.Popen[bytes], number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, number)

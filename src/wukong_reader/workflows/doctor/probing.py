"""Runs the probe, and starts it again after each case that kills it or hangs."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wukong_reader.workflows.doctor.findings import Outcome

SECONDS_PER_CASE = 180.0  # an NPU compiles some kernels at their first use


@dataclass
class Probed:
    device: str | None = None
    npus: int = 0
    outcomes: list[Outcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _NoAnswer(Exception):
    """The probe ended or hung when it should have answered."""

    def __init__(self, cause: str, on_purpose: bool = False) -> None:
        super().__init__(cause)
        self.on_purpose = on_purpose


def probe(command: Sequence[str], ranks: int, patience: float = SECONDS_PER_CASE) -> Probed:
    found = Probed()
    cases: list[tuple[str, str, str]] | None = None
    while cases is None or len(found.outcomes) < len(cases):
        first = len(found.outcomes)
        with _started([*command, str(first)], ranks) as child:
            try:
                greeting = child.answer(max(patience, SECONDS_PER_CASE))
            except _NoAnswer as silence:
                found.problems.append(f"MindSpore did not start: it {silence}")
                break
            found.device, found.npus, cases = greeting["device"], greeting["npus"], list(greeting["cases"])
            for case in cases[first:]:
                try:
                    found.outcomes.append(Outcome(*case, **child.answer(patience)))
                except _NoAnswer as silence:
                    if not silence.on_purpose or len(found.outcomes) == first:
                        found.outcomes.append(Outcome(*case, fault=str(silence)))
                    break
    return found


@dataclass
class _Child:
    process: subprocess.Popen[bytes]
    log: Path

    def answer(self, patience: float) -> dict[str, Any]:
        assert self.process.stdout is not None
        while select.select([self.process.stdout], [], [], patience)[0]:
            line = self.process.stdout.readline()
            if not line:
                code = self.process.wait()
                raise _NoAnswer(self._cause_of_end(code), on_purpose=code == 0)
            if line.startswith(b'{"'):  # an import may print before the probe has taken over its output
                return dict(json.loads(line))
        raise _NoAnswer(f"gave no answer in {patience:.0f} s")

    def _cause_of_end(self, code: int) -> str:
        if code < 0:
            return f"crashed ({signal.strsignal(-code)})"
        lines = self.log.read_text(errors="replace").splitlines()
        causes = [line for line in lines if "Error: " in line] or lines or ["no message"]
        return f"exited with {code}: {causes[-1].strip()[:300]}"


@contextmanager
def _started(command: Sequence[str], ranks: int) -> Iterator[_Child]:
    """Start a process for each rank, and yield rank 0's.

    They work in a temporary folder, since MindSpore leaves files behind when it fails.
    """
    with tempfile.TemporaryDirectory(prefix="wukong-doctor-") as folder, ExitStack() as stack:
        inherited = {name: value for name, value in os.environ.items() if name != "MS_ROLE"}
        shared = inherited | {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)}
        children = []
        for number, role in enumerate(_roles(ranks)):
            log = Path(folder, f"{number}.log")
            stream = stack.enter_context(log.open("wb"))
            process = subprocess.Popen(
                command,
                bufsize=0,
                cwd=folder,
                env=shared | role | {"LOCAL_DEFAULT_PATH": folder},
                stdin=subprocess.DEVNULL,
                stdout=stream if number else subprocess.PIPE,
                stderr=stream,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            children.append(_Child(process, log))
        yield children[0]


def _roles(ranks: int) -> list[dict[str, str]]:
    """Return the environment variables that msrun would give each rank, followed by those of its scheduler."""
    if ranks == 1:
        return [{}]
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    job = {"MS_SCHED_HOST": "127.0.0.1", "MS_SCHED_PORT": str(port)}
    job |= dict.fromkeys(("MS_WORKER_NUM", "RANK_SIZE"), str(ranks))
    places = [dict.fromkeys(("MS_NODE_ID", "RANK_ID", "DEVICE_ID"), str(rank)) for rank in range(ranks)]
    return [*(job | place | {"MS_ROLE": "MS_WORKER"} for place in places), job | {"MS_ROLE": "MS_SCHED"}]

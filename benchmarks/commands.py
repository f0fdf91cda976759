"""Measuring a whole command, with this checkout's code or another's."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil

HERE = Path(__file__).resolve().parents[1]
WUKONG = ("-m", "wukong_reader")


class Run(NamedTuple):
    seconds: float
    lines: list[str]


def run(*arguments: object, checkout: Path = HERE, **variables: str) -> Run:
    """Time a Python command that starts with an empty OCR cache."""
    with TemporaryDirectory() as cache:
        own = {"PYTHONPATH": str(checkout / "src"), "WUKONG_CACHE": cache, "ORT_DISABLE_TELEMETRY": "1"}
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *map(str, arguments)], env=os.environ | own | variables, capture_output=True, text=True
        )
        seconds = time.perf_counter() - began
    if done.returncode:
        raise SystemExit(done.stderr)
    return Run(seconds, done.stdout.splitlines())


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost(*arguments: object, checkout: Path = HERE, memory: str = "rss", **variables: str) -> Cost:
    """Measure a `wukong` command with all its processes. The memory "pss" counts what forks share only once."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")} | variables
    with TemporaryFile("w+") as errors:
        began = time.perf_counter()
        cpu_before = sum(os.times()[2:4])
        command = [sys.executable, *WUKONG, *map(str, arguments)]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                members = [process, *process.children(recursive=True)]
                sizes = [one.memory_full_info().pss if memory == "pss" else one.memory_info().rss for one in members]
                peak = max(peak, sum(sizes))
            time.sleep(1 if memory == "pss" else 0.02)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(errors.read())
    return Cost(time.perf_counter() - began, sum(os.times()[2:4]) - cpu_before, peak / 1e6)

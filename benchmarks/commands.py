"""Timing a whole Python command, with this checkout's code or another's, and with an empty OCR cache."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

HERE = Path(__file__).resolve().parents[1]
WUKONG = ("-m", "wukong_reader")


class Run(NamedTuple):
    seconds: float
    lines: list[str]


def run(*arguments: object, checkout: Path = HERE, **variables: str) -> Run:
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

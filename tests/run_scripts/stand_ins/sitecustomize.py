"""On PYTHONPATH, this replaces training in the processes that msrun starts. msrun and the launchers stay real.

The word after --model says what the ranks do: `finish`, `fail` (the last rank does), `save` (on SIGTERM) or `deaf`.
"""

import json
import os
import signal
import sys
import time
import types
from pathlib import Path


def main():
    arguments = sys.argv[1:]
    behaviour, out = arguments[arguments.index("--model") + 1], Path(arguments[arguments.index("--out") + 1])
    rank, ranks = int(os.environ["RANK_ID"]), int(os.environ["MS_WORKER_NUM"])
    if os.environ["MS_ROLE"] == "MS_SCHED":
        time.sleep(0 if behaviour == "finish" else 600)
        return
    stops = []
    signal.signal(signal.SIGTERM, lambda *_: stops.append(True))
    out.mkdir(exist_ok=True)
    facts = {"arguments": arguments, "environment": dict(os.environ), "python": sys.executable, "cwd": str(Path.cwd())}
    print(f"rank {rank} is training", file=sys.stderr, flush=True)
    (out / f"{rank}.json").write_text(json.dumps(facts))
    wait_until(lambda: len(list(out.glob("*.json"))) == ranks)
    if behaviour == "finish":
        return
    if behaviour == "fail" and rank == ranks - 1:
        raise RuntimeError("the disk is full\n" + "and much else\n" * 40)
    wait_until(lambda: stops and behaviour == "save")
    time.sleep(1.5)  # a checkpoint takes longer than msrun's look at its workers
    (out / f"{rank}.saved").touch()
    wait_until(lambda: len(list(out.glob("*.saved"))) == ranks)
    sys.exit(1)


def wait_until(condition):
    while not condition():
        time.sleep(0.05)


if "MS_ROLE" in os.environ:
    sys.modules["wukong_reader.cli"] = types.SimpleNamespace(main=main)

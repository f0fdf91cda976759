"""Peak memory and step time of pre-training with and without recompute, each in a process of its own.

python benchmarks/recompute_memory.py --data CORPUS [--model wukong-small] [--batch-size 8] [--length 512]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(options: argparse.Namespace, recompute: bool) -> tuple[float, float]:
    """Peak resident memory in GB, and the median seconds of the steps after the first, which compiles."""
    settings = {
        "profile.recompute": recompute,
        "train.batch_size": options.batch_size,
        "train.max_steps": options.steps,
        "data.lengths": [options.length],
        "data.validation": 0,
    }
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "wukong_reader", "train", "pretrain", "--out", out]
        command += ["--data", options.data, "--model", options.model]
        command += [f"--set={key}={value}" for key, value in settings.items()]
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if status:
            sys.exit("training failed")
        steps = [json.loads(line) for line in Path(out, "log.jsonl").read_text(encoding="utf-8").splitlines()[1:]]
    return usage.ru_maxrss / 1e6, statistics.median(options.batch_size / step["pages_per_second"] for step in steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", required=True, help="a packed corpus or a labelled data set")
    parser.add_argument("--model", default="wukong-small")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--length", type=int, default=512)
    parser.add_argument("--steps", type=int, default=4)
    options = parser.parse_args()
    plain, recomputed = measure(options, False), measure(options, True)
    print(f"{'':<12}{'plain':>8}{'recompute':>11}{'ratio':>8}")
    for name, before, after in zip(("peak GB", "s a step"), plain, recomputed, strict=True):
        print(f"{name:<12}{before:>8.2f}{after:>11.2f}{after / before:>8.2f}")


if __name__ == "__main__":
    main()

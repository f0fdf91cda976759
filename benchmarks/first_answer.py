"""Seconds from typing `wukong read` to the result, on a born-digital PDF of one page, for each of some models.

    python benchmarks/first_answer.py exported/ model/
    python benchmarks/first_answer.py wukong-ask --question "What is the total?"

Memory is the peak of the sum over the command's processes. One earlier run of each model is not counted.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from commands import cost

from wukong_reader.synth import write_dataset


def seconds_and_bytes(*arguments: str | Path) -> tuple[float, int]:
    measured = cost("read", *arguments)
    return measured.seconds, round(measured.megabytes * 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="+", metavar="MODEL")
    parser.add_argument("--question", help="for question models")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    asked = ["--question", options.question] if options.question else []
    with TemporaryDirectory() as folder:
        write_dataset(Path(folder), 3, 0)
        file = next(Path(folder).glob("test/*.pdf"))
        turns = [[seconds_and_bytes(it, file, *asked) for it in options.models] for _ in range(options.repeats + 1)]
    for model, (times, peaks) in zip(options.models, np.array(turns[1:]).transpose(1, 2, 0), strict=True):
        spread = f"from {times.min():.2f} to {times.max():.2f}"
        print(f"{model}: median {np.median(times):.2f} s, {spread}; at most {peaks.max() / 1e9:.2f} GB")


if __name__ == "__main__":
    main()

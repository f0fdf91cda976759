"""The time and the F1 of `wukong train entities` with its defaults, beside an earlier release's.

python benchmarks/training_speed.py ec-funsd --release CHECKOUT --out FOLDER
"""

import argparse
import json
from pathlib import Path

from commands import HERE, WUKONG, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="keeps the two models")
    options = parser.parse_args()
    seconds = []
    for name, checkout in (("now", HERE), ("release", options.release.resolve())):
        # Both train the same model, and the release has no other head.
        settings = ["--set", "entities.head=tags"] if name == "now" else []
        model = options.out / name
        command = *WUKONG, "train", "entities", "--data", options.data, "--out", model, *settings
        seconds.append(run(*command, checkout=checkout).seconds)
        scores = json.loads("".join(run(*WUKONG, "evaluate", model, "--data", options.data, "--json").lines))
        steps = len((model / "log.jsonl").read_text(encoding="utf-8").splitlines())
        print(
            f"{name}: {steps} steps, {seconds[-1]:.0f} s, F1 {scores['f1']:.3f}, link F1 {scores['link_f1']:.3f}",
            flush=True,
        )
    print(f"{seconds[1] / seconds[0]:.2f}x")


if __name__ == "__main__":
    main()

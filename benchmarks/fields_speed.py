"""The CPU time of training fields, of reading them and of the demo, against another checkout of this project.

    python benchmarks/fields_speed.py SET --against CHECKOUT

SET has the folders train and test. The other checkout reads with its fastest form, an int8 export. Any OCR is done
and cached beforehand.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import HERE, Cost, cost


def costs(checkout: Path, data: Path, work: Path) -> dict[str, Cost]:
    def measure(*arguments: object) -> Cost:
        return cost(*arguments, checkout=checkout, memory="pss", WUKONG_CACHE=str(work / "cache"))

    measure("check-data", data)
    found = {"train": measure("train", "fields", "--data", data / "train", "--out", work / "model")}
    export = ["export", work / "model", "--format", "onnx", "--int8", "--out", work / "int8"]
    measure(*export, "--data", data / "train")
    found["read"] = measure("read", work / "int8", data / "test")
    found["demo"] = measure("demo", "--out", work / "demo")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="SET")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", required=True)
    options = parser.parse_args()
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        theirs = costs(options.against, options.data, Path(first))
        ours = costs(HERE, options.data, Path(second))
    for name, own in ours.items():
        other = theirs[name]
        ratio = other.cpu_seconds / own.cpu_seconds
        print(f"{name}: {own.cpu_seconds:.0f} CPU-seconds against {other.cpu_seconds:.0f}, {ratio:.1f}x", end="; ")
        print(f"{own.seconds:.0f} s against {other.seconds:.0f}; {own.megabytes:.0f} MB against {other.megabytes:.0f}")


if __name__ == "__main__":
    main()

"""How the time and the memory of `train fields` grow with the number of invoices.

python benchmarks/fields_scaling.py --invoices 1000 10000
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import Cost, cost

from wukong_reader.synth.invoices import write_invoices


def training_cost(invoices: int) -> Cost:
    with TemporaryDirectory() as folder:
        write_invoices(Path(folder), invoices * 5 // 4, 0)  # A fifth is the test split.
        return cost("train", "fields", "--data", Path(folder, "train"), "--out", Path(folder, "model"), memory="pss")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--invoices", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args()
    first = None
    for invoices in options.invoices:
        measured = training_cost(invoices)
        first = first or measured
        ratio = measured.cpu_seconds / first.cpu_seconds
        times = f"{measured.cpu_seconds:.0f} CPU-seconds ({ratio:.1f}x), {measured.seconds:.0f} s"
        print(f"{invoices} invoices: {times}, {measured.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()

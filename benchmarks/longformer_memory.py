"""Longformer-base's activation memory in one forward pass at 2,048 and 4,096 tokens, beside full attention's.

python benchmarks/longformer_memory.py [--backward] [--layers 12]

Each case runs in a process of its own, with random weights. Its figure is the peak of resident memory during the
pass, less what the process holds with the weights drawn and the graph compiled.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

LENGTHS = (2048, 4096)


def resident_mb(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text(encoding="ascii"))[0]) / 1e3


def measure(family: str, length: int, layers: int, backward: bool) -> float:
    import mindspore as ms
    import numpy as np

    from wukong_reader.networks.encoders import ENCODERS
    from wukong_reader.networks.engine import runtime
    from wukong_reader.networks.engine.recipe import resolve_recipe
    from wukong_reader.settings import Profile

    runtime.start(Profile(device="cpu"))
    settings = {"model.family": family, "model.text.layers": layers, "model.text.vocabulary_size": 100}
    encoder: ms.nn.Cell = ENCODERS[family](resolve_recipe("longformer", None, settings).model)

    class Pass(ms.nn.Cell):
        def __init__(self) -> None:
            super().__init__()
            self.encoder = encoder
            self.weights = ms.ParameterTuple(self.trainable_params())

        def total(self, token_ids: ms.Tensor, mask: ms.Tensor) -> ms.Tensor:
            return self.encoder({"token_ids": token_ids, "mask": mask})["pooled"].sum()

        def construct(self, token_ids: ms.Tensor, mask: ms.Tensor) -> object:
            return ms.grad(self.total, None, self.weights)(token_ids, mask) if backward else self.total(token_ids, mask)

    run, inputs = Pass(), [ms.Tensor(np.ones((1, length), dtype)) for dtype in (np.int32, np.float32)]
    run.compile(*inputs)
    runtime.release_freed_memory()
    Path("/proc/self/clear_refs").write_text("5", encoding="ascii")  # forget the peak so far
    before = resident_mb("VmRSS")
    outputs = run(*inputs)
    (outputs[0] if backward else outputs).asnumpy()
    gradients = sum(weight.size for weight in run.weights) * 4 / 1e6 if backward else 0
    return resident_mb("VmHWM") - before - gradients


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--backward", action="store_true", help="with the gradients, whose own size is taken off")
    parser.add_argument("--case", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        print(measure(options.case[0], int(options.case[1]), options.layers, options.backward))
        return
    print(f"{'MB':<12}{LENGTHS[0]:>8}{LENGTHS[1]:>8}{'ratio':>8}")
    for family in ("longformer", "bert"):
        command = [sys.executable, __file__, *sys.argv[1:], "--case", family]
        short, long = (float(subprocess.check_output([*command, str(length)]).split()[-1]) for length in LENGTHS)
        print(f"{family:<12}{short:>8.0f}{long:>8.0f}{long / short:>8.2f}")


if __name__ == "__main__":
    main()

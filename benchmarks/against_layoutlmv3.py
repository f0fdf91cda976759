"""Our models and transformers' LayoutLMv3, in turn on each of the same real pages, with the same threads.

python benchmarks/against_layoutlmv3.py --data funsd [read base large train host]

Each contender has a process of its own, which is suspended while another runs. A first round compiles, and is not
counted. Times are the network's alone: `host` gives those of OCR and of building the inputs.
"""

import argparse
import multiprocessing
import os
import resource
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import contenders
import numpy as np
from contenders import Contender, Setup

from wukong_reader.cli import QUIET_LIBRARIES
from wukong_reader.networks.batching.builder import BatchBuilder

PARTS = ("read", "base", "large", "train", "host")
PROCESSES = multiprocessing.get_context("spawn")
Make = Callable[[Setup], Contender]


def serve(make: Make, setup: Setup, line: Connection) -> None:
    contender = make(setup)
    line.send(len(contender.jobs))
    while (job := line.recv()) is not None:
        line.send(seconds_of(contender.jobs[job]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    line.send((peak, contender.count_flops() if contender.count_flops else None))


def seconds_of(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


class Worker:
    def __init__(self, make: Make, setup: Setup, stack: ExitStack) -> None:
        self.line, theirs = PROCESSES.Pipe()
        process = PROCESSES.Process(target=serve, args=(make, setup, theirs))
        process.start()
        stack.callback(process.kill)
        theirs.close()
        assert process.pid
        self.pid, self.jobs = process.pid, self.line.recv()
        os.kill(self.pid, signal.SIGSTOP)  # idle thread pools spin

    def ask(self, job: int | None) -> Any:
        os.kill(self.pid, signal.SIGCONT)
        self.line.send(job)
        answer = self.line.recv()
        os.kill(self.pid, signal.SIGSTOP)
        return answer


def race(title: str, makers: dict[str, Make], setup: Setup, rounds: int) -> None:
    """The first is the peer. A ratio is of the time for all jobs in one round."""
    with ExitStack() as stack:
        workers = [Worker(make, setup, stack) for make in makers.values()]
        jobs = range(workers[0].jobs)
        seconds = np.array([[[it.ask(job) for it in workers] for job in jobs] for _ in range(1 + rounds)])
        facts = [worker.ask(None) for worker in workers]
    totals = seconds.sum(axis=1)  # [rounds, contenders]
    ratios, compiling = totals[1:, :1] / totals[1:], totals[0] - np.median(totals[1:], axis=0)
    print(f"\n| {title} | Median ms | Quartiles | Speed | Least, most | Peak GB | First round, more s | GFLOPs |")
    print("|---" * 8 + "|")
    for at, (name, (peak, flops)) in enumerate(zip(makers, facts, strict=True)):
        low, median, high = np.percentile(seconds[1:, :, at], (25, 50, 75)) * 1e3
        speed = f"{np.median(ratios[:, at]):.2f}x | {ratios[:, at].min():.2f}, {ratios[:, at].max():.2f}"
        rest = f"{peak:.1f} | {max(compiling[at], 0):.0f} | {f'{flops / 1e9:.0f}' if flops else ''}"
        print(f"| {name} | {median:.0f} | {low:.0f}, {high:.0f} | {speed} | {rest} |", flush=True)


def host(setup: Setup) -> None:
    """What a scan costs before any model sees it. OCR gets an empty cache, and its first page is not counted."""
    from wukong_reader.documents.ocr.builtin import recognise_page
    from wukong_reader.networks.encoders.starting_weights import resolve_model
    from wukong_reader.networks.engine.recipe import resolve_recipe

    recipe = resolve_recipe("wukong-small", None, {}, "entities")
    builder = BatchBuilder(resolve_model(recipe.model, ())[1], recipe.model, recipe.data)
    pages = [document.pages[0] for document in setup.documents(recipe.data)]
    inputs = [seconds_of(partial(builder.tokenise, it)) + seconds_of(partial(builder.image, it)) for it in pages]
    with TemporaryDirectory() as os.environ["WUKONG_CACHE"]:
        ocr = [seconds_of(partial(recognise_page, "", page)) for page in pages][1:]
    print(f"\nMedian ms a page: RapidOCR {np.median(ocr) * 1e3:.0f}, building the inputs {np.median(inputs) * 1e3:.0f}")


def int8_export(size: str, folder: Path, setup: Setup) -> Make:
    if not (folder / size).exists():
        process = PROCESSES.Process(target=contenders.write_int8, args=(size, folder / size, setup))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"{size} could not be exported")
    return partial(contenders.exported, folder / size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, required=True, help="FUNSD, or another set with entities and images")
    parser.add_argument("--pages", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--exports", type=Path, help="keeps the int8 exports, each under its size's name")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"{min(unknown)} is not one of {', '.join(PARTS)}")
    os.environ.update({name: value for name, value in QUIET_LIBRARIES.items() if name != "USE_TORCH"})
    parts, setup = options.parts or PARTS, Setup(options.data, options.pages, options.threads)

    if "read" in parts:
        makers: dict[str, Make] = {"LayoutLMv3-base": partial(contenders.layoutlmv3, "base", False)}
        makers["wukong-warm"] = partial(contenders.in_mindspore, "wukong-warm")
        with TemporaryDirectory() as folder:
            for size in ("wukong-warm", "wukong-small"):
                makers[f"{size}, ONNX int8"] = int8_export(size, options.exports or Path(folder), setup)
            race("A page, the peer unpadded", makers, setup, options.rounds)
    for size in (part for part in PARTS if part in parts and part in contenders.PEER_SHAPES):
        makers = {f"LayoutLMv3-{size}": partial(contenders.layoutlmv3, size, True)}
        makers[f"wukong-{size}"] = partial(contenders.as_in_the_paper, f"wukong-{size}")
        race(
            "A row of 512 tokens", makers, Setup(options.data, 2, options.threads), options.rounds
        )  # all cost the same
    if "train" in parts:
        makers = {"LayoutLMv3-base": contenders.layoutlmv3_fine_tuning}
        makers["wukong-warm"] = partial(contenders.fine_tuning, "wukong-warm")
        race(f"A fine-tuning step of {contenders.BATCH} pages", makers, setup, options.rounds)
    if "host" in parts:
        host(setup)


if __name__ == "__main__":
    main()

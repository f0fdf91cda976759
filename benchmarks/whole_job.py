"""From files to fields, with start-up and an empty cache: Wukong-Reader against an assembled peer.

python benchmarks/whole_job.py MODEL --funsd funsd/testing_data --sroie sroie/test --pdfs FOLDER

MODEL is an int8 export of `wukong-small`.
The files are spread evenly over each folder.
"""

import argparse
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from commands import HERE, WUKONG, Run, run
from ocr_words import count_found

STAGES = ("load", "OCR", "prepare", "predict", "decide")


def copy_some(source: Path, pattern: str, count: int, folder: Path) -> Path:
    files = sorted(source.glob(pattern))
    folder.mkdir(exist_ok=True)
    for index in set(np.linspace(0, len(files) - 1, count).astype(int)):
        shutil.copy(files[index], folder)
    return folder


def measure_ocr(name: str, gold: Path, scans: Path) -> None:
    done = run(*WUKONG, "pages", scans)
    found, total = count_found(map(json.loads, done.lines), gold)
    print(f"pages, {len(done.lines)} of {name}: {done.seconds:.1f} s; words found {found / total:.2%}", flush=True)


def stages_of(done: Run) -> str:
    seconds = json.loads(done.lines[-1])
    parts = [f"{name} {seconds[name]:.2f}" for name in STAGES if name in seconds]
    return ", ".join([f"start-up {done.seconds - sum(seconds.values()):.2f}", *parts])


def compare_reading(name: str, model: Path, files: Path) -> None:
    peer = run(HERE / "benchmarks/assembled_peer.py", files)
    ours = run(*WUKONG, "read", model, files)
    working = sum(json.loads(peer.lines[-1]).values())
    print(f"read, {len(ours.lines)} {name}, {len(peer.lines) - 1} pages: {ours.seconds:.1f} s")
    print(f"  the peer: {peer.seconds:.1f} s, {peer.seconds / ours.seconds:.2f}x")
    print(f"  the peer without its start-up: {working / ours.seconds:.2f}x")
    print(f"  the peer's stages: {stages_of(peer)}")
    print(f"  ours, in one process: {stages_of(run(HERE / 'benchmarks/stage_times.py', model, files))}", flush=True)


def compare_workers(model: Path, scans: Path) -> None:
    one, two = (run(*WUKONG, "read", model, scans, "--workers", count, OMP_NUM_THREADS="1") for count in (1, 2))
    assert one.lines == two.lines
    print(f"workers of one thread: one {one.seconds:.1f} s, two {two.seconds:.1f} s, {one.seconds / two.seconds:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    for name in ("--funsd", "--sroie", "--pdfs"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--scans", type=int, default=50, help="how many of each set `pages` is given")
    parser.add_argument("--files", type=int, default=30, help="how many scans `read` is given, and half as many PDFs")
    options = parser.parse_args()
    sets = {"FUNSD": (options.funsd, "images/*"), "SROIE": (options.sroie, "img/*")}
    with TemporaryDirectory() as temporary:
        scans = Path(temporary, "scans")
        for name, (gold, pattern) in sets.items():
            measure_ocr(name, gold, copy_some(gold, pattern, options.scans, Path(temporary, name)))
            copy_some(gold, pattern, options.files // 2, scans)
        compare_reading("scans", options.model, scans)
        compare_workers(options.model, scans)
        pdfs = copy_some(options.pdfs, "*.pdf", options.files // 2, Path(temporary, "pdfs"))
        compare_reading("PDFs", options.model, pdfs)


if __name__ == "__main__":
    main()

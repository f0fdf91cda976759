"""What a short training run costs on 320,000 listed pages, beside smaller sets of the same pages.

python benchmarks/large_sets.py rvl-mini/ --layout rvl-cdip

DIR has class folders under train/ and val/, with OCR beside each page. The sets are made of links to its files.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from wukong_reader.documents.discovery import find_files

STEPS = 5
SETTINGS = [f"train.max_steps={STEPS}", "gate.bank=300"]


def link_pages(source: Path, split: str, count: int | None, root: Path, layout: str) -> None:
    """Link so many pages of a split, or else each once. RVL-CDIP has a folder for each page, and so has its copy."""
    pages = list(find_files([source / split]))
    classes = sorted({page.parent.name for page in pages})
    with_ocr = {page: list(page.parent.glob(f"{page.stem}.*")) for page in pages}
    lines = []
    for number, page in enumerate(islice(cycle(pages), count or len(pages))):
        own = Path(split, str(number // 1000), str(number))
        folder = root / "images" / own if layout == "rvl-cdip" else root / split / page.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        for file in with_ocr[page]:
            (folder / f"{number}{file.suffix}").symlink_to(file.absolute())
        lines.append(f"{own}/{number}{page.suffix} {classes.index(page.parent.name)}\n")
    if layout == "rvl-cdip":
        (root / "labels").mkdir(exist_ok=True)
        (root / "labels" / f"{split}.txt").write_text("".join(lines), encoding="utf-8")


def measure(data: Path, out: Path) -> dict[str, float]:
    """The end of a run is its last step, the validation, the saving and the gate."""
    command = [sys.executable, "-m", "wukong_reader", "train", "classify", "--model", "wukong-tiny"]
    began, log = time.perf_counter(), out / "log.jsonl"
    process = subprocess.Popen([*command, "--data", data, "--out", out, *(f"--set={it}" for it in SETTINGS)])
    reached = []
    for step in (1, STEPS - 1):
        while not log.exists() or log.read_bytes().count(b"\n") < step:
            if process.poll() is not None:
                sys.exit("training failed")
            time.sleep(0.02)
        reached.append(time.perf_counter())
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("training failed")
    return {
        "first step, s": reached[0] - began,
        "peak by then, GB": json.loads(log.read_text().splitlines()[0])["peak_host_bytes"] / 1e9,
        "end, s": time.perf_counter() - reached[1],
        "peak in all, GB": usage.ru_maxrss * 1024 / 1e9,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path, metavar="DIR")
    parser.add_argument("--layout", choices=["rvl-cdip", "class-folders"], default="rvl-cdip")
    parser.add_argument("--pages", type=int, nargs="+", default=[3200, 6400, 320_000])
    options = parser.parse_args()
    first = None
    for pages in options.pages:
        with TemporaryDirectory() as scratch:
            for split, count in (("train", pages), ("val", None)):
                link_pages(options.source, split, count, Path(scratch, "data"), options.layout)
            found = measure(Path(scratch, "data"), Path(scratch, "model"))
        first = first or found
        figures = (f"{name} {value:.2f} ({value / first[name]:.2f}x)" for name, value in found.items())
        print(f"{pages:,} pages: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()

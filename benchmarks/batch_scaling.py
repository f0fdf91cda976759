"""How time and peak memory grow from 50 pages to 500, in a folder of one-page PDFs and in one long PDF.

    python benchmarks/batch_scaling.py [--model FOLDER] [--repeats 3]

Each run is the real command in a process of its own, start-up included. Small and large runs take turns, and the
medians are compared. Exits with 1 if a ratio is over its target.
"""

import argparse
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

FEW, MANY = 50, 500
MAX_TIME, MAX_MEMORY = 11, 1.3
WORDS_A_LINE = 10

# A child's peak memory starts at its parent's, so a bare interpreter starts the command and measures it.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_pdf(path: Path, numbers: range, words: int) -> None:
    """Pages of random letters, which compress worse than any language."""
    canvas, lines = Canvas(str(path)), words // WORDS_A_LINE
    for number in numbers:
        generator = random.Random(number)
        canvas.setFont("Helvetica", min(10, 600 / lines))
        for line in range(lines):
            texts = (
                "".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 9)))
                for _ in range(WORDS_A_LINE)
            )
            canvas.drawString(40, 800 - line * 760 / lines, " ".join(texts))
        canvas.showPage()
    canvas.save()


def write_inputs(root: Path, pages: int, words: int) -> dict[str, Path]:
    folder, long_file = root / f"files-{pages}", root / f"pages-{pages}.pdf"
    folder.mkdir()
    for number in range(pages):
        write_pdf(folder / f"{number:04}.pdf", range(number, number + 1), words)
    write_pdf(long_file, range(pages), words)
    return {"one-page files": folder, "one long PDF": long_file}


def measure(*arguments: str | Path) -> Cost:
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-m", "wukong_reader", *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - start, *map(float, done.stdout.split()))


def compare(command: list[str], small: Path, large: Path, repeats: int) -> list[Cost]:
    turns = [(measure(*command, small), measure(*command, large)) for _ in range(repeats)]
    return [Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", metavar="FOLDER", help="also measure `read` with this model")
    parser.add_argument("--words", type=int, default=400, help="on each page (default: 400)")
    parser.add_argument("--repeats", type=int, default=3, help="of each run (default: 3)")
    options = parser.parse_args()
    if options.words < WORDS_A_LINE or options.repeats < 1:
        parser.error(f"--words must be at least {WORDS_A_LINE}, and --repeats at least 1")

    print(f"{FEW} and {MANY} pages of {options.words} words, {os.cpu_count()} cores, median of {options.repeats}\n")
    print(f"| Command | Input | Seconds (at most {MAX_TIME}x) | CPU seconds | Peak MB (at most {MAX_MEMORY}x) |")
    print("|---|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as root:
        small, large = (write_inputs(Path(root), pages, options.words) for pages in (FEW, MANY))
        for command in [["pages"], ["read", options.model]] if options.model else [["pages"]]:
            for shape in small:
                few, many = compare(command, small[shape], large[shape], options.repeats)
                cells = [f"{low:.1f} to {high:.1f}: {high / low:.2f}x" for low, high in zip(few, many, strict=True)]
                print("|", " | ".join([f"`{command[0]}`", shape, *cells]), "|", flush=True)
                missed |= many.seconds > MAX_TIME * few.seconds or many.megabytes > MAX_MEMORY * few.megabytes
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

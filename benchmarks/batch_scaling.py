"""How time and peak memory grow with a batch.

    python benchmarks/batch_scaling.py [--model FOLDER] [--repeats 3]

The batches are 500 and 5,000 one-page PDFs, and one PDF of 50 and of 500 pages. Each run is the real command, start-up
included, and its memory is the sum over its processes. The runs take turns, and the medians are compared. Exits with 1
if a ratio misses its target.
"""

import argparse
import os
import random
import string
import sys
import tempfile
from pathlib import Path
from statistics import median

from commands import Cost, cost
from reportlab.pdfgen.canvas import Canvas

MAX_TIME = 11
WORDS_A_LINE = 10
Arguments = list[str | Path]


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


def write_folder(path: Path, files: int, words: int) -> Path:
    path.mkdir()
    for number in range(files):
        write_pdf(path / f"{number:04}.pdf", range(number, number + 1), words)
    return path


def write_long_file(path: Path, pages: int, words: int) -> Path:
    write_pdf(path, range(pages), words)
    return path


def measure(arguments: Arguments) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return cost(*arguments, WUKONG_CACHE=cache)


def compare(title: str, first: Arguments, second: Arguments, repeats: int) -> Cost:
    """Print a row of the table, and return the second run's costs as multiples of the first's."""
    turns = [(measure(first), measure(second)) for _ in range(repeats)]
    before, after = (Cost(*map(median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))
    cells = [f"{low:.1f} to {high:.1f}: {high / low:.2f}x" for low, high in zip(before, after, strict=True)]
    print("|", " | ".join([f"`{first[0]}`", title, *cells]), "|", flush=True)
    return Cost(*(high / low for low, high in zip(before, after, strict=True)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", metavar="FOLDER", help="also measure `read` with this model")
    parser.add_argument("--words", type=int, default=400, help="on each page (default: 400)")
    parser.add_argument("--repeats", type=int, default=3, help="of each run (default: 3)")
    options = parser.parse_args()
    if options.words < WORDS_A_LINE or options.repeats < 1:
        parser.error(f"--words must be at least {WORDS_A_LINE}, and --repeats at least 1")

    print(f"Pages of {options.words} words, {os.cpu_count()} cores, median of {options.repeats}\n")
    print("| Command | From, to | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    commands: list[Arguments] = [["pages"], ["read", options.model]] if options.model else [["pages"]]
    missed = False
    with tempfile.TemporaryDirectory() as root:
        folders = [write_folder(Path(root, f"{count}"), count, options.words) for count in (500, 5000)]
        files = [write_long_file(Path(root, f"{count}.pdf"), count, options.words) for count in (50, 500)]
        batches = [("500 to 5,000 files", folders, 1.1), ("50 to 500 pages in one PDF", files, 1.3)]
        for command in commands:
            for title, (small, large), max_memory in batches:
                ratios = compare(title, [*command, small], [*command, large], options.repeats)
                missed |= ratios.seconds > MAX_TIME or ratios.megabytes > max_memory
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""What splitting and routing cost: a batch beside its documents read singly, and 1,000 pages beside 100.

python benchmarks/inbox.py models/ orders=orders/test contracts=contracts/test invoices=invoices/test
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pypdfium2
from commands import Cost, cost

PAGES = 100
REPEATS = 10
MAX_PAGES = 8  # of one document


def draw_documents(named_folders: Sequence[str]) -> list[tuple[str, Path]]:
    """Return the types and the paths of random PDFs that have `PAGES` pages together."""
    found = []
    for named in named_folders:
        name, _, folder = named.partition("=")
        found += [(name, path) for path in sorted(Path(folder).glob("*.pdf"))]
    Random(0).shuffle(found)
    drawn = []
    room = PAGES
    for name, path in found:
        pages = len(pypdfium2.PdfDocument(path))
        if pages <= min(room, MAX_PAGES):
            drawn.append((name, path))
            room -= pages
    return drawn


def join(paths: Sequence[Path], out: Path) -> Path:
    batch = pypdfium2.PdfDocument.new()
    for path in paths:
        batch.import_pages(pypdfium2.PdfDocument(path))
    batch.save(out)
    return out


def compare(title: str, first: Cost, second: Cost) -> None:
    print(title)
    for name, one, other in zip(Cost._fields, first, second, strict=True):
        print(f"  {name}: {one:.1f} against {other:.1f}, ratio {one / other:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", type=Path, metavar="MODELS")
    parser.add_argument("folders", nargs="+", metavar="TYPE=DIR", help="PDFs of one document each")
    options = parser.parse_args()
    documents = draw_documents(options.folders)
    paths = [path for _, path in documents]
    with TemporaryDirectory() as scratch:

        def read(model: Path, *arguments: object) -> Cost:
            """The runs share an OCR cache, so that OCR does not hide what is measured."""
            return cost("read", model, *arguments, "--workers", 1, WUKONG_CACHE=scratch, WUKONG_OCR_CACHE_KEEP="yes")

        short = join(paths, Path(scratch, "short.pdf"))
        read(options.models, short, "--split")
        singly = []
        for wanted in dict(documents):
            files = [path for name, path in documents if name == wanted]
            cost("pages", *files, WUKONG_CACHE=scratch, WUKONG_OCR_CACHE_KEEP="yes")
            singly.append(read(options.models / wanted, *files))
        batch = read(options.models, short, "--split")
        long = read(options.models, join(paths * REPEATS, Path(scratch, "long.pdf")), "--split")
    seconds, cpu_seconds, megabytes = zip(*singly, strict=True)
    together = Cost(sum(seconds), sum(cpu_seconds), max(megabytes))
    compare(f"a batch of {len(paths)} documents, against each with its own model", batch, together)
    compare(f"{REPEATS} times the pages", long, batch)


if __name__ == "__main__":
    main()

"""How the time to read a document grows with its pages: one of 200 pages beside one of 20, for a `fields` model.

python benchmarks/long_documents.py model/ invoices/test/
"""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2

from wukong_reader import Reader

LENGTHS = (20, 200)


def join_pages(folder: Path, pages: int, out: Path) -> Path:
    """Write a PDF of so many pages, taken in turn from the folder's PDFs."""
    sources = [pypdfium2.PdfDocument(file) for file in sorted(folder.glob("*.pdf"))]
    joined = pypdfium2.PdfDocument.new()
    for source, index in islice(cycle((it, index) for it in sources for index in range(len(it))), pages):
        joined.import_pages(source, [index])
    joined.save(out)
    return out


def seconds_to_read(reader: Reader, file: Path) -> float:
    began = time.perf_counter()
    reader.read(file)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("folder", type=Path, metavar="DIR", help="PDFs of the kind that the model reads")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    reader = Reader.load(options.model)
    with TemporaryDirectory() as scratch:
        # The long document repeats the short one, so that its pages are as dense.
        (short := Path(scratch) / "short").mkdir()
        files = [join_pages(options.folder, LENGTHS[0], short / "short.pdf")]
        files.append(join_pages(short, LENGTHS[1], Path(scratch) / "long.pdf"))
        reader.read(files[0])  # The first page compiles a graph.
        seconds = np.median([[seconds_to_read(reader, it) for it in files] for _ in range(options.repeats)], 0)
    print(*(f"{pages} pages: {spent:.1f} s" for pages, spent in zip(LENGTHS, seconds, strict=True)), sep="\n")
    print(f"ratio: {seconds[1] / seconds[0]:.1f}")


if __name__ == "__main__":
    main()

"""Small folders of documents whose words tell which page they are on."""

import numpy as np
from PIL import Image

from tests.documents.samples import write_pdf, write_tsv
from wukong_reader.datasets.corpus.reading import Corpus


def write_scan(path, text, colour=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    shape = (200, 480, 3) if colour else (200, 480)
    Image.fromarray(np.random.default_rng(list(text.encode())).integers(256, size=shape, dtype=np.uint8)).save(path)
    write_tsv(path.with_suffix(".tsv"), [(text, (10, 20, 110, 40)), ("页", (120, 20, 140, 40))])
    return path


def write_scans(folder, count):
    for number in range(count):
        write_scan(folder / f"{number:02d}.png", f"word{number}")
    return folder


def write_report(path, *texts):
    """A PDF with a page for each text. An empty text gives a blank page."""
    pages = [lambda canvas, text=text: text and canvas.drawString(50, 200, text) for text in texts]
    return write_pdf(path, *pages)


def first_words(out):
    return [page.words[0].text for page in Corpus(out)]


def snapshot(folder, pattern="*"):
    return {path.name: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.glob(pattern)}

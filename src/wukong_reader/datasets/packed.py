"""Reading a data set that `wukong pack --data` has packed."""

from functools import cache
from pathlib import Path

from wukong_reader.datasets.corpus.labelled import labels_of, read_index
from wukong_reader.datasets.corpus.reading import Corpus
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.settings import DataSettings


def splits(root: Path) -> list[str]:
    return labels_of(root).splits


def checked_format(root: Path, settings: DataSettings, image_size: int) -> str:
    """Return the layout that the set was packed from, and refuse a use that its stored images are too small for."""
    Corpus(root).check_image_size(image_size)
    if settings.words != "given":
        raise InputError(
            root, "is packed, so OCR cannot read it again; pack it with --ocr always, and --set data.words=given"
        )
    return labels_of(root).format


def listing(root: Path, split: str) -> list[Listed]:
    corpus, listed, first = Corpus(root), [], 0
    shared = cache(lambda contents: contents)  # Most documents of a large set have equal contents.
    for entry in read_index(root):
        contents: Contents = shared(entry.contents)
        if entry.split == split and entry.error:
            listed.append(Listed(entry.file, _fail, (entry.file, entry.error), contents))
        elif entry.split == split:
            listed.append(Listed(entry.file, Corpus.document, (corpus, first, contents.pages), contents))
        first += contents.pages or 0
    return listed


def _fail(file: str, error: str) -> Document:
    """A file that could not be packed is still part of its split, and counts as skipped."""
    raise InputError(file, f"could not be packed: {error}")

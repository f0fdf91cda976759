"""From the files and folders that a user names to the documents to read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from wukong_reader.documents.sidecars import PAGE_SUFFIXES, Sidecars
from wukong_reader.ocr.formats import OCR_SUFFIXES, is_ocr_file

# Photos that cannot be decoded are listed too, so that they get an error line and are not lost in silence.
_LISTED_SUFFIXES = PAGE_SUFFIXES | {".heic", ".heif", ".avif", ".jp2"}
# PPOCRLabel's file describes the images around it and is no document of its own.
_FOLDER_LABELS = "label.txt"


def find_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    """Each named file, and the documents under each named folder in the order of their names.

    A missing path, or a folder with no documents, is yielded as it is: loading it gives the error.
    """
    for path in map(Path, paths):
        found = _walk(path, {path.resolve()}) if os.path.isdir(path) else iter(())  # noqa: PTH112 (it never raises)
        yield next(found, path)
        yield from found


def _walk(folder: Path, trees: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
        folders = {path for path in entries if path.is_dir()}
    except OSError:
        yield folder
        return
    pages = {path for path in entries if path.suffix.lower() in _LISTED_SUFFIXES} - folders
    sidecars = Sidecars(path.name for path in entries)
    taken = {name for page in pages for name in sidecars.of(page)}
    for path in entries:
        if path in folders:
            if _claim(path, trees):
                yield from _walk(path, trees)
        elif path in pages or (path.name not in taken and _stands_alone(path, beside_pages=bool(pages))):
            yield path


def _claim(folder: Path, trees: set[Path]) -> bool:
    """Whether a folder is not walked by another way. Only the `trees` that links lead to are kept, not every folder."""
    real = folder.resolve()
    if not folder.is_symlink():
        return real not in trees
    holder = next((tree for tree in (real, *real.parents) if tree in trees), None)
    if holder and not any(part.startswith(".") for part in real.relative_to(holder).parts):
        return False
    trees.add(real)
    return True


def _stands_alone(path: Path, beside_pages: bool) -> bool:
    if beside_pages and path.name.lower() == _FOLDER_LABELS:
        return False
    return path.suffix.lower() in OCR_SUFFIXES and is_ocr_file(path)

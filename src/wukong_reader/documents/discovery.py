"""Finding the documents among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from wukong_reader.documents.file_kinds import PAGE_SUFFIXES, starts_as_page
from wukong_reader.documents.sidecars import Sidecars
from wukong_reader.ocr.formats import format_of, is_ocr_file

# Photo formats that cannot be decoded are listed too, so that they get an error line and are not silently skipped.
_LISTED_SUFFIXES = PAGE_SUFFIXES | {".avif", ".jp2"}
# PPOCRLabel's file describes the images around it and is no document of its own.
_FOLDER_LABELS = "label.txt"


def find_files(paths: Iterable[str | Path]) -> Iterator[Path]:
    """Yield each named file, and the documents under each named folder in the order of their names.

    A missing path, or a folder with no documents, is yielded as it is: loading it gives the error.
    """
    for path in map(Path, paths):
        found = _walk(path, {path.resolve()}) if os.path.isdir(path) else iter(())  # noqa: PTH112 (it never raises)
        yield next(found, path)
        yield from found


def _walk(folder: Path, roots: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
        folders = {path for path in entries if path.is_dir()}
    except OSError:
        yield folder
        return
    pages = {path for path in entries if path.suffix.lower() in _LISTED_SUFFIXES} - folders
    sidecars = Sidecars(path.name for path in entries)
    sidecar_names = {name for page in pages for name in sidecars.of(page)}
    misnamed = {path for path in set(entries) - pages if path.name not in sidecar_names and starts_as_page(path)}
    pages |= misnamed
    sidecar_names.update(name for page in misnamed for name in sidecars.of(page))
    for path in entries:
        if path in folders:
            if _should_walk(path, roots):
                yield from _walk(path, roots)
        elif path in pages or (path.name not in sidecar_names and _is_standalone_ocr(path, beside_pages=bool(pages))):
            yield path


def _should_walk(folder: Path, roots: set[Path]) -> bool:
    """Return whether to walk the folder, which is so unless another path already leads to it.

    `roots` holds the named folder and the targets of the links followed so far. It gains this folder if it is a link.
    Other folders are not remembered.
    """
    real = folder.resolve()
    if not folder.is_symlink():
        return real not in roots
    covering_root = next((root for root in (real, *real.parents) if root in roots), None)
    if covering_root and not any(part.startswith(".") for part in real.relative_to(covering_root).parts):
        return False
    roots.add(real)
    return True


def _is_standalone_ocr(path: Path, beside_pages: bool) -> bool:
    if beside_pages and path.name.lower() == _FOLDER_LABELS:
        return False
    # Our own output, and a data set in our format, describe documents that lie elsewhere.
    return is_ocr_file(path) and (format_of(path) != "wukong" or not (beside_pages or path.suffix.lower() == ".jsonl"))

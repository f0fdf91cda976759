"""Finding the documents among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from wukong_reader.documents.file_kinds import PAGE_SUFFIXES, starts_as_page
from wukong_reader.documents.ocr.formats import format_of, is_ocr_file
from wukong_reader.documents.other_files import has_labels, is_hidden, is_own_folder, may_be_document
from wukong_reader.documents.sidecars import Sidecars, split_name
from wukong_reader.system.outputs.ownership import RESULTS, is_ours, own_files

# Photo formats that cannot be decoded are listed too, so that they get an error line and are not silently skipped.
_LISTED_SUFFIXES = PAGE_SUFFIXES | {".avif", ".jp2"}
# PPOCRLabel's file describes the images around it and is no document of its own.
_FOLDER_LABELS = "label.txt"


def find_files(paths: Iterable[str | Path], with_unreadable: bool = False) -> Iterator[Path]:
    """Yield each named file, and the documents under each named folder in the order of their names.

    A missing path, or a folder with no documents, is yielded as it is: loading it gives the error.
    With `with_unreadable`, so is each file that is no image, PDF or OCR file but may hold a document, such as a mail.
    """
    for path in map(Path, paths):
        is_folder = os.path.isdir(path)  # noqa: PTH112 (it never raises)
        found = _walk(path, {path.resolve()}, with_unreadable, is_named=True) if is_folder else iter(())
        yield next(found, path)
        yield from found


def _walk(
    folder: Path, roots: set[Path], with_unreadable: bool, is_named: bool = False, in_own_folder: bool = False
) -> Iterator[Path]:
    try:
        with os.scandir(folder) as entries:
            is_folder = {it.name: _is_folder(it) for it in entries if not is_hidden(it.name)}
    except OSError:
        yield folder
        return
    for name in own_files(folder, is_folder, is_named):
        del is_folder[name]
    files, sidecars = {name for name, inner in is_folder.items() if not inner}, Sidecars(is_folder)
    pages = {name for name in files if split_name(name)[1] in _LISTED_SUFFIXES}
    others = sidecars.without_those_of(pages, files - pages)
    # An e-invoice is a document of its own, even if it is named as a PDF's OCR file would be.
    xml_files = {name for name in files if split_name(name)[1] == ".xml"}
    misnamed = {name for name in others | xml_files if starts_as_page(folder / name)}
    pages |= misnamed
    others = sidecars.without_those_of(misnamed, others - misnamed)
    in_own_folder = in_own_folder or is_own_folder(files)
    beside_labels = has_labels(files)
    for name in sorted(is_folder):
        if is_folder[name]:
            if _should_walk(folder / name, roots):
                yield from _walk(folder / name, roots, with_unreadable, in_own_folder=in_own_folder)
        elif name in pages or (name in others and _is_standalone_ocr(folder / name, beside_pages=bool(pages))):
            yield folder / name
        elif with_unreadable:
            path = folder / name
            is_sidecar = name not in others
            if may_be_document(path, is_sidecar=is_sidecar, beside_labels=beside_labels, in_own_folder=in_own_folder):
                yield path


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Only a link costs a call to the file system. One that leads in a circle is no folder."""
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112 (it never raises)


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
    if not is_ocr_file(path) or is_ours(path, RESULTS):
        return False
    # What `pages` printed, and a data set in our format, describe documents that lie elsewhere.
    return format_of(path) != "wukong" or not (beside_pages or path.suffix.lower() == ".jsonl")

"""Finding a document's sidecar: the OCR file that is named after it."""

import os
import time
from bisect import bisect_left
from collections.abc import Iterable, Set
from functools import lru_cache
from pathlib import Path

from wukong_reader.documents.file_kinds import PAGE_SUFFIXES, starts_as_page
from wukong_reader.documents.ocr.formats import OCR_SUFFIXES, is_ocr_file
from wukong_reader.documents.ocr.formats.lookalikes import resembles_ocr
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

# form.alto.xml belongs to form.png, but form.2.xml does not.
_FORMAT_TAGS = frozenset(
    {".alto", ".page", ".hocr", ".ocr", ".tesseract", ".textract", ".azure", ".google", ".vision", ".gcv", ".paddle"}
)
_CLOCK_TICK_NS = 2_000_000_000


class Sidecars:
    """An index of the files in one folder that could be OCR, by the name of the document that each would belong to."""

    def __init__(self, names: Iterable[str]) -> None:
        """A folder may hold a million files, so only the OCR files' names are kept, in order."""
        names = [name for name in names if not name.startswith(".")]
        self._names = sorted(name for name in names if split_name(name)[1] in OCR_SUFFIXES)
        tagged = {stem for stem, _ in map(split_name, self._names) if split_name(stem)[1] in _FORMAT_TAGS}
        pages = (stem for stem, suffix in map(split_name, names if tagged else ()) if suffix in PAGE_SUFFIXES)
        self._tagged = tagged.difference(pages)

    def of(self, page: File) -> list[str]:
        return [name for key in dict.fromkeys((page.stem, page.name)) for name in self._named_after(key)]

    def without_those_of(self, pages: Set[str], names: Set[str]) -> set[str]:
        """Return the `names` of the files that are no sidecar of any of these pages."""
        keys = pages | {split_name(page)[0] for page in pages}
        return {
            name for name in names if split_name(name)[1] not in OCR_SUFFIXES or keys.isdisjoint(self._owners(name))
        }

    def _owners(self, name: str) -> tuple[str, ...]:
        """Return the stems or whole names of the documents that an OCR file would belong to."""
        stem = split_name(name)[0]
        return (stem, split_name(stem)[0]) if stem in self._tagged else (stem,)

    def _named_after(self, key: str) -> list[str]:
        # A slash sorts directly after a dot, so these names are the ones that start with the key and a dot.
        near = self._names[bisect_left(self._names, key + ".") : bisect_left(self._names, key + "/")]
        return [name for name in near if key in self._owners(name)]


def split_name(name: str) -> tuple[str, str]:
    """Return a visible file's stem, and its suffix in lower case. It is many times faster than `Path`."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix.lower()) if dot else (name, "")


def find_sidecar(page: File, folder: Path) -> Path | None:
    """Return the OCR file in `folder` that is named after `page`, or None. Several matches are an error.

    If none is in a known format, one that was meant as OCR is returned, so that reading it can say what is wrong.
    """
    named = [folder / name for name in _sidecars(folder).of(page)]
    found = [path for path in named if is_ocr_file(path)]
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise InputError(page, f"several OCR files match it ({names}); choose one with --ocr")
    return found[0] if found else next((path for path in named if _is_meant_as_ocr(path, page)), None)


def _is_meant_as_ocr(path: Path, page: File) -> bool:
    try:
        if not path.is_file() or starts_as_page(path):
            return False
        # The shell makes an empty scan.json before it runs `wukong pages scan.png > scan.json`.
        if path.suffix.lower() in (".json", ".jsonl") and not path.stat().st_size:
            return False
        # A plain transcript, such as scan.ocr.txt, has no boxes and so loses nothing.
        is_tagged = path.stem not in (page.stem, page.name) and path.suffix.lower() != ".txt"
        return is_tagged or resembles_ocr(path)
    except OSError:  # A file that cannot be opened may well be OCR.
        return True


def _sidecars(folder: Path) -> Sidecars:
    """Return the folder's index, which is cached until the folder changes.

    File timestamps are coarse, so a folder that has just changed may change again unnoticed, and is not cached.
    """
    try:
        modified_ns = folder.stat().st_mtime_ns
        if abs(time.time_ns() - modified_ns) < _CLOCK_TICK_NS:
            return _cached_sidecars.__wrapped__(folder, modified_ns)
        return _cached_sidecars(folder.absolute(), modified_ns)
    except OSError:  # A page may be readable in a folder that cannot be listed.
        return Sidecars(())


@lru_cache(maxsize=128)  # Training reads a folder for each class, in random order.
def _cached_sidecars(folder: Path, modified_ns: int) -> Sidecars:
    return Sidecars(os.listdir(folder))  # noqa: PTH208

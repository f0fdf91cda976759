"""Finding the document that a table's row names."""

import os
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.ocr.formats import OCR_SUFFIXES
from wukong_reader.documents.sidecars import PAGE_SUFFIXES


class DocumentLookup:
    """The documents under a table's folder.

    A path may also start at the working directory, as those given to `read` do. That comes before a match by name
    only if the folder is not `self_contained`, since a data set's folder holds its own copies.
    """

    def __init__(self, folder: Path, self_contained: bool) -> None:
        self._folder, self._self_contained = folder, self_contained

    @cached_property
    def files(self) -> list[Path]:
        return [path for path in find_files([self._folder]) if path != self._folder]

    def find(self, listed: str) -> list[Path]:
        """Return the files that fit best: by their path, else by their name, else by their stem."""
        wanted = PurePosixPath(listed.replace("\\", "/"))
        # A table's text has its accents joined to their letters, and a name on disk may have them apart.
        apart = unicodedata.normalize("NFD", str(wanted))
        if found := _existing(self._folder / listed, self._folder / wanted, self._folder / apart):
            return found
        by_path = _existing(Path(wanted), Path(apart))
        return (self._by_name(wanted) or by_path) if self._self_contained else (by_path or self._by_name(wanted))

    def has(self, listed: str) -> bool:
        return bool(self.find(listed))

    def _by_name(self, wanted: PurePosixPath) -> list[Path]:
        stem = wanted.stem if wanted.suffix.lower() in (*PAGE_SUFFIXES, *OCR_SUFFIXES) else wanted.name
        # Excel turns the name 00123 into a number.
        keys = (("name", _folded(wanted.name)), ("stem", _folded(stem)), ("number", stem))
        found = next((self._index[key] for key in keys if key in self._index), [])
        shared = [len(os.path.commonprefix([path.parent.parts[::-1], wanted.parent.parts[::-1]])) for path in found]
        return [path for path, length in zip(found, shared, strict=True) if length == max(shared)]

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Path]]:
        index = defaultdict(list)
        for path in self.files:
            index["name", _folded(path.name)].append(path)
            index["stem", _folded(path.stem)].append(path)
            if path.stem.isdigit():
                index["number", path.stem.lstrip("0")].append(path)
        return index


def _existing(*paths: Path) -> list[Path]:
    return [path for path in paths if os.path.isfile(path)][:1]  # noqa: PTH113 (it never raises)


def _folded(name: str) -> str:
    """Windows ignores case, and macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name).casefold()

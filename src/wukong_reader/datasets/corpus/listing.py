"""Listing the files to pack. The list is kept on disk, with a hash that tells whether the files have changed."""

import gzip
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, NamedTuple

from wukong_reader.datasets.corpus.conversion import Outcome, convert
from wukong_reader.datasets.corpus.exclusion import WHOLE_FILE, Exclusions
from wukong_reader.datasets.corpus.manifest import Job
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.sidecars import Sidecars
from wukong_reader.documents.sources import OCR_MODES


class Source(NamedTuple):
    """A file to pack. `name` starts at the file or folder that the user named, so moving the input keeps it."""

    path: str
    name: str
    excluded_pages: list[int]

    @property
    def is_excluded(self) -> bool:
        return self.excluded_pages == [WHOLE_FILE]

    def conversion(self, job: Job) -> Callable[[], Outcome]:
        return partial(convert, *self, job.ocr, job.image_size)

    def index_line(self, outcome: Outcome) -> None:
        return None


class Listing:
    """The files under `paths`, except those in `out`. The list is stored in `spool`, an empty temporary file."""

    def __init__(self, paths: Sequence[Path], out: Path, ocr: str, exclusions: Exclusions, spool: IO[bytes]) -> None:
        self._spool = spool
        self._files = 0
        digest = hashlib.sha256()
        ocr_files = ocr_finder(ocr)
        with gzip.open(spool, "wt", compresslevel=1, encoding="ascii") as stream:
            for path, name in _named_files(paths, out):
                source = Source(str(path), name, exclusions.of(path))
                stamps = [] if source.is_excluded else [size_and_mtime(file) for file in (path, *ocr_files(path))]
                digest.update(json.dumps([name, source.excluded_pages, stamps]).encode())
                stream.write(json.dumps(source) + "\n")
                self._files += 1
        self.digest = digest.hexdigest()

    def __len__(self) -> int:
        return self._files

    def __iter__(self) -> Iterator[Source]:
        self._spool.seek(0)
        with gzip.open(self._spool, "rb") as stream:
            for line in stream:
                yield Source(*json.loads(line))


def _named_files(paths: Sequence[Path], out: Path) -> Iterator[tuple[Path, str]]:
    roots = dict.fromkeys(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100 (links keep their names)
    for root in roots:
        if any(_is_found_under(parent, root) for parent in root.parents if parent in roots):
            continue  # it would be packed twice
        for path in find_files([root]):
            if path.parent != out:
                yield path, path.relative_to(root.parent).as_posix()


def _is_found_under(folder: Path, path: Path) -> bool:
    hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return os.path.lexists(path) and not hidden


def ocr_finder(ocr: str) -> Callable[[Path], list[Path]]:
    """Return a function that lists the files that could hold a page's OCR.

    It goes by name alone, since opening millions of them here would take hours.
    """
    given = None if ocr in OCR_MODES else Path(ocr)
    if given and not given.is_dir():
        return lambda page: [given]

    @lru_cache(maxsize=32)
    def sidecars(folder: Path) -> Sidecars:
        try:
            return Sidecars(path.name for path in folder.iterdir())
        except OSError:
            return Sidecars(())

    def find(page: Path) -> list[Path]:
        folder = given or page.parent
        return [folder / name for name in sidecars(folder).of(page)]

    return find


def size_and_mtime(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_size, status.st_mtime_ns) if path.is_file() else None

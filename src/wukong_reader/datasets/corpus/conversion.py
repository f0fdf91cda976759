"""Turning a file into records, which is a worker's part in packing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from wukong_reader.datasets.corpus.manifest import Job
from wukong_reader.datasets.corpus.records import Record, encode
from wukong_reader.documents.listed import Contents
from wukong_reader.documents.load import load_document


@dataclass
class Outcome:
    """The result of converting one file. With an `error`, none of its pages is kept."""

    records: list[Record] = field(default_factory=list)
    text_sources: list[str] = field(default_factory=list)
    excluded: int = 0
    empty: int = 0
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    contents: Contents | None = None


class Packable(Protocol):
    """A file to pack, with or without labels."""

    @property
    def path(self) -> str: ...

    @property
    def is_excluded(self) -> bool: ...

    def conversion(self, job: Job) -> Callable[[], Outcome]:
        """Return the work to do, in a form that can be pickled."""

    def index_line(self, outcome: Outcome) -> str | None:
        """Return the file's line in a packed data set's index."""


def convert(path: str, name: str, excluded_pages: list[int], ocr: str, image_size: int) -> Outcome:
    pages = load_document(path, ocr).pages
    wanted = [page for page in pages if page.number not in excluded_pages]
    kept = [page for page in wanted if page.words]
    absent = sorted(set(excluded_pages) - {page.number for page in pages})
    return Outcome(
        records=[encode(f"{name}#{page.number}", page, image_size) for page in kept],
        text_sources=sorted({page.text_source for page in kept}),
        excluded=len(pages) - len(wanted),
        empty=len(wanted) - len(kept),
        warnings=[f"{path}: has no page {number} to leave out" for number in absent],
    )

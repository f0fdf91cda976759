"""Going through many files: in order, one at a time, and on past a bad one."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from wukong_reader.documents.sources import OCR_MODES, Source, source_name
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.results import Result

log = logging.getLogger(__name__)

Read = TypeVar("Read", bound=Document)


def list_sources(files: Iterable[Source], ocr: str | Path) -> Iterator[Source]:
    """Yield each file, with a folder's documents in the folder's place.

    A folder's mail, archives and the like are yielded too, so that each gets an error and none vanishes.
    """
    if ocr not in OCR_MODES and Path(ocr).is_file():
        from wukong_reader.documents.load import check_ocr_serves

        files = list(files)
        check_ocr_serves(ocr, sum(1 for file in files for _ in _found_at(file, with_unreadable=False)))
    return (source for file in files for source in _found_at(file, with_unreadable=True))


def _found_at(file: Source, with_unreadable: bool) -> Iterable[Source]:
    if not isinstance(file, str | Path):
        return [file]
    if not os.path.isdir(file):  # noqa: PTH112 (it never raises)
        return [Path(file)]
    from wukong_reader.documents.discovery import find_files  # It imports every reader, as the workers are doing.

    return find_files([file], with_unreadable)


def naming_failures(results: Iterable[Result]) -> Iterator[Result]:
    """Yield the results, and log each error, since a caller who looks only at the values would miss it."""
    remaining = iter(results)
    try:
        for result in remaining:
            if result.error is not None:
                log.warning("%s", result.error)
            yield result
    finally:
        if isinstance(remaining, Generator):  # A caller who stops early must not leave workers running.
            remaining.close()


def read_each(files: Iterable[Source], read: Callable[[Source], Read]) -> Iterator[Read | Result]:
    """Yield what `read` gives for each file. A file that it cannot read gives a `Result` with an `error`."""
    for file in files:
        try:
            document: Read | Result = read(file)
        except InputError as error:
            document = failed_result(source_name(file), error)
        except MemoryError:
            name = source_name(file)
            document = failed_result(name, InputError(name, "there is not enough memory to read it"))
        yield document


def failed_result(file: str, error: InputError) -> Result:
    """The error may name another file, such as the one with this file's OCR."""
    return Result(file=file, pages=(), verdict="review", error=str(error))

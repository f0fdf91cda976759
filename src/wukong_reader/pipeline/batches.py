"""Going through many files: listing them in order, and giving a bad one a result."""

import logging
import os
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from wukong_reader.documents.sources import OCR_MODES, Source
from wukong_reader.errors import InputError
from wukong_reader.results import Result

log = logging.getLogger(__name__)


def list_sources(files: Iterable[Source], ocr: str | Path) -> Iterator[Source]:
    """Yield each file, with a folder's documents in the folder's place.

    A folder's other files are yielded too, so that each is unpacked or gets an error, and none vanishes.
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


def results_or_error(file: str, results: Iterable[Result]) -> list[Result]:
    """Go through a file's results, which are made as they are asked for. A failure gives one result with an `error`."""
    try:
        return list(results)
    except InputError as error:
        return [failed_result(file, error)]
    except MemoryError:
        return [failed_result(file, InputError(file, "there is not enough memory to read it"))]


def failed_result(file: str, error: InputError) -> Result:
    """The error may name another file, such as the one with this file's OCR."""
    return Result(file=file, pages=(), verdict="review", error=str(error))

"""Going through many files: in order, one at a time, and on past a bad one."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from wukong_reader.documents.sources import OCR_MODES, Source, source_name
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.results import Result

Read = TypeVar("Read", bound=Document)


def list_sources(files: Iterable[Source], ocr: str | Path) -> Iterator[Source]:
    """Yield each file, with a folder's documents in the folder's place."""
    found = (it for file in files for it in _found_at(file))
    if ocr in OCR_MODES or not Path(ocr).is_file():
        return found
    from wukong_reader.documents.load import check_ocr_serves

    listed = list(found)
    check_ocr_serves(ocr, len(listed))
    return iter(listed)


def _found_at(file: Source) -> Iterable[Source]:
    if not isinstance(file, str | Path):
        return [file]
    if not os.path.isdir(file):  # noqa: PTH112 (it never raises)
        return [Path(file)]
    from wukong_reader.documents.discovery import find_files  # It imports every reader, as the workers are doing.

    return find_files([file])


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

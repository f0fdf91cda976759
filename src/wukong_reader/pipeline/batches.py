"""Going through many files: in order, one at a time, and on past a bad one."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import OCR_MODES, Source, check_ocr_serves, source_name
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.results import Result

Read = TypeVar("Read", bound=Document)


def list_sources(files: Iterable[Source], ocr: str | Path) -> Iterator[Source]:
    """Yield each file, with a folder's documents in the folder's place."""
    found = (it for file in files for it in (find_files([file]) if isinstance(file, str | Path) else [file]))
    if ocr in OCR_MODES or not Path(ocr).is_file():
        return found
    listed = list(found)
    check_ocr_serves(ocr, len(listed))
    return iter(listed)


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

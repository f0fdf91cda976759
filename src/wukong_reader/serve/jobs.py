"""What the server's workers do with a file. Every parser runs in one of them, and none in the server itself."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.page.spacing import join_words
from wukong_reader.pipeline.jobs import Finish, ReadJob
from wukong_reader.results import Result, json_parts
from wukong_reader.results.record import Record
from wukong_reader.system.memory_file import MemoryFile

if TYPE_CHECKING:
    from wukong_reader.store.documents import Read

LONGEST_SIDE = 2400
_JPEG_QUALITY = 80


class TooManyPagesError(InputError):
    pass


class Printed(NamedTuple):
    line: bytes
    page_count: int


def check_pages(name: str, count: int, limit: int) -> None:
    if count > limit:
        raise TooManyPagesError(name, f"has {count:,} pages, over the limit of {limit:,}")


def count_pages(content: bytes, name: str) -> int:
    """Only reading tells how many pages an OCR file has, so it gets 0."""
    from wukong_reader.documents.file_kinds import kind_of
    from wukong_reader.documents.images import image_pages
    from wukong_reader.documents.pdf.pages import page_count

    file = MemoryFile(content, name)
    kind = kind_of(file)
    return page_count(file) if kind == "pdf" else len(image_pages(file)) if kind == "image" else 0


def load(source: bytes | Path, name: str, ocr: str, max_pages: int) -> Document:
    """A stored file is read as bytes too, so that errors give its own name, and no file beside it is taken as OCR."""
    from wukong_reader.documents.load import load_document

    try:
        content = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise InputError(name, f"is no longer in the store: {error.strerror}") from error
    document = load_document(content, ocr, name)
    check_pages(name, len(document.pages), max_pages)
    return document


def printed(result: Document) -> Printed:
    if isinstance(result, Result):
        result = result.without_neighbours()
    return Printed("".join([*json_parts(result), "\n"]).encode(errors="backslashreplace"), len(result.pages))


def for_store(result: Document) -> "Read":
    from wukong_reader.store.documents import Read

    text = " ".join(join_words(word.text for word in page.words) for page in result.pages)
    return Read(Record.of(result), len(result.pages), text)


def page_image(path: Path, number: int) -> bytes | None:
    """Return the page as a JPEG, or None if the file has words alone."""
    from wukong_reader.documents.file_kinds import kind_of
    from wukong_reader.documents.load import wordless_pages

    if not path.exists() or kind_of(path) == "ocr" or not (load_image := wordless_pages(path)[number - 1].load_image):
        return None
    image, encoded = load_image(), io.BytesIO()
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(encoded, "JPEG", quality=_JPEG_QUALITY)
    return encoded.getvalue()


def load_and_predict(job: ReadJob, load: Callable[[], Document], finish: Finish) -> Any:
    return job.predict(load(), finish)

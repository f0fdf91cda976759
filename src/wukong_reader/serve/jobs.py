"""What the server's workers do with a file. Every parser runs in one of them, and none in the server itself."""

import io
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wukong_reader.errors import InputError
from wukong_reader.page import Document, Page
from wukong_reader.page.spacing import join_words
from wukong_reader.pipeline.jobs import Finish, ReadJob
from wukong_reader.results import Result, json_parts
from wukong_reader.results.record import Record
from wukong_reader.system.memory_file import File, MemoryFile

if TYPE_CHECKING:
    from PIL.Image import Image

    from wukong_reader.serve.lessons import Checked
    from wukong_reader.store.documents import Read
    from wukong_reader.store.records import ModelRecord

LONGEST_SIDE = 2400
_JPEG_QUALITY = 80

_opened: str | None = None  # This is the digest of the worker's model, once that is not the one of its setup.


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
    from wukong_reader.documents.ocr.formats import UnparsableOcrError, format_of

    try:
        content = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise InputError(name, f"is no longer in the store: {error.strerror}") from error
    try:
        document = load_document(content, ocr, name)
    except UnparsableOcrError as error:
        if format_of(MemoryFile(content, name)):
            raise
        # Whoever drops a note or a web page has never heard of the formats of OCR.
        raise InputError(name, "is only text, with no pages to read; add it as a PDF or a picture") from error
    check_pages(name, len(document.pages), max_pages)
    return document


def printed(result: Document) -> Printed:
    if isinstance(result, Result):
        result = result.without_neighbours()
    return Printed("".join([*json_parts(result), "\n"]).encode(errors="backslashreplace"), len(result.pages))


def for_store(result: Document) -> "Read":
    from wukong_reader.serve.lessons import signature_bytes
    from wukong_reader.store.documents import Read

    text = " ".join(join_words(word.text for word in page.words) for page in result.pages)
    return Read(Record.of(result), len(result.pages), text, signature_bytes(result))


def load_for_store(load: Callable[[], Document]) -> "Read":
    """Return a reading that has the document's words, and no prediction."""
    document = load()
    return for_store(Result(file=document.file, pages=document.pages))


def with_images(pages: Sequence[Page], path: Path, name: str) -> Document:
    """Return a stored document's pages with the images of its file, which are drawn only if a model looks at them."""
    from wukong_reader.documents.file_kinds import kind_of

    if path.exists() and kind_of(path) != "ocr":
        pages = [replace(page, load_image=partial(_image, path, page.number)) for page in pages]
    return Document(file=name, pages=pages)


def page_image(source: bytes | Path, name: str, number: int) -> bytes | None:
    """Return the page as a JPEG, or None if the file has words alone or no such page."""
    from wukong_reader.documents.file_kinds import kind_of

    if isinstance(source, Path) and not source.exists():
        return None
    file = source if isinstance(source, Path) else MemoryFile(source, name)
    if kind_of(file) == "ocr":
        return None
    try:
        image = _image(file, number)
    except IndexError:
        return None
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=_JPEG_QUALITY)
    return encoded.getvalue()


def _image(file: File, number: int) -> "Image":
    from wukong_reader.documents.load import wordless_pages

    load_image = wordless_pages(file)[number - 1].load_image
    assert load_image
    return load_image()


def load_and_predict(job: ReadJob, first_digest: str, load: Callable[[], Document], finish: Finish) -> Any:
    """The worker was set up with the model of `first_digest`, and the server may have taken another since."""
    global _opened
    if job.model.digest != (_opened or first_digest):
        job.open_model(int(os.environ["OMP_NUM_THREADS"]))  # The worker's setup has put its share there.
        _opened = job.model.digest
    return job.predict(load(), finish)


def accepting_nothing(finish: Finish, result: Document) -> Any:
    from wukong_reader.extraction.accepting import withheld

    assert isinstance(result, Result)
    return finish(withheld(result))


def taught(read: "Read", checked: Sequence["Checked"], model: "ModelRecord") -> "Read":
    """Return the reading as the checked documents change it. An e-invoice's XML knows better than they do."""
    from wukong_reader.extraction.teaching.applying import taught_result
    from wukong_reader.extraction.teaching.lesson import Lesson
    from wukong_reader.serve.lookups import readable_lookups

    result = read.result(with_pages=True)
    if result.e_invoice:
        return read
    schema = model.as_schema()
    lessons = [Lesson(f"document {one.id}", one.document, one.mended, schema) for one in checked]
    changed = taught_result(result, lessons, schema, readable_lookups([model]))
    return read._replace(record=read.record._replace(head=Record.of(replace(changed, pages=())).head))

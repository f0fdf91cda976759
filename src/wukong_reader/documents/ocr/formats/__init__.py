"""Reading other OCR engines' files. A format is one module with `SIGNATURE` and `parse`, and one line in `FORMATS`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from wukong_reader.documents.ocr.formats import (
    alto,
    azure,
    google_vision,
    hocr,
    paddleocr,
    page_xml,
    ppocrlabel,
    tesseract_tsv,
    textract,
    wukong,
)
from wukong_reader.documents.ocr.formats.placing import place
from wukong_reader.documents.ocr.formats.raw_page import RawPage
from wukong_reader.documents.ocr.formats.size_check import check_counts
from wukong_reader.documents.ocr.formats.syntax import as_input_errors
from wukong_reader.documents.words.direction import rotation_of
from wukong_reader.errors import InputError
from wukong_reader.page import Page
from wukong_reader.system import limits
from wukong_reader.system.memory_file import UNNAMED, File

__all__ = ["OCR_SUFFIXES", "UnparsableOcrError", "format_of", "is_ocr_file", "names_its_documents", "read_ocr"]

OCR_SUFFIXES = (".tsv", ".hocr", ".html", ".htm", ".xhtml", ".xml", ".alto", ".json", ".jsonl", ".txt")

# The key is the pages' `text_source`.
FORMATS = {
    "wukong": wukong,
    "tesseract-tsv": tesseract_tsv,
    "alto": alto,
    "page-xml": page_xml,
    "hocr": hocr,
    "ppocrlabel": ppocrlabel,
    "textract": textract,
    "azure": azure,
    "google-vision": google_vision,
    "paddleocr": paddleocr,
}

# A file of these formats may hold many documents, each under its name.
_OF_MANY = ("wukong", "ppocrlabel")
_REPARSED_BYTES = 2**16  # A smaller file is parsed again for each document.

# Some services put a document's whole text before the keys that tell their format.
HEAD_BYTES = 2**21


class UnparsableOcrError(InputError):
    """An OCR file is damaged, unfinished or in no known format, as opposed to made from another document."""


def is_ocr_file(path: Path) -> bool:
    """Return whether the file starts like a known format. A damaged one counts, so that reading it can say why."""
    try:
        return path.suffix.lower() in OCR_SUFFIXES and path.is_file() and format_of(path) is not None
    except (OSError, ValueError):
        return False


def read_ocr(file: File, frames: Sequence[Page] | None = None, image_name: str | None = None) -> list[Page]:
    """Return the pages of an OCR file.

    `frames` are a document's pages without words; if they are given, the words are scaled onto them. Otherwise pages
    have the size that the file states. `image_name` picks the entry of a file that lists many images.
    """
    try:
        name, parsed = _parse(file)
    except InputError as error:
        raise UnparsableOcrError(error.file, error.cause) from error
    with as_input_errors(file, name):
        raw_pages = _pages_for_image(file, parsed, image_name)
        limits.check_count(file, "the file", len(raw_pages), "pages", limits.MAX_PAGES)
        if frames is not None and len(frames) != len(raw_pages):
            raise InputError(file, f"holds {len(raw_pages)} page(s) of OCR, but the document has {len(frames)}")
        return [
            _finish(raw_page, place(file, raw_page, frame, number=number, text_source=name))
            for number, (raw_page, frame) in enumerate(zip_longest(raw_pages, frames or ()), 1)
        ]


def names_its_documents(path: Path) -> bool:
    return format_of(path) in _OF_MANY and all(raw_page.image for raw_page in _parse(path)[1])


def format_of(file: File) -> str | None:
    """Return the key in `FORMATS` of the format that the file starts like, or None."""
    with file.open("rb") as stream:
        # Without byte-order marks and zero bytes, the ASCII of a signature looks the same in every Unicode encoding.
        head = stream.read(HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return next((name for name, module in FORMATS.items() if module.SIGNATURE.match(head)), None)


def _parse(file: File) -> tuple[str, list[RawPage]]:
    """Return the name of the file's format, and its pages."""
    with as_input_errors(file, "OCR"):
        limits.check_file_size(file)
        name = format_of(file)
    if name is None:
        raise InputError(file, f"is in none of the known OCR formats ({', '.join(FORMATS)})")
    with as_input_errors(file, name):
        if name in _OF_MANY and isinstance(file, Path) and file.stat().st_size > _REPARSED_BYTES:
            raw_pages = _parse_once(file, name, file.absolute(), file.stat().st_mtime_ns, file.stat().st_size)
        else:
            raw_pages = _parse_as(file, name)
    if not raw_pages:
        raise InputError(file, "holds no pages")
    return name, raw_pages


def _parse_as(file: File, name: str) -> list[RawPage]:
    check_counts(file, name)
    raw_pages: list[RawPage] = FORMATS[name].parse(file)
    return raw_pages


@lru_cache(maxsize=1)
def _parse_once(path: Path, name: str, *version: object) -> list[RawPage]:
    """Each document of a batch asks for the same file."""
    return _parse_as(path, name)


def _finish(raw_page: RawPage, page: Page) -> Page:
    """Give the page its rotation or, if it has no words, the reason."""
    if not page.words:
        return replace(page, empty_reason=raw_page.empty_reason or page.empty_reason)
    return page if raw_page.states_rotation else replace(page, rotation=page.rotation or rotation_of(page.words))


def _pages_for_image(file: File, raw_pages: list[RawPage], image_name: str | None) -> list[RawPage]:
    images = {
        raw_page.image: PurePosixPath(raw_page.image.replace("\\", "/")) for raw_page in raw_pages if raw_page.image
    }
    if not images or (image_name in (None, UNNAMED) and len(images) == 1):
        return raw_pages
    if image_name is None:
        raise InputError(file, f"lists {len(images)} images; read one of them, with this file as its --ocr")
    wanted = PurePosixPath(image_name.replace("\\", "/"))
    matches = (
        [name for name, listed in images.items() if wanted.parts[-len(listed.parts) :] == listed.parts]
        or [name for name, listed in images.items() if listed.name == wanted.name]
        or [name for name, listed in images.items() if listed.stem == wanted.stem]
    )
    if len(matches) != 1:
        found = f"several entries ({', '.join(matches[:3])})" if matches else "no entry"
        raise InputError(file, f"has {found} for {wanted.name}")
    return [raw_page for raw_page in raw_pages if raw_page.image == matches[0]]

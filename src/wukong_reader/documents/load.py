"""From a file to a `Document`: which reader it needs, and where each page's words come from."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wukong_reader import limits
from wukong_reader.documents.images import image_pages
from wukong_reader.documents.sidecars import find_sidecar
from wukong_reader.errors import InputError
from wukong_reader.ocr.formats import OCR_SUFFIXES, read_ocr
from wukong_reader.page import Document, Page
from wukong_reader.words.direction import rotation_of
from wukong_reader.words.packed_pages import keep_pages

# OCR replaces a sparse text layer only when it finds this many times as much text.
_OCR_GAIN = 1.5


def load_document(path: str | Path, ocr: str | Path = "auto") -> Document:
    """Read an image, a PDF or an OCR file. Any failure is an `InputError`.

    With `ocr="auto"` the words come from the OCR file beside it, else from the text layer, else from RapidOCR.
    "never" leaves out RapidOCR. Anything else names an OCR file, or a folder of them that are matched by stem.
    """
    try:
        pages = keep_pages(_pages(Path(path), ocr))
    except OSError as error:
        raise InputError(error.filename or path, f"cannot be read: {error.strerror}") from error
    except MemoryError as error:
        raise InputError(path, "there is not enough memory to read it") from error
    return Document(file=str(path), pages=pages)


def _pages(path: Path, ocr: str | Path) -> Iterator[Page]:
    if path.is_dir():
        next(path.iterdir(), None)  # A folder that cannot be listed is not an empty one.
        raise InputError(path, "is a folder with no image, PDF or OCR file to read")
    limits.check_file_size(path, limits.MAX_FILE_BYTES)
    if path.suffix.lower() in OCR_SUFFIXES:
        return _supplied(path, read_ocr(path))
    if source := _ocr_file(path, ocr):
        frames = [page for page, _ in _own_pages(path, read_text=False)]
        return _supplied(source, read_ocr(source, frames, path.absolute().as_posix()))
    if ocr == "never":
        return (_explained(page, needs_ocr) for page, needs_ocr in _own_pages(path))
    return (_recognised(path, page) if needs_ocr else page for page, needs_ocr in _own_pages(path))


def _ocr_file(path: Path, ocr: str | Path) -> Path | None:
    if ocr in ("auto", "never"):
        return find_sidecar(path, path.parent)
    if not Path(ocr).exists():
        raise InputError(ocr, "no such OCR file or folder; --ocr takes auto, never or a path")
    if not Path(ocr).is_dir():
        return Path(ocr)
    if found := find_sidecar(path, Path(ocr)):
        return found
    raise InputError(path, f"{ocr} holds no OCR file with the stem {path.stem!r}")


def _own_pages(path: Path, read_text: bool = True) -> Iterable[tuple[Page, bool]]:
    """Each page with whether it needs OCR. Content decides the format, since files are often misnamed."""
    with path.open("rb") as stream:
        head = stream.read(1024)
    is_image = head.startswith((b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"))
    if is_image or (b"%PDF-" not in head and path.suffix.lower() != ".pdf"):
        return [(page, True) for page in image_pages(path)]
    from wukong_reader.documents.pdf import stream_pdf  # Images do without PDFium.

    return stream_pdf(path, read_text)


def _supplied(source: Path, pages: list[Page]) -> Iterator[Page]:
    return (
        replace(page, rotation=page.rotation or rotation_of(page.words))
        if page.words
        else replace(page, empty_reason=page.empty_reason or f"{source.name} has no words for this page")
        for page in pages
    )


def _explained(page: Page, needs_ocr: bool) -> Page:
    if page.words or not needs_ocr:
        return page
    return replace(page, empty_reason=f"{page.empty_reason or 'the page is an image'}, and OCR is turned off")


def _recognised(path: Path, page: Page) -> Page:
    from wukong_reader.ocr.builtin import recognise_page  # Born-digital PDFs do without it.

    recognised = recognise_page(path, page)
    return recognised if _characters(recognised) >= _OCR_GAIN * _characters(page) else page


def _characters(page: Page) -> int:
    return sum(len(word.text) for word in page.words)

"""Loading a file as a `Document`: choosing its reader, and the source of each page's words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from wukong_reader import limits
from wukong_reader.documents.images import IMAGE_FORMATS, IMAGE_SUFFIXES, image_pages
from wukong_reader.documents.sidecars import find_sidecar
from wukong_reader.errors import InputError
from wukong_reader.memory_file import UNNAMED, File, MemoryFile
from wukong_reader.ocr.formats import OCR_SUFFIXES, format_of, read_ocr
from wukong_reader.page import Document, Page
from wukong_reader.words.direction import rotation_of
from wukong_reader.words.packed_pages import keep_pages

Content = bytes | bytearray | memoryview
Source = str | Path | Content
_Kind = Literal["image", "pdf", "ocr"]

# OCR replaces a sparse text layer only when it finds this many times as much text.
_MIN_OCR_GAIN = 1.5
# PNG, JPEG and TIFF have magic numbers that no other file starts with.
_IMAGE_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
# BMP, GIF, WebP and the other kinds of TIFF start with letters, as a text file might.
_WEAK_IMAGE_MAGIC = (b"BM", b"GIF8", b"RIFF", b"II", b"MM")


def load_document(path: Source, ocr: str | Path = "auto", name: str | None = None) -> Document:
    """Read an image, a PDF or an OCR file, given as a path or as the file's content. Any failure is an `InputError`.

    With `ocr="auto"` the words come from the OCR file beside it, else from the text layer, else from RapidOCR.
    "never" leaves out RapidOCR. Anything else names an OCR file, or a folder of them that are matched by stem.

    `name` becomes `Document.file`. For content it defaults to "<bytes>", and is also what messages call the file and
    what `ocr` is matched against. Content has no OCR file beside it, whatever its name, and is never written to disk.
    """
    label = source_name(path, name)
    try:
        pages = keep_pages(_pages(_memory_file(path, label) if isinstance(path, Content) else Path(path), ocr))
    except OSError as error:
        raise InputError(error.filename or label, f"cannot be read: {error.strerror}") from error
    except MemoryError as error:
        raise InputError(label, "there is not enough memory to read it") from error
    return Document(file=name or label, pages=pages)


def source_name(file: Source, name: str | None = None) -> str:
    """Return what messages call a file: its path, or the `name` given to its content."""
    return (name or UNNAMED) if isinstance(file, Content) else str(file)


def _memory_file(content: Content, name: str) -> MemoryFile:
    """Check the size, then copy a mutable buffer: pages decode their images later, when it may have changed."""
    limits.check_byte_count(name, memoryview(content).nbytes, limits.MAX_FILE_BYTES)
    return MemoryFile(bytes(content), name)


def _pages(file: File, ocr: str | Path) -> Iterator[Page]:
    if isinstance(file, Path) and file.is_dir():
        next(file.iterdir(), None)  # Raises for a folder that cannot be listed, so that it is not called empty.
        raise InputError(file, "is a folder with no image, PDF or OCR file to read")
    limits.check_file_size(file, limits.MAX_FILE_BYTES)
    if _is_ocr(file):
        return _finish_supplied(file, read_ocr(file))
    if source := _find_ocr_file(file, ocr):
        frames = [page for page, _ in _read_pages(file, read_text=False)]
        image_name = file.absolute().as_posix() if isinstance(file, Path) else file.filename
        return _finish_supplied(source, read_ocr(source, frames, image_name))
    if ocr == "never":
        return (_without_ocr(page, needs_ocr) for page, needs_ocr in _read_pages(file))
    return (_with_ocr(file, page) if needs_ocr else page for page, needs_ocr in _read_pages(file))


def _is_ocr(file: File) -> bool:
    return file.suffix.lower() in OCR_SUFFIXES if isinstance(file, Path) else _kind_of_content(file) == "ocr"


def _is_pdf(file: File) -> bool:
    """Tell a PDF from an image. The content counts before the suffix, since files are often misnamed."""
    if isinstance(file, MemoryFile):
        return _kind_of_content(file) == "pdf"
    with file.open("rb") as stream:
        head = stream.read(1024)
    return not head.startswith(_IMAGE_MAGIC) and (b"%PDF-" in head or file.suffix.lower() == ".pdf")


def _kind_of_content(file: MemoryFile) -> _Kind:
    """Return the reader that the content needs. If none knows it, the name's suffix picks the one that says why."""
    head, suffix = file.content[:1024], file.suffix.lower()
    if head.startswith(_IMAGE_MAGIC):
        return "image"
    if not head.startswith(b"%PDF-") and format_of(file):
        return "ocr"
    if b"%PDF-" in head:
        return "pdf"
    if head.startswith(_WEAK_IMAGE_MAGIC) or suffix in IMAGE_SUFFIXES:
        return "image"
    if suffix == ".pdf":
        return "pdf"
    if suffix in OCR_SUFFIXES:
        return "ocr"
    raise InputError(file, f"is not an image in a known format ({', '.join(IMAGE_FORMATS)}), a PDF or an OCR file")


def _find_ocr_file(file: File, ocr: str | Path) -> Path | None:
    if ocr in ("auto", "never"):
        return find_sidecar(file, file.parent) if isinstance(file, Path) else None
    if not Path(ocr).exists():
        raise InputError(ocr, "no such OCR file or folder; --ocr takes auto, never or a path")
    if not Path(ocr).is_dir():
        return Path(ocr)
    if found := find_sidecar(file, Path(ocr)):
        return found
    raise InputError(file, f"{ocr} holds no OCR file with the stem {file.stem!r}")


def _read_pages(file: File, read_text: bool = True) -> Iterable[tuple[Page, bool]]:
    """Return each page of an image or a PDF, and whether it needs OCR."""
    if not _is_pdf(file):
        return [(page, True) for page in image_pages(file)]
    from wukong_reader.documents.pdf import stream_pdf  # Imported late, since images do not need PDFium.

    return stream_pdf(file, read_text)


def _finish_supplied(source: File, pages: list[Page]) -> Iterator[Page]:
    """Give each page of an OCR file its rotation or, if it has no words, the reason."""
    return (
        replace(page, rotation=page.rotation or rotation_of(page.words))
        if page.words
        else replace(page, empty_reason=page.empty_reason or f"{source.name} has no words for this page")
        for page in pages
    )


def _without_ocr(page: Page, needs_ocr: bool) -> Page:
    if page.words or not needs_ocr:
        return page
    return replace(page, empty_reason=f"{page.empty_reason or 'the page is an image'}, and OCR is turned off")


def _with_ocr(file: File, page: Page) -> Page:
    from wukong_reader.ocr.builtin import recognise_page  # Imported late, since born-digital PDFs do not need it.

    recognised = recognise_page(file, page)
    return recognised if _count_characters(recognised) >= _MIN_OCR_GAIN * _count_characters(page) else page


def _count_characters(page: Page) -> int:
    return sum(len(word.text) for word in page.words)

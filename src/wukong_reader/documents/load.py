"""Loading a file as a `Document`: choosing its reader, and the source of each page's words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wukong_reader.documents.doubts import Doubts
from wukong_reader.documents.e_invoices.parsing import read_e_invoice
from wukong_reader.documents.e_invoices.plain_pages import plain_pages
from wukong_reader.documents.file_kinds import kind_of
from wukong_reader.documents.images import image_pages
from wukong_reader.documents.ocr.formats import UnparsableOcrError, format_of, names_its_documents, read_ocr
from wukong_reader.documents.sidecars import find_sidecar
from wukong_reader.documents.sources import OCR_MODES, Content, Source, source_name
from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, Page, PageWarning
from wukong_reader.system import heartbeat, limits
from wukong_reader.system.memory_file import File, MemoryFile


def load_document(path: Source, ocr: str | Path = "auto", name: str | None = None) -> Document:
    """Read an image, a PDF, an e-invoice or an OCR file, from its path or its content. A failure is an `InputError`.

    With `ocr="auto"` the words come from the OCR file beside it, else from the text layer, else from RapidOCR.
    "never" leaves out RapidOCR, and "always" uses nothing else. Anything else names an OCR file, or a folder of them
    that are matched by stem.

    `name` becomes `Document.file`. For content it defaults to "<bytes>", and is also what messages call the file and
    what `ocr` is matched against. Content has no OCR file beside it, whatever its name, and is never written to disk.
    """
    label = source_name(path, name)
    try:
        file = _memory_file(path, label) if isinstance(path, Content) else Path(path)
        pages = keep_pages(_beating(_pages(file, ocr)))
    except OSError as error:
        raise InputError(error.filename or label, f"cannot be read: {error.strerror}") from error
    except MemoryError as error:
        raise InputError(label, "there is not enough memory to read it") from error
    return Document(file=name or label, pages=pages)


def wordless_pages(file: File) -> list[Page]:
    """Return the pages of an image, a PDF or an e-invoice with their sizes and images alone."""
    try:
        if kind_of(file) == "e-invoice":
            return [replace(page, words=()) for page in plain_pages(file, read_e_invoice(file))]
        return [page for page, _ in _read_pages(file, read_text=False)]
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror}") from error


def check_ocr_serves(ocr: str | Path, files: int) -> None:
    """Refuse one OCR file for several documents, unless it says which pages are whose."""
    if files > 1 and ocr not in OCR_MODES and Path(ocr).is_file() and not names_its_documents(Path(ocr)):
        raise SettingsError(f"--ocr {ocr}: is one file's OCR, but {files} files are given; name a folder")


def _memory_file(content: Content, name: str) -> MemoryFile:
    """Check the size, then copy a mutable buffer: pages decode their images later, when it may have changed."""
    limits.check_byte_count(name, memoryview(content).nbytes, limits.MAX_FILE_BYTES)
    return MemoryFile(bytes(content), name)


def _beating(pages: Iterable[Page]) -> Iterator[Page]:
    for page in pages:
        heartbeat.beat()
        yield page


def _pages(file: File, ocr: str | Path) -> Iterator[Page]:
    if isinstance(file, Path) and file.is_dir():
        next(file.iterdir(), None)  # Raises for a folder that cannot be listed, so that it is not called empty.
        raise InputError(file, "is a folder with no image, PDF or OCR file to read")
    limits.check_file_size(file, limits.MAX_FILE_BYTES)
    kind = kind_of(file)
    if kind == "e-invoice":
        return plain_pages(file, read_e_invoice(file))
    if kind == "ocr":
        if file.suffix.lower() == ".xml" and format_of(file) is None:
            raise UnparsableOcrError(file, "is no e-invoice in UBL or CII, and is in none of the known OCR formats")
        return iter(read_ocr(file))
    pages = _printed_pages(file, ocr)
    return _with_e_invoice(file, pages) if kind == "pdf" else pages


def _with_e_invoice(pdf: File, pages: Iterator[Page]) -> Iterator[Page]:
    from wukong_reader.documents.e_invoices.embedded import with_embedded_invoice  # Images do not need PDFium.

    if first_page := next(pages, None):
        yield with_embedded_invoice(first_page, pdf)
    yield from pages


def _printed_pages(file: File, ocr: str | Path) -> Iterator[Page]:
    source = None if ocr == "always" else _find_ocr_file(file, ocr)
    if source is None:
        return _own_pages(file, ocr)
    frames = wordless_pages(file)
    image_name = file.absolute().as_posix() if isinstance(file, Path) else file.filename
    try:
        return iter(read_ocr(source, frames, image_name))
    except UnparsableOcrError as error:
        if ocr not in ("auto", "never"):
            raise
        warning = PageWarning("unreadable_ocr_file", f"the OCR file {source.name} was not used: {error.cause}")
        return (replace(page, warnings=(*page.warnings, warning)) for page in _own_pages(file, ocr))


def _own_pages(file: File, ocr: str | Path) -> Iterator[Page]:
    """Return the pages with the words of their text layer, or of the built-in OCR."""
    for page, doubts in _read_pages(file, read_text=ocr != "always"):
        if doubts is None:
            yield page
        elif page.words:
            from wukong_reader.documents.pdf.ocr import read_doubts, warn_of_doubts  # Few PDFs need it.

            yield warn_of_doubts(page, doubts) if ocr == "never" else read_doubts(file, page, doubts)
        elif ocr == "never":
            yield replace(page, empty_reason=f"{page.empty_reason or 'the page is an image'}, and OCR is turned off")
        else:
            from wukong_reader.documents.ocr.builtin import recognise_page  # Born-digital PDFs do not need it.

            yield recognise_page(file, page)


def _find_ocr_file(file: File, ocr: str | Path) -> Path | None:
    if ocr in ("auto", "never"):
        return find_sidecar(file, file.parent) if isinstance(file, Path) else None
    if not Path(ocr).exists():
        raise InputError(ocr, "no such OCR file or folder; --ocr takes auto, always, never or a path")
    if not Path(ocr).is_dir():
        return Path(ocr)
    if found := find_sidecar(file, Path(ocr)):
        return found
    raise InputError(file, f"{ocr} holds no OCR file with the stem {file.stem!r}")


def _read_pages(file: File, read_text: bool = True) -> Iterable[tuple[Page, Doubts | None]]:
    """Return each page of an image or a PDF, and what is left for OCR to settle, if anything."""
    if kind_of(file) == "image":
        return [(page, Doubts()) for page in image_pages(file)]
    from wukong_reader.documents.pdf.pages import stream_pdf  # Imported late, since images do not need PDFium.

    return stream_pdf(file, read_text)

"""Reading PDF files: their pages, the rendered image of each page, and what OCR should add to its text layer."""

import ctypes
import io
import logging
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from wukong_reader.documents.doubts import Doubts
from wukong_reader.documents.pdf.annotations import draw_text_boxes, flatten_annotations
from wukong_reader.documents.pdf.objects import list_objects
from wukong_reader.documents.pdf.text import read_text_layer
from wukong_reader.documents.pdf.undrawn import portfolio_files, undrawn_content
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.errors import InputError
from wukong_reader.page import Page
from wukong_reader.system import heartbeat, limits
from wukong_reader.system.memory_file import File, MemoryFile, open_binary

# This is A4 at 180 dpi. A fixed pixel count also suits scans whose stated page size is arbitrary.
_RENDERED_PIXELS = 3_100_000
_MAX_RENDERED_SIDE = 8_000
# PDFium keeps all that it has parsed until the file is closed.
_PAGES_PER_OPENING = 16
_TWO_LETTERS = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages<</Type/Pages/Count 1/Kids[2 0 R]>>>>endobj
2 0 obj<</Type/Page/MediaBox[0 0 9 9]/Contents 3 0 R/Resources<</Font<<
/A<</Subtype/TrueType/BaseFont/Absent/FirstChar 110/Widths[450]/FontDescriptor<</Flags 32>>>>
/B<</Subtype/TrueType/BaseFont/Absent/FirstChar 110/Widths[450]/FontDescriptor<</Flags 34>>>>>>>>>>endobj
3 0 obj<<>>stream
BT/A 8 Tf(n)Tj/B 8 Tf(n)Tj ET
endstream endobj trailer<</Root 1 0 R>>"""
# PDFium is not thread-safe, even across documents.
_LOCK = threading.RLock()
# A static XFA form is read through its ordinary fields, so the advice to install another PDFium would mislead.
logging.getLogger(pdfium.PdfDocument.__module__).addFilter(lambda record: "XFA support" not in str(record.msg))


class PdfPage(NamedTuple):
    """A page with the words of its text layer. `doubts` is None if there is nothing on it for OCR to read."""

    page: Page
    doubts: Doubts | None


def portfolio_names(file: File) -> list[str]:
    """Return the names of a portfolio's files. Any other PDF has none."""
    with _opened(file) as document:
        return portfolio_files(document)


def pdf_pages(file: str | File, read_text: bool = True) -> list[PdfPage]:
    return list(stream_pdf(file, read_text))


def page_count(file: str | File) -> int:
    with _opened(file) as document:
        return len(document)


def attachment_names(file: File) -> list[str]:
    with _opened(file) as document:
        return [document.get_attachment(index).get_name() for index in range(document.count_attachments())]


def attachment(file: File, index: int, max_bytes: int) -> MemoryFile:
    """Return a file that is embedded in the PDF. One that PDFium cannot unpack is empty."""
    with _opened(file) as document:
        embedded = document.get_attachment(index)
        name = embedded.get_name()
        size = ctypes.c_ulong()
        raw.FPDFAttachment_GetFile(embedded, None, 0, size)
        limits.check_count(name, "the file", size.value, "bytes", max_bytes)
        return MemoryFile(bytes(embedded.get_data()) if size.value else b"", name)


def stream_pdf(file: str | File, read_text: bool = True) -> Iterator[PdfPage]:
    """Yield the pages as they are read. Their number and sizes are checked before the first one is yielded."""
    with _opened(file) as document:
        limits.check_count(file, "the file", len(document), "pages", limits.MAX_PAGES)
        frames = [_wordless_page(file, document, index) for index in range(len(document))]
        if frames:
            frames[0] = replace(frames[0], warnings=undrawn_content(document))
    if not read_text:
        yield from (PdfPage(frame, Doubts()) for frame in frames)
        return
    for start in range(0, len(frames), _PAGES_PER_OPENING):
        with _opened(file) as document:
            pages = [_read_page(file, document, frame) for frame in frames[start : start + _PAGES_PER_OPENING]]
        yield from pages  # This is outside the lock, since the caller may spend minutes on OCR.


@contextmanager
def _opened(file: str | File) -> Iterator[pdfium.PdfDocument]:
    limits.check_file_size(file, limits.MAX_FILE_BYTES)
    try:
        with _LOCK, open_binary(file) as stream:
            # PDFium rebuilds what it can of a truncated file, and pages would silently go missing.
            stream.seek(max(stream.seek(0, io.SEEK_END) - 2**16, 0))
            if b"%%EOF" not in stream.read().rpartition(b"endobj")[2]:
                raise InputError(file, "the PDF is cut off, or is not a PDF: it has no end mark")
            stream.seek(0)
            _reset_substitute_fonts()
            with closing(pdfium.PdfDocument(stream)) as document:
                if document.get_formtype() in (raw.FORMTYPE_ACRO_FORM, raw.FORMTYPE_XFA_FOREGROUND):
                    document.init_forms()
                yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(file, "the PDF is password-protected; save a copy without the password") from error
        raise InputError(file, f"the PDF is damaged ({error})") from error
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror}") from error


def _reset_substitute_fonts() -> None:
    """Draw a letter in each of the two fonts that PDFium stretches to stand in for missing ones.

    They keep their last shape, so the boxes of a file's words would depend on the file that was drawn before it.
    """
    with closing(pdfium.PdfDocument(_TWO_LETTERS)) as document, closing(document[0]) as page:
        page.render().close()


def _wordless_page(file: str | File, document: pdfium.PdfDocument, index: int) -> Page:
    width, height = document.get_page_size(index)
    if max(width, height) > limits.MAX_PAGE_POINTS:
        cause = f"page {index + 1} measures {width:g} x {height:g} pt, over the limit of {limits.MAX_PAGE_POINTS:,}"
        raise InputError(file, cause)
    render = partial(_render, file, index)
    return assemble_page(
        file, (), number=index + 1, width=width, height=height, unit="pt", text_source="none", load_image=render
    )


def _read_page(file: str | File, document: pdfium.PdfDocument, frame: Page) -> PdfPage:
    heartbeat.beat()
    index = frame.number - 1
    with closing(document[index]) as source:
        if not raw.FPDFPage_CountObjects(source) and not raw.FPDFPage_GetAnnotCount(source):
            return PdfPage(replace(frame, empty_reason="the page is blank"), None)
        if (fields := flatten_annotations(file, frame.number, source)) is None:
            return PdfPage(*read_text_layer(file, frame, source, np.zeros((0, 5))))
    with closing(document[index]) as flattened:
        return PdfPage(*read_text_layer(file, frame, flattened, fields))


def _render(file: str | File, index: int) -> Image:
    with _opened(file) as document, closing(document[index]) as page:
        list_objects(file, index + 1, page)  # This refuses an oversized image before it is drawn.
        draw_text_boxes(page)
        width, height = page.get_size()
        scale = min(math.sqrt(_RENDERED_PIXELS / (width * height)), _MAX_RENDERED_SIDE / max(width, height))
        if document.formenv:
            raw.FPDF_RemoveFormFieldHighlight(document.formenv)
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")

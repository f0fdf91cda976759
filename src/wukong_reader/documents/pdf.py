"""Reading PDF files: their pages, the rendered image of each page, and whether it needs OCR despite its text layer."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from wukong_reader import limits
from wukong_reader.documents.pdf_text import is_garbled, read_text_layer
from wukong_reader.errors import InputError
from wukong_reader.geometry import area
from wukong_reader.memory_file import File, open_binary
from wukong_reader.page import Page
from wukong_reader.words.assemble import assemble_page

# This is A4 at 180 dpi. A fixed pixel count also suits scans whose stated page size is arbitrary.
_RENDERED_PIXELS = 3_100_000
_MAX_RENDERED_SIDE = 8_000
# If images cover over this fraction of a page with fewer words than this, it may be a scan with a stamp or fax header.
_SCAN_IMAGE_FRACTION = 0.4
_SPARSE_WORD_COUNT = 100
_TEXT_ANNOTATIONS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
# PDFium keeps all that it has parsed until the file is closed.
_PAGES_PER_OPENING = 16
# PDFium is not thread-safe, even across documents.
_LOCK = threading.RLock()


class PdfPage(NamedTuple):
    """A page with the words of its text layer. `needs_ocr` is True if its image may show words that the layer lacks."""

    page: Page
    needs_ocr: bool


def pdf_pages(file: str | File, read_text: bool = True) -> list[PdfPage]:
    return list(stream_pdf(file, read_text))


def stream_pdf(file: str | File, read_text: bool = True) -> Iterator[PdfPage]:
    """Yield the pages as they are read. Their number and sizes are checked before the first one is yielded."""
    with _opened(file) as document:
        limits.check_count(file, "the file", len(document), "pages", limits.MAX_PAGES)
        frames = [_wordless_page(file, document, index) for index in range(len(document))]
    if not read_text:
        yield from (PdfPage(frame, needs_ocr=True) for frame in frames)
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
            with closing(pdfium.PdfDocument(stream)) as document:
                if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                    document.init_forms()
                yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(file, "the PDF is password-protected; save a copy without the password") from error
        raise InputError(file, f"the PDF is damaged ({error})") from error
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror}") from error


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
    index = frame.number - 1
    _flatten_fields(document, index)
    with closing(document[index]) as source:
        image_area = _image_area(file, index, source)
        if not raw.FPDFPage_CountObjects(source) and not raw.FPDFPage_GetAnnotCount(source):
            return PdfPage(replace(frame, empty_reason="the page is blank"), needs_ocr=False)
        words, rotation = read_text_layer(file, frame.number, source)
        is_sparse_scan = (
            len(words) < _SPARSE_WORD_COUNT and image_area > _SCAN_IMAGE_FRACTION * frame.width * frame.height
        )
        needs_ocr = is_sparse_scan and not _has_ocr_layer(source)
    if not words:
        return PdfPage(replace(frame, empty_reason="the page has no text layer"), needs_ocr=True)
    if is_garbled(words):
        return PdfPage(replace(frame, empty_reason="the page's text layer is garbled"), needs_ocr=True)
    return PdfPage(replace(frame, words=tuple(words), rotation=rotation, text_source="pdf"), needs_ocr)


def _has_ocr_layer(page: pdfium.PdfPage) -> bool:
    """Return whether the page has invisible text, which OCR programs lay over a scan."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _flatten_fields(document: pdfium.PdfDocument, index: int) -> None:
    """Merge what was typed into fields and text boxes with the page's own text, in memory only."""
    with closing(document[index]) as page:
        if any(kind in _TEXT_ANNOTATIONS for kind in _annotation_kinds(page)):
            # Flattening overlooks boxes that a page inherits, and would assume US Letter.
            box = page.get_bbox()
            page.set_mediabox(*box)
            page.set_cropbox(*box)
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _annotation_kinds(page: pdfium.PdfPage) -> Iterator[int]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        yield kind


def _image_area(file: str | File, index: int, page: pdfium.PdfPage) -> float:
    """Return the total area of the page's embedded images, and refuse any that is too large to decode."""
    total = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        limits.check_pixels(file, f"an image on page {index + 1}", *image.get_px_size())
        covered, container = area(image.get_bounds()), image.container
        while container is not None:  # Bounds are in the units of the form that holds the image.
            a, b, c, d, _, _ = container.get_matrix().get()
            covered, container = covered * abs(a * d - b * c), container.container
        total += covered
    return total


def _render(file: str | File, index: int) -> Image:
    with _opened(file) as document, closing(document[index]) as page:
        _image_area(file, index, page)
        width, height = page.get_size()
        scale = min(math.sqrt(_RENDERED_PIXELS / (width * height)), _MAX_RENDERED_SIDE / max(width, height))
        if document.formenv:
            raw.FPDF_RemoveFormFieldHighlight(document.formenv)
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_pil().convert("RGB")

"""Noticing a PDF whose content is not on its pages: an XFA form, or a portfolio behind its cover."""

import ctypes
import io
import re
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader.documents.pdf.annotations import has_filled_field
from wukong_reader.page import PageWarning

_XFA = "the PDF is an XFA form, whose content is not on its pages; print it to a new PDF from a viewer that shows it"
# The data lies in <xfa:data>, and a value is any text between two tags.
_XFA_DATA = re.compile(rb"<(?:\w{1,20}:)?data\s*>")
_XFA_DATA_END = re.compile(rb"</(?:\w{1,20}:)?data\s*>")
_XFA_VALUE = re.compile(rb">\s*[^<>\s][^<>]*<")
_UNTICKED = re.compile(rb">\s*(?:0|Off)\s*<")
_COLLECTION = re.compile(rb"/Collection\s*(?:<<|\d+ \d+ R)")
_MAX_NAMED_FILES = 5


def undrawn_content(document: pdfium.PdfDocument) -> tuple[PageWarning, ...]:
    """Return the warnings for the document's first page. They have no box, since all of it may be missing."""
    warnings = []
    if _is_undrawn_form(document):
        warnings.append(PageWarning("xfa_form", _XFA))
    if names := portfolio_files(document):
        listed = ", ".join(names[:_MAX_NAMED_FILES]) + ", ..." * (len(names) > _MAX_NAMED_FILES)
        message = f"this is the cover of a PDF portfolio, whose files ({listed}) are documents of their own"
        warnings.append(PageWarning("portfolio", message))
    return tuple(warnings)


def _is_undrawn_form(document: pdfium.PdfDocument) -> bool:
    """A static XFA form has ordinary fields too, and is read through them unless only its XML was filled in."""
    form_type = document.get_formtype()
    if form_type != raw.FORMTYPE_XFA_FOREGROUND:
        return bool(form_type == raw.FORMTYPE_XFA_FULL)
    if not any(_has_values(_packet(document, index)) for index in range(raw.FPDF_GetXFAPacketCount(document))):
        return False
    for index in range(len(document)):
        with closing(document[index]) as page:
            if has_filled_field(page):
                return False
    return True


def _packet(document: pdfium.PdfDocument, index: int) -> bytes:
    length = ctypes.c_ulong()
    raw.FPDF_GetXFAPacketContent(document, index, None, 0, length)
    content = ctypes.create_string_buffer(length.value)
    raw.FPDF_GetXFAPacketContent(document, index, content, length.value, length)
    return content.raw


def _has_values(packet: bytes) -> bool:
    start = _XFA_DATA.search(packet, max(packet.find(b"datasets"), 0)) if b"datasets" in packet else None
    end = start and _XFA_DATA_END.search(packet, start.end())
    if not start or not end:
        return False
    return any(not _UNTICKED.fullmatch(value[0]) for value in _XFA_VALUE.finditer(packet, start.end(), end.start()))


def portfolio_files(document: pdfium.PdfDocument) -> list[str]:
    names = [document.get_attachment(index).get_name() for index in range(document.count_attachments())]
    if all(name.lower().endswith(".xml") for name in names):  # An e-invoice's XML repeats what its pages show.
        return []
    # PDFium does not give the catalogue, but writes it uncompressed into a copy.
    copy = io.BytesIO()
    document.save(copy)
    return names if _COLLECTION.search(copy.getbuffer()) else []

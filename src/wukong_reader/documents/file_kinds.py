"""Telling images, PDFs, e-invoices and OCR files apart by their content, since files are often misnamed."""

import re
from pathlib import Path
from typing import Literal

from wukong_reader.documents.e_invoices.syntaxes import is_e_invoice
from wukong_reader.documents.images import IMAGE_FORMATS, IMAGE_SUFFIXES
from wukong_reader.documents.ocr.formats import OCR_SUFFIXES, format_of
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

PAGE_SUFFIXES = IMAGE_SUFFIXES | {".pdf"}
# Each magic number is long enough that no text file starts with it.
_IMAGE_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF.{4}WEBP|BM.{13}\0{3}|.{4}ftyp(?:he[iv][cxms]|m[is]f1)",
    re.DOTALL,
)
_PDF_MAGIC = b"%PDF-"
_CONTAINER_MAGIC = re.compile(rb"PK\x03\x04|Rar!|.{257}ustar", re.DOTALL)
# Viewers accept a PDF whose header follows this many bytes of something else.
_HEAD_BYTES = 1024


def kind_of(file: File) -> Literal["image", "pdf", "e-invoice", "ocr"]:
    """Return the reader that the content needs. If none knows it, the name's suffix picks the one that says why."""
    head, suffix = _head(file), file.suffix.lower()
    if _IMAGE_MAGIC.match(head):
        return "image"
    if is_e_invoice(file):
        return "e-invoice"
    if not head.startswith(_PDF_MAGIC) and format_of(file):
        return "ocr"
    # An archive that starts with a PDF would be read as that one, and its other files would be lost.
    if (_PDF_MAGIC in head and not _CONTAINER_MAGIC.match(head)) or suffix == ".pdf":
        return "pdf"
    if suffix in IMAGE_SUFFIXES:
        return "image"
    if suffix in OCR_SUFFIXES:
        return "ocr"
    formats = ", ".join(IMAGE_FORMATS)
    raise InputError(file, f"is not an image in a known format ({formats}), a PDF, an e-invoice or an OCR file")


def starts_as_page(path: Path) -> bool:
    """Return whether the file starts as an image, a PDF or an e-invoice does, whatever its name."""
    try:
        if not path.is_file():
            return False
        head = _head(path)
        return head.startswith(_PDF_MAGIC) or bool(_IMAGE_MAGIC.match(head)) or is_e_invoice(path)
    except OSError:
        return False


def _head(file: File) -> bytes:
    with file.open("rb") as stream:
        return stream.read(_HEAD_BYTES)

"""Making a PDF page's form fields, stamps and text boxes part of its content, so that they are read with it."""

import ctypes
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader.documents.pdf.objects import list_objects
from wukong_reader.system import limits

_UNDRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICK_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def flatten_annotations(file: object, number: int, page: pdfium.PdfPage) -> np.ndarray | None:
    """Merge the page's annotations with its content, in memory only. The page must then be loaded again.

    Returns a row for each check box and radio button: its left, bottom, right and top, and 1 if it is ticked.
    Returns None if no annotation is drawn, and so nothing was merged.
    """
    ticks, is_drawn = [], False
    draw_text_boxes(page)
    for annotation in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) in _UNDRAWN or raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)  # Flattening heeds only this flag.
            continue
        is_drawn = True
        if page.formenv and raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation) in _TICK_FIELDS:
            ticks.append((*_rect(annotation), _is_ticked(page, annotation)))
    if not is_drawn:
        return None
    list_objects(file, number, page)  # This refuses an oversized image before it is drawn.
    page.render(scale=8 / max(page.get_size())).close()  # Rendering gives appearances to those with none.
    # Flattening overlooks boxes that a page inherits, and would assume US Letter.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return np.nan_to_num(np.array(ticks, float)).reshape(-1, 5)


def has_filled_field(page: pdfium.PdfPage) -> bool:
    """Return whether a form field on the page has a value or a tick."""
    is_filled = False
    for annotation in _annotations(page):  # The loop runs to its end, which closes every annotation.
        if raw.FPDFAnnot_GetFormFieldType(page.formenv, annotation) in _TICK_FIELDS:
            is_filled |= _is_ticked(page, annotation)
        else:  # The length counts the two bytes that end the text.
            is_filled |= raw.FPDFAnnot_GetFormFieldValue(page.formenv, annotation, None, 0) > 2
    return is_filled


def draw_text_boxes(page: pdfium.PdfPage) -> None:
    """Give an appearance to each text box that has none. Viewers draw these, but PDFium does so only for some."""
    for annotation in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_FREETEXT or raw.FPDFAnnot_HasKey(annotation, b"AP"):
            continue
        left, bottom, right, top = _rect(annotation)
        stated = re.search(r"(\d+(\.\d+)?)\s+Tf", _string(annotation, b"DA"))
        size = (float(stated[1]) if stated else 0) or 10
        paragraphs = _string(annotation, b"Contents")[: limits.MAX_PAGE_CHARACTERS].splitlines()
        width = max(int((right - left) / (0.5 * size)), 1)
        lines = [line for text in paragraphs for line in textwrap.wrap(text, width, break_long_words=False)]
        # The font is only like the viewer's, so the text is shrunk until none of it is lost at the edges.
        longest = max(map(len, lines), default=1)
        size = min(size, (top - bottom) / (1.2 * len(lines) + 0.1), (right - left) / (0.65 * longest))
        shown = "".join(f"T* {_show(line)} " for line in lines)
        content = f"BT /Helvetica {size:f} Tf {1.2 * size:f} TL {left + 1:f} {top + 0.2 * size:f} Td {shown}ET\0"
        encoded = (ctypes.c_ushort * len(content))(*map(ord, content))
        raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, encoded)


def _show(line: str) -> str:
    """Return the operators that draw a line in Helvetica. What that font lacks is drawn as "?", but keeps its text."""
    drawn = line.encode("cp1252", "replace")
    if drawn.decode("cp1252") == line:
        return f"<{drawn.hex()}> Tj"
    return f"/Span <</ActualText <feff{line.encode('utf-16-be').hex()}>>> BDC <{drawn.hex()}> Tj EMC"


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _is_ticked(page: pdfium.PdfPage, annotation: Any) -> bool:
    """Go by the appearance that is shown, and only without one by the field's value."""
    state = _string(annotation, b"AS")
    return state != "Off" if state else bool(raw.FPDFAnnot_IsChecked(page.formenv, annotation))


def _rect(annotation: Any) -> tuple[float, float, float, float]:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    return left, bottom, right, top


def _string(annotation: Any, key: bytes) -> str:
    text = (ctypes.c_ushort * (raw.FPDFAnnot_GetStringValue(annotation, key, None, 0) // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, text, ctypes.sizeof(text))
    return bytes(text)[:-2].decode("utf-16-le", "replace")

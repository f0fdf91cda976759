"""Extracting the words of a PDF page's text layer, grouped into textlines like those of OCR."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader import limits
from wukong_reader.geometry import Box, turn
from wukong_reader.page import Word
from wukong_reader.words.glyphs import Glyph, count_words, join_glyphs
from wukong_reader.words.textlines import arrange

_MAX_LETTER_GAP = 0.3
_MAX_UNREADABLE_FRACTION = 0.3
_UNREADABLE = "\ufffd"


def read_text_layer(file: object, number: int, page: pdfium.PdfPage) -> tuple[list[Word], int]:
    """Return the words, with boxes on the page as displayed, and the clockwise turn that makes most of them upright."""
    shown = page.get_rotation()
    # PDFium's order of characters and its guesses at spaces depend on /Rotate, so it is shown the text upright.
    page.set_rotation(0)
    width, height = page.get_size()
    glyphs = _glyphs_by_rotation(file, number, page, width, height)
    main = max(sorted(glyphs), key=lambda rotation: len(glyphs[rotation]), default=shown)
    if main and glyphs:
        page.set_rotation(main)
        glyphs = _glyphs_by_rotation(file, number, page, width, height)
    page.set_rotation(shown)

    words: list[Word] = []
    for rotation in sorted(glyphs, key=lambda rotation: (rotation - main) % 360):
        upright = [Word(text, box, 0) for text, box in join_glyphs(glyphs[rotation], _MAX_LETTER_GAP)]
        limits.check_count(file, f"page {number}", len(words) + len(upright), "words", limits.MAX_PAGE_WORDS)
        size = (height, width) if rotation % 180 else (width, height)
        first_line = words[-1].line + 1 if words else 0
        words += [
            Word(upright[index].text, turn(upright[index].box, shown - rotation, *size), first_line + line)
            for index, line in arrange(upright)
        ]
    return words, (main - shown) % 360


def is_garbled(words: list[Word]) -> bool:
    """Return whether too many characters are unreadable, because their fonts do not map them to Unicode."""
    text = "".join(word.text for word in words)
    unreadable = sum(character == _UNREADABLE or unicodedata.category(character) == "Co" for character in text)
    return unreadable > _MAX_UNREADABLE_FRACTION * len(text)


def _glyphs_by_rotation(
    file: object, number: int, page: pdfium.PdfPage, width: float, height: float
) -> dict[int, list[Glyph]]:
    """Group the characters inside the crop box by the turn that makes them upright. Boxes are given after that turn."""
    left, _, _, top = page.get_bbox()
    groups: defaultdict[int, list[Glyph]] = defaultdict(list)
    group: list[Glyph] = []
    rect = raw.FS_RECTF()
    with closing(page.get_textpage()) as layer:
        limits.check_count(file, f"page {number}", layer.count_chars(), "characters", limits.MAX_PAGE_CHARACTERS)
        # The word count is estimated first, since fetching the boxes takes far longer.
        limits.check_count(file, f"page {number}", count_words(layer.get_text_range()), "words", limits.MAX_PAGE_WORDS)
        for index, text in _characters(layer):
            if text.isspace():
                group.append(Glyph(" ", (0, 0, 0, 0)))
                continue
            raw.FPDFText_GetLooseCharBox(layer.raw, index, rect)
            box = _visible_part((rect.left - left, top - rect.top, rect.right - left, top - rect.bottom), width, height)
            if box:
                rotation = -90 * round(math.degrees(raw.FPDFText_GetCharAngle(layer.raw, index)) / 90) % 360
                group = groups[rotation]
                group.append(Glyph(text, turn(box, rotation, width, height)))
    return groups


def _visible_part(box: Box, width: float, height: float) -> Box | None:
    x0, y0, x1, y1 = box
    if not (0 <= (x0 + x1) / 2 <= width and 0 <= (y0 + y1) / 2 <= height):
        return None
    return max(x0, 0), max(y0, 0), min(x1, width), min(y1, height)


def _characters(layer: pdfium.PdfTextPage) -> Iterator[tuple[int, str]]:
    high_surrogate = 0
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(layer.raw, index)
        if 0xD800 <= code < 0xDC00:  # Characters beyond 16 bits come as a surrogate pair.
            high_surrogate = code
            continue
        if high_surrogate and 0xDC00 <= code < 0xE000:
            code = 0x10000 + (high_surrogate - 0xD800 << 10) + code - 0xDC00
        high_surrogate = 0
        # Line breaks are left to the boxes: PDFium also puts them around superscripts.
        if code not in (0x0A, 0x0D) or not raw.FPDFText_IsGenerated(layer.raw, index):
            yield index, _text(layer, index, chr(code) if code <= 0x10FFFF else _UNREADABLE)


def _text(layer: pdfium.PdfTextPage, index: int, character: str) -> str:
    if character == "\xad" or (character in "\x02\ufffe" and raw.FPDFText_IsHyphen(layer.raw, index)):
        return "-"
    if character in " \t\r\n":
        return " "
    if unicodedata.category(character) in ("Cc", "Cs") or raw.FPDFText_HasUnicodeMapError(layer.raw, index) == 1:
        return _UNREADABLE
    return character
